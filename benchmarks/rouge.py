"""Our ROUGE beside rouge-score, in values and time, and against stored scores of ROUGE-1.5.5.

python benchmarks/rouge.py ARTICLES_WITH_SUMMARIES.jsonl.gz [--perl SCORES.jsonl.gz]
"""

import argparse
from pathlib import Path

from common import fastest, print_header, print_row, processor, read_rows
from mainevent.models import summarize
from mainevent.models.evaluation.rouge import Rouge
from rouge_score.rouge_scorer import RougeScorer

METRICS = ("rouge1", "rouge2", "rougeLsum")
PERL_NAMES = {
    "rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-L",
    "rougeW": "ROUGE-W-1.2", "rougeS4": "ROUGE-S4", "rougeSU4": "ROUGE-SU4",
}  # fmt: skip


def compare_with_rouge_score(path: Path) -> None:
    pairs = [
        (
            "\n".join(passage.text for passage in summarize(row["text"], "lead").sentences),
            row["summaries"][0],
        )
        for row in read_rows(path)
    ]
    pairs = [tuple(text.encode("ascii", "replace").decode() for text in pair) for pair in pairs]
    ours, theirs = Rouge(METRICS), RougeScorer(METRICS, use_stemmer=True)
    ours("loading", ["stemmers"])
    # One run each, so that no stem is remembered from an earlier one.
    our_time, our_scores = fastest(
        lambda: [ours(text, [reference]) for text, reference in pairs], 1
    )
    their_time, their_scores = fastest(
        lambda: [theirs.score(reference, text) for text, reference in pairs], 1
    )
    gap = max(
        abs(value - other)
        for mine, peer in zip(our_scores, their_scores, strict=True)
        for metric in METRICS
        for value, other in zip(mine[metric], peer[metric], strict=True)
    )
    print_header(["Pairs", "Ours, ms", "rouge-score, ms", "Times faster", "Largest difference"])
    times = (f"{1000 * seconds / len(pairs):.2f}" for seconds in (our_time, their_time))
    print_row(len(pairs), *times, f"{their_time / our_time:.1f}", f"{gap:.0e}")


def compare_with_perl(path: Path) -> None:
    gaps = []
    for row in read_rows(path):
        for run in row["runs"]:
            if stemming := {"none": "none", "porter": "rouge-1.5.5"}.get(run["stemming"]):
                scores = Rouge(tuple(PERL_NAMES), stemming, run["multi_reference"])(
                    row["candidate"], row["references"]
                )
                for metric, name in PERL_NAMES.items():
                    gaps += (
                        abs(value - run["scores"][name][key])
                        for key, value in zip("prf", scores[metric], strict=True)
                    )
    print(f"\nROUGE-1.5.5: {len(gaps):,} values, of which the furthest is off by {max(gaps):.0e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--perl", type=Path)
    arguments = parser.parse_args()
    print(processor())
    compare_with_rouge_score(arguments.data)
    if arguments.perl:
        compare_with_perl(arguments.perl)

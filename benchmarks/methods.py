"""LexRank and TextRank beside sumy's, and the ranker: time from raw text to summary, and ROUGE.

python benchmarks/methods.py ARTICLES_WITH_SUMMARIES.jsonl.gz [-n 3]
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from common import fastest, print_header, print_row, processor, read_rows
from mainevent.models import summarize
from mainevent.models.evaluation.rouge import Rouge
from peers import sumy

METRICS = ("rouge1", "rouge2", "rougeLsum")


def ours(method: str, sentences: int, text: str) -> str:
    return "\n".join(passage.text for passage in summarize(text, method, sentences).sentences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-n", type=int, default=3)
    arguments = parser.parse_args()
    rows = read_rows(arguments.data)
    texts = [row["text"] for row in rows]

    contenders: dict[str, Callable[[str], str]] = {"ranker": partial(ours, "ranker", arguments.n)}
    for method in ("lexrank", "textrank"):
        contenders |= {
            method: partial(ours, method, arguments.n),
            f"sumy {method}": sumy(method, texts, arguments.n),
        }
    print(f"{processor()}, {len(rows)} articles")
    print_header(["Method", "ms, first pass", "ms, second pass", *METRICS])
    for name, method in contenders.items():
        passes = [fastest(partial(list, map(method, texts)), runs=1) for _ in range(2)]
        scores = [
            Rouge(METRICS)(summary, row["summaries"])
            for summary, row in zip(passes[0][1], rows, strict=True)
        ]
        rouge = (f"{100 * mean(score[metric].f for score in scores):.1f}" for metric in METRICS)
        print_row(name, *(f"{1000 * seconds / len(rows):.2f}" for seconds, _ in passes), *rouge)


if __name__ == "__main__":
    main()

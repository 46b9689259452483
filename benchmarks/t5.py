"""T5's speed and ROUGE beside its peers, on the same weights and prompts. Needs no Beam.

    python benchmarks/t5.py DATA.jsonl.gz --style condensed|free [--device cuda]

A CPU run uses one core. Each peer is timed at several batch sizes, and its best is shown.
"""

import argparse
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from common import fastest, print_header, print_row, processor, read_rows
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.condensed import Condensed
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.abstractive.style import FallbackError
from mainevent.models.evaluation.rouge import Rouge
from mainevent.models.extractive.brief import Brief
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime.devices import DEFAULT_PRECISION, choose_device
from mainevent.models.t5.rules import Prompt
from mainevent.models.text.document import Document
from t5_peers import Ids, ctranslate2_peers, transformers_peer

BATCH_SIZES = {"cpu": (4, 8, 16, 32, 64), "cuda": (1024, 2048, 4096)}


def prompts_and_references(
    abstractor: Abstractor, path: Path
) -> tuple[list[Prompt], list[list[str]]]:
    style = abstractor.style
    is_condensed = isinstance(style, Condensed)
    prompts, references = [], []
    for row in read_rows(path):
        text = row["text"]
        brief = (
            Brief("en", None, [text], [0])
            if is_condensed
            else Extractor()(Document.parse(text)).brief
        )
        try:
            prompts.append(style.prompt(brief))
        except FallbackError:
            continue
        references.append(row["summaries"])
    return prompts, references


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="articles with summaries; single sentences to condense"
    )
    parser.add_argument("--style", choices=STYLES, required=True)
    parser.add_argument("--model")
    parser.add_argument("--device", choices=BATCH_SIZES, default="cpu")
    parser.add_argument("--prompts", type=int, help="how many to time (default: the data's, once)")
    parser.add_argument(
        "--trial", type=int, help="how many on which to choose a batch size (default: all)"
    )
    parser.add_argument("--exact", type=int, help="how many to compare with float32 (default: all)")
    parser.add_argument("--runs", type=int, default=1)
    arguments = parser.parse_args()

    device = choose_device(arguments.device)
    abstractor = Abstractor(AbstractSettings(arguments.style, arguments.model))
    distinct, references = prompts_and_references(abstractor, arguments.data)
    prompts = list(islice(cycle(distinct), arguments.prompts or len(distinct)))
    ids = [prompt.ids.tolist() for prompt in prompts]
    print(f"{processor()}, {device}: {len(prompts):,} prompts of {mean(map(len, ids)):.0f} tokens")
    print_header(
        [
            "Engine",
            "Batch",
            "Articles a second",
            "Tokens out",
            "ROUGE-1",
            "ROUGE-L",
            "As our float32",
        ]
    )

    reference = abstractor.load_engine("cpu", "float32")
    exact = [output.tolist() for output in reference.generate(distinct[: arguments.exact])]

    def report(name: str, batch: object, seconds: float | None, outputs: Ids) -> None:
        texts = map(abstractor.style.vocabulary.decode, outputs)
        scores = [
            Rouge(("rouge1", "rougeL"))(*pair) for pair in zip(texts, references, strict=False)
        ]
        rouge = [
            f"{100 * mean(score[name].f for score in scores):.1f}" for name in ("rouge1", "rougeL")
        ]
        same = mean(output == other for output, other in zip(outputs, exact, strict=False))
        rate = f"{len(prompts) / seconds:,.1f}" if seconds else ""
        print_row(name, batch, rate, f"{mean(map(len, outputs)):.1f}", *rouge, f"{same:.1%}")

    if len(exact) == len(distinct):
        report("mainevent float32", "", None, exact)
    engine = abstractor.load_engine(device)
    engine.generate(prompts if device == "cuda" else prompts[:16])  # records the CUDA graphs
    seconds, outputs = fastest(lambda: engine.generate(prompts), arguments.runs)
    report(
        f"mainevent {DEFAULT_PRECISION[device]}",
        "",
        seconds,
        [output.tolist() for output in outputs],
    )

    peers = [
        *ctranslate2_peers(abstractor, device),
        *([transformers_peer(abstractor)] if device == "cuda" else []),
    ]
    for name, generate in peers:
        trial = ids[: arguments.trial]
        generate(trial[:16], 16)
        times = {size: fastest(lambda: generate(trial, size), 1)[0] for size in BATCH_SIZES[device]}  # noqa: B023
        best = min(times, key=times.__getitem__)
        report(name, best, *fastest(lambda: generate(ids, best), arguments.runs))  # noqa: B023


if __name__ == "__main__":
    main()

"""Trains a model on articles with references."""

import math
from argparse import ArgumentParser, Namespace

from ...models.abstractive.settings import STYLES
from ...models.runtime.recipe import MAX_TOKENS
from . import options

_DEFAULT = "(default: %(default)s)"


def configure(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    _add_data(kinds.add_parser("ranker", help="the ranker, from main-event offsets or summaries"))
    _add_data(
        kinds.add_parser("events", help="the event's columns, for --model, from their labels")
    )

    _add_data(
        kinds.add_parser("stories", help="the grouping, for --model, from each article's story")
    )

    t5 = _add_data(kinds.add_parser("t5", help="a T5 for --model, from texts with a summary"))
    t5.add_argument(
        "--model", metavar="NAME_OR_FOLDER", help="the T5 to start from (default: flan-t5-small)"
    )
    t5.add_argument(
        "--style",
        choices=STYLES,
        help="(default: condensed if the summaries only delete words, else free)",
    )
    size = t5.add_mutually_exclusive_group()
    size.add_argument("--rank", type=options.positive, default=8, help=f"of the adapter {_DEFAULT}")
    size.add_argument("--full", action="store_true", help="train all weights instead of an adapter")
    size.add_argument(
        "--decoder-layers", type=options.positive, metavar="N",
        help="distil --model, which condenses, into a faster one; DATA may add texts without a summary",
    )  # fmt: skip
    _add_count(
        t5, "--input-tokens", None, "how much of an article the free style reads (default: 256)"
    )
    _add_count(t5, "--output-tokens", MAX_TOKENS, f"the longest summary {_DEFAULT}")
    _add_schedule(t5, epochs=1, batch_size=16, rate=None)

    bertsum = _add_data(
        kinds.add_parser("bertsum", help="a BERT that picks sentences, for --methods bertsum")
    )
    bertsum.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        help="the BERT to start from (default: all-MiniLM-L6-v2)",
    )
    _add_count(bertsum, "--input-tokens", 512, f"how much it reads at a time {_DEFAULT}")
    _add_schedule(bertsum, epochs=2, batch_size=8, rate=5e-5)

    for kind, layers, about in (
        ("gru", 1, "a GRU with attention"),
        ("transformer", 5, "a Transformer"),
    ):
        baseline = _add_data(kinds.add_parser(kind, help=f"{about}, from nothing, for --model"))
        _add_count(baseline, "--layers", layers)
        if kind == "transformer":
            _add_count(baseline, "--heads", 4)
        _add_count(baseline, "--width", 128)
        _add_count(baseline, "--vocabulary", 8000, f"subword tokens {_DEFAULT}")
        _add_count(baseline, "--input-tokens", 500)
        _add_count(baseline, "--output-tokens", 100)
        _add_schedule(baseline, epochs=10, batch_size=16, rate=2e-3)


def main(arguments: Namespace) -> int:
    from ...models.training.folder import training_folder
    from . import training

    with training_folder(arguments.output) as folder:
        linear = {
            "ranker": training.train_ranker,
            "events": training.train_events,
            "stories": training.train_stories,
        }
        linear.get(arguments.kind, training.train_network)(arguments, folder)
    is_method = arguments.kind in ("ranker", "bertsum")
    print(
        f"Saved. Use it with: {f'--methods {arguments.kind}:model=' if is_method else '--model '}{arguments.output}"
    )
    return 0


def _add_data(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, as for `run`")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FOLDER",
        help="a new folder, or that of a run to resume",
    )
    parser.add_argument("--seed", type=int, default=0, help=_DEFAULT)
    parser.add_argument(
        "--max-minutes",
        type=float,
        default=math.inf,
        metavar="M",
        help="wind down and save by then",
    )
    options.add_input(parser)
    return parser


def _add_schedule(
    parser: ArgumentParser, *, epochs: int, batch_size: int, rate: float | None
) -> None:
    _add_count(parser, "--epochs", epochs)
    _add_count(parser, "--batch-size", batch_size)
    parser.add_argument(
        "--learning-rate",
        type=float,
        default=rate,
        help=_DEFAULT if rate else "(default: 0.002, or 0.0005 with --full or --decoder-layers)",
    )
    parser.add_argument(
        "--validation", nargs="+", metavar="DATA", help="(default: 5%% of DATA, held out)"
    )
    _add_count(parser, "--validate-every", 1000, f"steps, and after each epoch {_DEFAULT}")
    _add_count(parser, "--patience", 3, f"stop after so many validations without a gain {_DEFAULT}")


def _add_count(
    parser: ArgumentParser, name: str, default: int | None, about: str = _DEFAULT
) -> None:
    parser.add_argument(name, type=options.positive, default=default, metavar="N", help=about)

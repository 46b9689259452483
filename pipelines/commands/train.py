"""Trains a model on articles with references."""

import itertools
import math
import random
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...models.abstractive.settings import STYLES
from ...models.errors import MainEventError, UsageError
from ...models.example import Example
from ...models.training.schedule import Schedule
from ...storage.examples import read_examples
from .. import options
from ..terminal import progress_bar

_VALIDATION_SHARE, _MOST_VALIDATION = 0.05, 500


def configure(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    ranker = _add_kind(
        kinds.add_parser("ranker", help="the ranker, from main-event offsets or summaries")
    )
    ranker.set_defaults(train=_train_ranker)
    t5 = _add_kind(kinds.add_parser("t5", help="a T5 for --model, from texts with a summary"))
    t5.set_defaults(train=_train_t5)
    t5.add_argument(
        "--model", metavar="NAME_OR_FOLDER", help="the T5 to start from (default: flan-t5-small)"
    )
    t5.add_argument(
        "--style",
        choices=STYLES,
        help="(default: condensed if the summaries only delete words, else free)",
    )
    size = t5.add_mutually_exclusive_group()
    size.add_argument(
        "--rank", type=options.positive, default=8, help="of the adapter (default: %(default)s)"
    )
    size.add_argument("--full", action="store_true", help="train all weights instead of an adapter")
    t5.add_argument("--epochs", type=int, default=1, help="(default: %(default)s)")
    t5.add_argument("--batch-size", type=int, default=16, help="(default: %(default)s)")
    t5.add_argument("--learning-rate", type=float, help="(default: 0.002, or 0.0005 with --full)")
    t5.add_argument(
        "--validation", nargs="+", metavar="DATA", help="(default: 5%% of DATA, held out)"
    )


def _add_kind(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, as for `run`")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FOLDER", help="a new or empty folder"
    )
    parser.add_argument("--seed", type=int, default=0, help="(default: %(default)s)")
    parser.add_argument(
        "--max-minutes",
        type=float,
        default=math.inf,
        metavar="M",
        help="wind down and save by then",
    )
    options.add_input(parser)
    return parser


def main(arguments: Namespace) -> int:
    if arguments.output.exists() and any(arguments.output.iterdir()):
        raise UsageError(f"{arguments.output} is not empty: train into a new folder")
    arguments.train(arguments)
    return 0


def _train_ranker(arguments: Namespace) -> None:
    from ...models.training import ranker

    data = {source: read_examples([source], options.reader(arguments)) for source in arguments.data}
    total = sum(
        bool(each.main_event) + bool(each.references)
        for examples in data.values()
        for each in examples
    )
    if not total:
        raise UsageError(
            "the data has no main_event offsets and no summaries: name their field with --field"
        )
    ticks = itertools.count(1)
    with progress_bar("Fitting", total) as show:
        weights, figures = ranker.train_ranker(data, arguments.seed, lambda: show(next(ticks)))
    weights.write(arguments.output)
    print(f"By {ranker.FOLDS}-fold cross-validation:")
    for name, values in figures.items():
        print(f"  {name}: {', '.join(f'{metric} {value:.1f}' for metric, value in values.items())}")
    print(f"Saved. Use it with: --methods ranker:model={arguments.output}")


def _train_t5(arguments: Namespace) -> None:
    rate = (
        (5e-4 if arguments.full else 2e-3)
        if arguments.learning_rate is None
        else arguments.learning_rate
    )
    schedule = Schedule(
        arguments.epochs, arguments.batch_size, rate, arguments.seed, arguments.max_minutes
    )
    train = _with_references(arguments.data, arguments)
    if arguments.validation:
        validation = _with_references(arguments.validation, arguments)
    elif len(train) < 2:
        raise UsageError("training needs at least two articles with a summary")
    else:
        random.Random(arguments.seed).shuffle(train)
        held_out = min(_MOST_VALIDATION, math.ceil(_VALIDATION_SHARE * len(train)))
        train, validation = train[held_out:], train[:held_out]

    try:
        from ...models.training import t5
    except ModuleNotFoundError as error:
        raise MainEventError(
            f"training needs {error.name}: install mainevent with its `train` extra"
        ) from error
    style = arguments.style or t5.style_shown_by(train)
    rank = None if arguments.full else arguments.rank
    print(
        f"Training the {style} style on {len(train):,} texts, and validating on {len(validation):,}."
    )
    steps = t5.train_t5(
        train, validation, arguments.output, schedule, model=arguments.model, style=style, rank=rank
    )
    with progress_bar("Training", 1000) as show:
        for progress in steps:
            show(int(1000 * progress.done))
            if progress.validation_loss is not None:
                print(
                    f"Epoch {progress.epoch}: validation loss {progress.validation_loss:.4f}",
                    flush=True,
                )
    print(f"Saved the best epoch. Use it with: --model {arguments.output}")


def _with_references(inputs: list[str], arguments: Namespace) -> list[Example]:
    examples = [
        example
        for example in read_examples(inputs, options.reader(arguments))
        if example.references
    ]
    if not examples:
        raise UsageError(
            f"{inputs[0]} has no summaries: name their field with --field summary=NAME"
        )
    return examples

"""Reads the data for `train`, and reports how training goes."""

import itertools
import math
import random
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...models.errors import UsageError, require
from ...models.evaluation.example import Example
from ...models.training.schedule import Schedule
from ...storage.input.examples import read_column_examples, read_examples
from ..terminal import progress_bar
from . import options

if TYPE_CHECKING:
    from ...models.training.loop import Task

_VALIDATION_SHARE, _MOST_VALIDATION = 0.05, 500


def train_ranker(arguments: Namespace, folder: Path) -> None:
    from ...models.training import ranker

    data = {source: read_examples([source], options.reader(arguments)) for source in arguments.data}
    examples = list(itertools.chain.from_iterable(data.values()))
    if not any(each.main_event or each.references for each in examples):
        raise UsageError(
            "the data has no main_event offsets and no summaries: name their field with --field"
        )
    ticks = itertools.count(1)
    with progress_bar("Reading", len(examples)) as show:
        weights, figures = ranker.train_ranker(data, arguments.seed, lambda: show(next(ticks)))
    weights.write(folder)
    _print_held_out(figures)


def train_events(arguments: Namespace, folder: Path) -> None:
    from ...models.training import events

    examples = read_column_examples(arguments.data, options.reader(arguments))
    ticks = itertools.count(1)
    with progress_bar("Reading", len(examples)) as show:
        figures = events.train_events(examples, folder, arguments.seed, lambda: show(next(ticks)))
    _print_held_out(figures)


def train_stories(arguments: Namespace, folder: Path) -> None:
    from ...models.evaluation.stories import labelled_signatures
    from ...models.extractive.extractor import Extractor
    from ...models.training import stories

    feeds = {}
    with progress_bar("Reading", len(arguments.data)) as show:
        for source in arguments.data:
            examples = read_examples([source], options.reader(arguments))
            if not any(example.story for example in examples):
                raise UsageError(f"{source} has no `story`: name its field with --field story=NAME")
            signatures, true = labelled_signatures(examples, Extractor())
            feeds[source] = stories.Feed.of(signatures, true, arguments.seed)
            show(len(feeds))
    model, figures = stories.train_stories(feeds, arguments.seed)
    model.write(folder)
    _print_held_out(figures)


def _print_held_out(figures: dict[str, dict[str, float]]) -> None:
    from ...models.training.logistic import FOLDS

    print(f"By {FOLDS}-fold cross-validation:")
    for name, values in figures.items():
        print(
            f"  {name}: {', '.join(f'{metric} {round(value, 1)}' for metric, value in values.items())}"
        )


def train_network(arguments: Namespace, folder: Path) -> None:
    if arguments.learning_rate is None:
        arguments.learning_rate = 5e-4 if arguments.full or arguments.decoder_layers else 2e-3
    schedule = Schedule(
        **{field.name: getattr(arguments, field.name) for field in fields(Schedule)}
    )
    train, validation = _split(arguments)
    require("train", "torch", "transformers", "peft", "matplotlib")
    from ...models.training.loop import fit, seed_weights

    print(f"Training on {len(train):,} texts, and validating on {len(validation):,}.", flush=True)
    seed_weights(schedule.seed)
    task = _task(arguments, train, validation)
    with progress_bar("Training", 1000) as show:
        for progress in fit(task, schedule, folder):
            show(int(1000 * progress.done))
            if progress.validation_loss is not None:
                print(
                    f"Epoch {progress.epoch}, step {progress.step:,}: validation loss {progress.validation_loss:.4f}",
                    flush=True,
                )


def _task(arguments: Namespace, train: list[Example], validation: list[Example]) -> "Task[Any]":
    if arguments.kind == "bertsum":
        from ...models.training.bertsum import bertsum_task

        return bertsum_task(train, validation, model=arguments.model, window=arguments.input_tokens)
    if _distils(arguments):
        from ...models.training.distillation import distillation_task

        return distillation_task(
            train, validation, model=arguments.model, layers=arguments.decoder_layers
        )
    if arguments.kind == "t5":
        from ...models.training.pairs import style_shown_by
        from ...models.training.t5 import t5_task

        style = arguments.style or style_shown_by(train)
        print(f"The style is {style}.", flush=True)
        return t5_task(
            train, validation, model=arguments.model, style=style, rank=None if arguments.full else arguments.rank,
            window=arguments.input_tokens, steps=arguments.output_tokens,
        )  # fmt: skip
    from ...models.baselines.pointer import Shape
    from ...models.training.baselines import baseline_task

    given = {
        field.name: getattr(arguments, field.name)
        for field in fields(Shape)
        if field.name in arguments
    }
    return baseline_task(train, validation, Shape(arguments.kind, **given))


def _distils(arguments: Namespace) -> bool:
    return arguments.kind == "t5" and bool(arguments.decoder_layers)


def _split(arguments: Namespace) -> tuple[list[Example], list[Example]]:
    train = _with_references(arguments.data, arguments)
    if arguments.validation:
        return train, _with_references(arguments.validation, arguments)
    if len(train) < 2:
        raise UsageError("training needs at least two articles with a summary")
    random.Random(arguments.seed).shuffle(train)
    held_out = min(_MOST_VALIDATION, math.ceil(_VALIDATION_SHARE * len(train)))
    return train[held_out:], train[:held_out]


def _with_references(inputs: list[str], arguments: Namespace) -> list[Example]:
    examples = [
        example
        for example in read_examples(inputs, options.reader(arguments))
        if example.references or _distils(arguments)
    ]
    if not examples:
        raise UsageError(
            f"{inputs[0]} has no summaries: name their field with --field summary=NAME"
        )
    return examples

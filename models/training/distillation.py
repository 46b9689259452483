"""Distils a condenser into one with a shallow decoder (Hinton et al., 2015; Kim and Rush, 2016).

The student keeps the teacher's encoder, so each sentence is encoded once, before training.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ..abstractive.abstractor import Abstractor
from ..abstractive.settings import AbstractSettings
from ..abstractive.style import FallbackError
from ..errors import UsageError
from ..evaluation.example import Example, with_documents
from ..extractive.extractor import Extractor
from ..runtime.recipe import Recipe
from ..runtime.stores import local_folder
from ..t5.checkpoint import ADAPTER
from ..t5.layout import END, START
from .adapters import Start
from .copying import copy_loss, copy_scores, encode, places_of
from .loop import Task, mixed_precision, padded, training_device
from .pairs import Pair, pairs_of
from .snapshot import save_tensors
from .t5 import load_network

_SENTENCES = 3  # of an article without a summary, the best
_FEWEST_WORDS = 18
_LABEL_SHARE = 0.5  # of a labelled sentence's target; the rest is the teacher's
_BATCH = 32


@dataclass(frozen=True)
class Lesson:
    pair: Pair
    encoded: torch.Tensor = field(repr=False)
    wanted: torch.Tensor = field(repr=False)  # (steps, source)


def distillation_task(
    train: Sequence[Example], validation: Sequence[Example], *, model: str | None, layers: int
) -> Task[Lesson]:
    recipe = Recipe.find(local_folder(model or ""))
    if not (model and recipe and recipe.style == "condensed"):
        raise UsageError("--decoder-layers needs a --model that `train t5` taught to condense")
    abstractor = Abstractor(AbstractSettings(model=model))
    teacher = load_network(abstractor.checkpoint).to(training_device()).eval()
    student = _student(teacher, layers)

    start = Start.of(model, abstractor.checkpoint)
    kept = {name: weight for name, weight in start.adapter.items() if name.startswith("encoder")}
    recipe = replace(recipe, base_model=start.base_model, revision=start.revision)

    def loss(batch: Sequence[Lesson]) -> torch.Tensor:
        sources, targets = _padded([lesson.pair for lesson in batch])
        encoded = pad_sequence([lesson.encoded for lesson in batch], batch_first=True)
        scores = copy_scores(student, encoded.to(sources.device, torch.float32), sources, targets)
        wanted = torch.zeros_like(scores)
        for row, lesson in zip(wanted, batch, strict=True):
            row[: len(lesson.pair.target), : len(lesson.pair.source)] = lesson.wanted
        return copy_loss(scores, wanted, targets)

    def save(folder: Path) -> None:
        own = {name: weight for name, weight in student.named_parameters() if weight.requires_grad}
        save_tensors({name: each.half() for name, each in (kept | own).items()}, folder / ADAPTER)
        replace(recipe, decoder_layers=layers, format_version=Recipe.format_version).write(folder)

    lessons, held_out = (
        _lessons(examples, abstractor, teacher) for examples in (train, validation)
    )
    return Task(student, lessons, held_out, loss, lambda lesson: len(lesson.pair.source), save)


def _student(teacher: Any, layers: int) -> Any:
    blocks = teacher.decoder.block
    if layers >= len(blocks):
        raise UsageError(f"--decoder-layers must be below the model's {len(blocks)}, not {layers}")
    student = deepcopy(teacher).requires_grad_(False)
    # Evenly spaced, from the first layer, which holds the position bias, to the last but one.
    chosen = np.linspace(0, len(blocks) - 2, layers).round().astype(int)
    student.decoder.block = torch.nn.ModuleList(deepcopy(blocks[place]) for place in chosen)
    student.decoder.block.requires_grad_(True)
    student.decoder.final_layer_norm.requires_grad_(True)
    return student


def _lessons(examples: Sequence[Example], abstractor: Abstractor, teacher: Any) -> list[Lesson]:
    with_summary = [example for example in examples if example.references]
    labelled = (
        pairs_of(with_summary, abstractor.style, abstractor.max_tokens) if with_summary else []
    )
    written = _teachers_pairs([each for each in examples if not each.references], abstractor)
    return [*_taught(labelled, teacher, _LABEL_SHARE), *_taught(written, teacher, 0)]


def _teachers_pairs(examples: Sequence[Example], abstractor: Abstractor) -> list[Pair]:
    prompts = []
    for _, document in with_documents(examples):
        brief = Extractor()(document).brief
        for place in brief.ranking[:_SENTENCES] if document.language == "en" else ():
            if document.word_counts[place] >= _FEWEST_WORDS:
                with suppress(FallbackError):
                    prompts.append(abstractor.style.prompt(brief._replace(ranking=[place])))
    outputs = abstractor.load_engine("cpu").generate(prompts) if prompts else []
    return [
        Pair(prompt.ids.tolist(), [*output[:-1].tolist(), END])  # also where it was unsure
        for prompt, output in zip(prompts, outputs, strict=True)
    ]


def _taught(pairs: list[Pair], teacher: Any, label_share: float) -> Iterator[Lesson]:
    pairs = sorted(pairs, key=lambda pair: len(pair.source))
    for start in range(0, len(pairs), _BATCH):
        batch = pairs[start : start + _BATCH]
        sources, targets = _padded(batch)
        with torch.no_grad(), mixed_precision():
            encoded = encode(teacher, sources)
            wanted = copy_scores(teacher, encoded, sources, targets).exp()
        wanted = wanted.lerp(places_of(targets, sources), label_share)
        for pair, states, own in zip(batch, encoded.cpu().half(), wanted.cpu().half(), strict=True):
            yield Lesson(
                pair, states[: len(pair.source)], own[: len(pair.target), : len(pair.source)]
            )


def _padded(pairs: Sequence[Pair]) -> tuple[torch.Tensor, torch.Tensor]:
    sources, targets = zip(*pairs, strict=True)
    return padded(sources, START), padded(targets, START)

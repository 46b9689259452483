"""Fine-tunes a T5, fully or as a low-rank adapter (Hu et al., 2021)."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import transformers
from safetensors.torch import save_file

from ..abstractive.abstractor import style_of
from ..abstractive.checkpoint import ADAPTER, BASE_MODEL, Checkpoint, Recipe
from ..abstractive.layout import START
from ..abstractive.style import Brief, FallbackError, Style
from ..errors import RejectedError, UsageError
from ..example import Example
from ..extractor import Extractor
from ..runtime.pretrained import WEIGHTS
from ..text.document import tidy
from ..text.words import words
from .loop import Progress, Task, fit, training_device
from .schedule import Schedule

_ADAPTED = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]
_LONGEST_TARGET = 128
_LONGEST_SENTENCE = 500  # characters; to condense a longer text is to condense its main event
_DROPOUT = 0.1
_IGNORED = -100


class Pair(NamedTuple):
    source: list[int]
    target: list[int]


def style_shown_by(examples: Sequence[Example]) -> str:
    """`condensed` if most summaries are their text with words deleted, else `free`."""

    def only_deletes(example: Example) -> bool:
        remaining = iter(words(example.text[:_LONGEST_SENTENCE]))
        return all(word in remaining for word in words(example.references[0]))

    return "condensed" if 2 * sum(map(only_deletes, examples)) > len(examples) else "free"


def train_t5(
    train: Sequence[Example], validation: Sequence[Example], folder: Path, schedule: Schedule,
    *, model: str | None, style: str, rank: int | None,
) -> Iterator[Progress]:  # fmt: skip
    """Trains all weights if `rank` is None."""
    model = model or BASE_MODEL
    checkpoint = Checkpoint.find(model)
    base_model = str(Path(model).resolve()) if Path(model).is_dir() else model
    recipe = Recipe(
        base_model, checkpoint.revision, checkpoint.base.digest(), checkpoint.prefix, style
    )
    asking = style_of(checkpoint, style)
    pairs = [
        _pairs(examples, asking, whole_text=style == "condensed")
        for examples in (train, validation)
    ]

    torch.manual_seed(schedule.seed)
    network = load_network(
        checkpoint, _DROPOUT if rank is None else 0.0
    )  # an adapter is too small to need it
    if rank is not None:
        peft.inject_adapter_in_model(
            peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=_ADAPTED), network
        )
    network.to(training_device())

    def loss(batch: Sequence[Pair]) -> torch.Tensor:
        sources = _padded([pair.source for pair in batch], START)
        targets = _padded([pair.target for pair in batch], _IGNORED)
        return network(
            input_ids=sources, attention_mask=sources != START, labels=targets, use_cache=False
        ).loss

    def save() -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if rank is None:
            for name in ("config.json", "tokenizer.json"):
                shutil.copyfile(checkpoint.base.folder / name, folder / name)
        save_file(_all_weights(network) if rank is None else _adapter(network), folder / "partial")
        (folder / "partial").replace(folder / (WEIGHTS if rank is None else ADAPTER))
        recipe.write(folder)

    return fit(
        Task(network, loss, lambda pair: len(pair.source), save), pairs[0], pairs[1], schedule
    )


def _pairs(examples: Sequence[Example], style: Style, *, whole_text: bool) -> list[Pair]:
    """Each input is the one that the job would give the model."""
    pairs = []
    for example in examples:
        with suppress(FallbackError, RejectedError):
            if whole_text and len(example.text) <= _LONGEST_SENTENCE:
                brief = Brief(example.language, example.title, [tidy(example.text)], [0])
            else:
                brief = Extractor()(example.document()).brief
            target = style.target_ids(brief, tidy(example.references[0]))
            pairs.append(Pair(style.input_ids(brief), target[:_LONGEST_TARGET]))
    if not pairs:
        raise UsageError(
            "no text of the data suits this style: each is empty, too short or too long"
        )
    if left_out := len(examples) - len(pairs):
        logging.getLogger(__name__).warning(
            "left out %d texts that are empty, too short or too long", left_out
        )
    return pairs


def load_network(checkpoint: Checkpoint, dropout: float = 0.0) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    network = transformers.T5ForConditionalGeneration.from_pretrained(
        checkpoint.base.folder, dtype=torch.float32, dropout_rate=dropout
    )
    if checkpoint.adapters:
        merged = {name: torch.from_numpy(weight) for name, weight in checkpoint.weights().items()}
        network.load_state_dict(merged, strict=False)
    return network


def _padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor(
        [row + [filler] * (width - len(row)) for row in rows], device=training_device()
    )


def _all_weights(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: weight.detach().cpu() for name, weight in network.named_parameters()}


def _adapter(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {
        name.replace("lora_A.default.weight", "down").replace(
            "lora_B.default.weight", "up"
        ): weight.half()
        for name, weight in _all_weights(network).items()
        if "lora_" in name
    }

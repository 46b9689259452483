"""Trains BertSum (Liu, 2019): BERT reads a window of sentences, and a linear layer scores each."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from ..embedding.windows import PLACES, Window, Windows
from ..errors import UsageError
from ..evaluation.example import Example, with_documents
from ..evaluation.labels import labels_of
from ..runtime.pretrained import WEIGHTS, Pretrained
from ..runtime.recipe import Recipe
from .loop import Task, padded
from .snapshot import save_tensors

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_HEAD_GAIN = 10  # lets the new layer learn faster than BERT does, under one learning rate


class Labelled(NamedTuple):
    window: Window
    labels: list[bool]


class BertSum(nn.Module):
    def __init__(self, base: Pretrained) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.bert: Any = transformers.BertModel.from_pretrained(
            base.folder,
            dtype=torch.float32,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
        )
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.head = nn.Parameter(torch.zeros(self.bert.config.hidden_size))
        self.places = nn.Parameter(torch.zeros(PLACES))

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """The logits of all the windows' sentences, in order."""
        owners = padded([window.owners for window in windows], -1)
        ids = padded([window.ids for window in windows], 0)
        states = self.bert(
            ids, attention_mask=owners >= 0, token_type_ids=owners % 2
        ).last_hidden_state
        token_logits = states @ self.head * _HEAD_GAIN
        members = (
            owners[:, None] == torch.arange(int(owners.max()) + 1, device=owners.device)[:, None]
        )
        means = (members * token_logits[:, None]).sum(-1) / members.sum(-1).clamp(min=1)
        places = padded([window.places for window in windows], -1)
        return (means + self.places[places] * _HEAD_GAIN)[places >= 0]

    def weights(self) -> dict[str, Tensor]:
        return self.state_dict() | {
            "head": self.head * _HEAD_GAIN,
            "places": self.places * _HEAD_GAIN,
        }


def bertsum_task(
    train: Sequence[Example], validation: Sequence[Example], *, model: str | None, window: int
) -> Task[Labelled]:
    base = Pretrained.find(model or BASE_MODEL)
    if (kind := base.config().get("model_type")) != "bert":
        raise UsageError(f"--model needs a BERT, and {model} is a {kind}")
    windows = Windows(base, window)
    items = _labelled(train, windows)
    network = BertSum(base)
    network.places.data = torch.tensor(_odds_by_place(items) / _HEAD_GAIN, dtype=torch.float32)
    recipe = Recipe(
        model or BASE_MODEL, base.revision, base.digest(), kind="bertsum", input_tokens=window
    )

    def loss(batch: Sequence[Labelled]) -> Tensor:
        logits = network([item.window for item in batch]).float()
        labels = torch.tensor(
            [float(label) for item in batch for label in item.labels], device=logits.device
        )
        return nn.functional.binary_cross_entropy_with_logits(logits, labels)

    def save(folder: Path) -> None:
        for name in ("config.json", "tokenizer.json"):
            shutil.copyfile(base.folder / name, folder / name)
        save_tensors(network.weights(), folder / WEIGHTS)
        recipe.write(folder)

    return Task(
        network,
        items,
        _labelled(validation, windows),
        loss,
        lambda item: len(item.window.ids),
        save,
    )


def _labelled(examples: Sequence[Example], windows: Windows) -> list[Labelled]:
    items = []
    for example, document in with_documents(examples):
        labels = iter(labels_of(example, document))
        items += (
            Labelled(window, [next(labels) for _ in window.places])
            for window in windows.of(document)
        )
    if not any(any(item.labels) for item in items):
        raise UsageError("no sentence of the data shares a word with its summary")
    return items


def _odds_by_place(items: Sequence[Labelled]) -> np.ndarray:
    """The model starts from what position alone says."""
    places = [place for item in items for place in item.window.places]
    chosen = np.bincount(places, [label for item in items for label in item.labels], PLACES) + 0.5
    return np.log(chosen / (np.bincount(places, minlength=PLACES) + 5 - chosen))

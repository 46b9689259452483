"""An adapter that is trained on another one takes its place on the base model."""

from pathlib import Path
from typing import NamedTuple

import torch

from ..runtime.pretrained import read_weights
from ..runtime.recipe import Recipe
from ..runtime.stores import local_folder
from ..t5.checkpoint import ADAPTER, Checkpoint
from .snapshot import Tensors


class Start(NamedTuple):
    base_model: str
    revision: str
    adapter: Tensors  # empty for a model that stands alone

    @classmethod
    def of(cls, model: str, checkpoint: Checkpoint) -> "Start":
        folder = local_folder(model)
        if (recipe := Recipe.find(folder)) and (folder / ADAPTER).is_file():
            weights = read_weights(folder / ADAPTER)
            adapter = {name: torch.from_numpy(weight) for name, weight in weights.items()}
            return cls(recipe.base_model, recipe.revision, adapter)
        # A folder's name must hold from any working directory.
        name = str(Path(model).resolve()) if Path(model).is_dir() else model
        return cls(name, checkpoint.revision, {})


def with_lora(adapter: Tensors, parameters: Tensors) -> Tensors:
    """The adapter with the network's low-rank updates folded in, in float16."""
    merged = dict(adapter)
    for key in parameters:
        name, is_lora, _ = key.partition(".lora_A.")
        if not is_lora:
            continue
        down, up = (parameters[f"{name}.lora_{part}.default.weight"].cpu() for part in "AB")
        if f"{name}.weight" in adapter:
            merged[f"{name}.weight"] = adapter[f"{name}.weight"] + up @ down
        else:
            merged[f"{name}.down"] = torch.cat([adapter.get(f"{name}.down", down[:0]), down])
            merged[f"{name}.up"] = torch.cat([adapter.get(f"{name}.up", up[:, :0]), up], dim=1)
    return {name: weight.half() for name, weight in merged.items()}

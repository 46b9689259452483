"""The state of an unfinished training run, from which it resumes. It holds no pickle."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from ..errors import UsageError
from .folder import SNAPSHOT

Tensors = dict[str, torch.Tensor]


@dataclass
class State:
    run: str  # a digest of the data and the options
    step: int = 0
    seconds: float = 0
    training_losses: list[tuple[int, float]] = field(default_factory=list)  # by step
    validation_losses: list[tuple[int, float]] = field(default_factory=list)

    @property
    def setbacks(self) -> int:
        """How many validations have followed the best one."""
        losses = [loss for _, loss in self.validation_losses]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0


def save_tensors(tensors: Tensors, path: Path, metadata: dict[str, str] | None = None) -> None:
    """The file appears whole, so a kill leaves the one before it."""
    aside = path.with_name(".partial")
    save_file(
        {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()},
        aside,
        metadata,
    )
    aside.replace(path)


def save_snapshot(
    folder: Path, state: State, weights: Tensors, optimizer: torch.optim.Optimizer
) -> None:
    moments = {
        f"optimizer/{number}/{name}": value
        for number, own in optimizer.state_dict()["state"].items()
        for name, value in own.items()
    }
    save_tensors(weights | moments, folder / SNAPSHOT, {"state": json.dumps(asdict(state))})


def resume(folder: Path, run: str, weights: Tensors, optimizer: torch.optim.Optimizer) -> State:
    """Loads the folder's snapshot into the weights and the optimizer, if it has one."""
    if not (folder / SNAPSHOT).exists():
        return State(run)
    with safe_open(folder / SNAPSHOT, "pt") as file:
        state = State(**json.loads(file.metadata()["state"]))
    if state.run != run:
        raise UsageError(
            f"{folder} holds an unfinished run with other data or options: repeat them, or use a new folder"
        )
    moments: dict[int, Tensors] = {}
    for name, tensor in load_file(folder / SNAPSHOT).items():
        if name in weights:
            weights[name].data.copy_(tensor)
        else:
            _, number, part = name.split("/")
            moments.setdefault(int(number), {})[part] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return state

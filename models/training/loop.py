"""The training loop of all neural kinds."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import torch
from matplotlib.figure import Figure

from ..errors import MainEventError
from .folder import SNAPSHOT
from .schedule import Schedule
from .snapshot import State, resume, save_snapshot

Item = TypeVar("Item")

_WARM_UP = 0.05
_BATCHES_SORTED_TOGETHER = 20
_SNAPSHOT_SECONDS = 60


class Progress(NamedTuple):
    done: float  # from 0 to 1, by steps or by time, whichever is further
    epoch: int
    step: int
    validation_loss: float | None = None


@dataclass(frozen=True)
class Task(Generic[Item]):
    model: torch.nn.Module
    train: Sequence[Item]
    validation: Sequence[Item]
    loss: Callable[[Sequence[Item]], torch.Tensor]  # of one batch
    size: Callable[[Item], int]  # items of like size share a batch, to pad less
    save: Callable[[Path], None]  # the model as the job will load it


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> torch.autocast:
    return torch.autocast(training_device().type, torch.bfloat16, enabled=_has_bfloat16())


def seed_weights(seed: int) -> None:
    torch.manual_seed(seed)


def padded(rows: Sequence[Sequence[float]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor(
        [[*row, *[filler] * (width - len(row))] for row in rows], device=training_device()
    )


def fit(task: Task[Item], schedule: Schedule, folder: Path) -> Iterator[Progress]:
    """Trains as it is iterated. Saves the model whenever its validation loss is the lowest so far."""
    task.model.to(training_device())
    weights = {
        name: weight for name, weight in task.model.named_parameters() if weight.requires_grad
    }
    optimizer = torch.optim.AdamW(
        weights.values(), schedule.learning_rate, weight_decay=0.01, fused=True
    )
    folder.mkdir(parents=True, exist_ok=True)
    state = resume(folder, _identity(task, schedule), dict(weights), optimizer)
    save_snapshot(folder, state, dict(weights), optimizer)  # marks the folder as this run's
    epoch_steps = math.ceil(len(task.train) / schedule.batch_size)
    steps, started, saved = (
        schedule.epochs * epoch_steps,
        time.monotonic() - state.seconds,
        state.seconds,
    )

    def share_done() -> float:
        return min(1.0, max(state.step / steps, state.seconds / 60 / schedule.max_minutes))

    for epoch, batch in _all_batches(task, schedule, *divmod(state.step, epoch_steps)):
        # The rate follows the clock too, so that a run that is cut short still cools down.
        rate = min(max(share_done(), 1 / steps) / _WARM_UP, (1 - share_done()) / (1 - _WARM_UP), 1)
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * rate
        torch.manual_seed(hash((schedule.seed, state.step)))  # so that dropout resumes alike
        task.model.train()
        optimizer.zero_grad()
        loss = _loss(task, batch)
        loss.backward()
        _require_finite(torch.nn.utils.clip_grad_norm_(weights.values(), 1.0))
        optimizer.step()
        state.step, state.seconds = state.step + 1, time.monotonic() - started
        state.training_losses.append((state.step, loss.item()))

        is_due = (
            share_done() == 1
            or not state.step % epoch_steps
            or not state.step % schedule.validate_every
        )
        validation_loss = _validate(task, schedule, state, folder) if is_due else None
        is_last = share_done() == 1 or state.setbacks >= schedule.patience
        if not is_last and (is_due or state.seconds > saved + _SNAPSHOT_SECONDS):
            save_snapshot(folder, state, dict(weights), optimizer)
            saved = state.seconds
        yield Progress(share_done(), epoch, state.step, validation_loss)
        if is_last:
            break
    _plot(state, folder / "loss.png")
    (folder / SNAPSHOT).unlink()


def _validate(task: Task[Item], schedule: Schedule, state: State, folder: Path) -> float:
    task.model.eval()
    with torch.no_grad():
        batches = _batches(task.validation, task.size, schedule.batch_size, random.Random(0))
        loss = sum(_loss(task, batch).item() * len(batch) for batch in batches) / len(
            task.validation
        )
    state.validation_losses.append((state.step, loss))
    if not state.setbacks:
        task.save(folder)
    return loss


def _loss(task: Task[Item], batch: Sequence[Item]) -> torch.Tensor:
    with mixed_precision():
        return _require_finite(task.loss(batch))


def _has_bfloat16() -> bool:
    """In hardware. Emulated, it is slower than float32, and T5 overflows float16."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _require_finite(value: torch.Tensor) -> torch.Tensor:
    if not value.isfinite():
        raise MainEventError(
            "the loss is no longer a number: lower --learning-rate and use a new folder"
            " (this one keeps its last good state)"
        )
    return value


def _all_batches(
    task: Task[Item], schedule: Schedule, epochs_done: int, batches_done: int
) -> Iterator[tuple[int, list[Item]]]:
    for epoch in range(epochs_done, schedule.epochs):
        batches = _batches(
            task.train, task.size, schedule.batch_size, random.Random(f"{schedule.seed} {epoch}")
        )
        yield from (
            (epoch + 1, batch) for batch in batches[batches_done if epoch == epochs_done else 0 :]
        )


def _batches(
    items: Sequence[Item], size: Callable[[Item], int], batch_size: int, shuffler: random.Random
) -> list[list[Item]]:
    shuffled, pool = shuffler.sample(items, len(items)), batch_size * _BATCHES_SORTED_TOGETHER
    ordered = [
        item
        for start in range(0, len(items), pool)
        for item in sorted(shuffled[start : start + pool], key=size)
    ]
    batches = [ordered[start : start + batch_size] for start in range(0, len(items), batch_size)]
    return shuffler.sample(batches, len(batches))


def _identity(task: Task[Item], schedule: Schedule) -> str:
    """Of all but the time allowed, which may change when a run resumes."""
    start = [
        (name, weight.shape, f"{weight.detach().double().abs().sum():.6g}")
        for name, weight in task.model.named_parameters()
    ]
    digest = hashlib.sha256(repr((replace(schedule, max_minutes=1), start)).encode())
    for item in (*task.train, *task.validation):
        digest.update(repr(item).encode())
    return digest.hexdigest()


def _plot(state: State, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*state.training_losses, strict=True), linewidth=0.6, alpha=0.6, label="training")
    axes.plot(*zip(*state.validation_losses, strict=True), marker="o", label="validation")
    axes.set(xlabel="step", ylabel="loss")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)

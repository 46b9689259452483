"""The training loop."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import torch

from ..errors import MainEventError
from .schedule import Schedule

Item = TypeVar("Item")

_WARM_UP = 0.05
_BATCHES_SORTED_TOGETHER = 20


class Progress(NamedTuple):
    done: float  # from 0 to 1, by steps or by time, whichever is further
    epoch: int
    validation_loss: float | None = None  # at the end of an epoch


@dataclass(frozen=True)
class Task(Generic[Item]):
    model: torch.nn.Module
    loss: Callable[[Sequence[Item]], torch.Tensor]  # of one batch
    size: Callable[[Item], int]  # items of like size share a batch, to pad less
    save: Callable[[], None]


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    task: Task[Item], train: Sequence[Item], validation: Sequence[Item], schedule: Schedule
) -> Iterator[Progress]:
    """Trains as it is iterated. Saves after each epoch that has the lowest validation loss so far."""
    shuffler = random.Random(schedule.seed)
    weights = [weight for weight in task.model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, schedule.learning_rate, weight_decay=0.01, fused=True)
    steps = schedule.epochs * math.ceil(len(train) / schedule.batch_size)
    started, step, done, best = time.monotonic(), 0, 0.0, math.inf

    for epoch in range(1, schedule.epochs + 1):
        task.model.train()
        for batch in _batches(train, task.size, schedule.batch_size, shuffler):
            # The rate follows the clock too, so that a run that is cut short still cools down.
            rate = min(max(done, 1 / steps) / _WARM_UP, (1 - done) / (1 - _WARM_UP), 1)
            optimizer.param_groups[0]["lr"] = schedule.learning_rate * rate
            optimizer.zero_grad()
            _finite_loss(task, batch).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            step += 1
            done = min(
                1.0, max(step / steps, (time.monotonic() - started) / 60 / schedule.max_minutes)
            )
            yield Progress(done, epoch)
            if done == 1:
                break

        task.model.eval()
        with torch.no_grad():
            batches = _batches(validation, task.size, schedule.batch_size, random.Random(0))
            loss = sum(_finite_loss(task, batch).item() * len(batch) for batch in batches) / len(
                validation
            )
        if loss < best:
            best = loss
            task.save()
        yield Progress(done, epoch, loss)
        if done == 1:
            return


def _finite_loss(task: Task[Item], batch: Sequence[Item]) -> torch.Tensor:
    has_bfloat16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported(
        including_emulation=False
    )
    with torch.autocast(training_device().type, torch.bfloat16, enabled=has_bfloat16):
        loss = task.loss(batch)
    if not loss.isfinite():
        raise MainEventError(
            "the loss is no longer a number: lower --learning-rate (any saved epoch stays)"
        )
    return loss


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

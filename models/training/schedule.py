"""How long and how hard to train."""

import math
from dataclasses import asdict, dataclass

from ..errors import UsageError


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int = 0
    max_minutes: float = math.inf
    patience: int = 3  # validations in a row without a gain, after which training stops
    validate_every: int = 1000  # steps, and at the end of each epoch

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if name != "seed" and not value > 0:
                raise UsageError(f"--{name.replace('_', '-')} must be above 0, not {value}")

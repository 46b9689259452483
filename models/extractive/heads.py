"""A head: one logistic model, with a weight for each feature by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import MainEventError
from ..text.terms import Floats


class Features(NamedTuple):
    names: tuple[str, ...]
    values: NDArray[Any]  # (rows, names)

    @classmethod
    def of(cls, columns: Mapping[str, NDArray[Any] | float]) -> "Features":
        return cls(
            tuple(columns), np.array(list(columns.values()), float).T.reshape(-1, len(columns))
        )

    def beside(self, other: "Features") -> "Features":
        return Features(self.names + other.names, np.hstack([self.values, other.values]))

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]


@dataclass(frozen=True)
class Head:
    """A feature that it has no weight for counts for nothing, so a new one changes no old head."""

    weights: dict[str, float]
    bias: float
    words: dict[str, float] = field(default_factory=dict)  # for `wording.py`'s features
    _vectors: dict[tuple[str, ...], Floats] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, features: Features, words: Floats | float = 0) -> Floats:
        """Probabilities. `words` is each row's sum of word weights."""
        return sigmoid(self.log_odds(features) + words)

    def log_odds(self, features: Features) -> Floats:
        """Each row is summed alike, so equal rows tie exactly."""
        if (vector := self._vectors.get(features.names)) is None:
            if unknown := self.weights.keys() - features.names:
                raise MainEventError(
                    f"the ranker needs the feature {min(unknown)!r}: upgrade mainevent to run it"
                )
            vector = np.array([self.weights.get(name, 0) for name in features.names])
            self._vectors[features.names] = vector
        return np.einsum("rf,f->r", np.ascontiguousarray(features.values), vector) + self.bias


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)

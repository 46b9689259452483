"""A neural network with one small hidden layer, over features by name."""

from dataclasses import dataclass

import numpy as np

from ..errors import MainEventError
from ..extractive.heads import Features
from ..text.terms import Floats


@dataclass(frozen=True)
class Network:
    """A feature that it has no weights for counts for nothing, so a new one changes no old model."""

    weights: dict[str, list[float]]  # from each feature to the hidden units
    biases: list[float]  # of the hidden units
    output_weights: list[float]
    output_bias: float

    def log_odds(self, features: Features) -> Floats:
        """Each row is summed alike, so its result does not depend on the other rows."""
        if unknown := self.weights.keys() - features.names:
            raise MainEventError(
                f"the story model needs the feature {min(unknown)!r}: upgrade mainevent to run it"
            )
        unused = [0.0] * len(self.biases)
        weights = np.array([self.weights.get(name, unused) for name in features.names]).T.copy()
        hidden = np.einsum("rf,hf->rh", np.ascontiguousarray(features.values), weights)
        return (
            np.einsum("rh,h->r", np.tanh(hidden + self.biases), self.output_weights)
            + self.output_bias
        )

"""How far a mean over articles can be trusted. Both functions are seeded."""

import numpy as np

from ..text.terms import Floats

_RESAMPLES = 2000


def interval(values: Floats, seed: int) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    generator = np.random.default_rng(seed)
    means = [
        values[generator.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def paired_p_value(differences: Floats, seed: int) -> float:
    """How often swapping two methods' results at random gives a gap as large, either way."""
    generator = np.random.default_rng(seed)
    gaps = [
        abs(differences @ (2.0 * generator.integers(2, size=len(differences)) - 1))
        for _ in range(_RESAMPLES)
    ]
    return (1 + sum(bool(gap >= abs(differences.sum()) - 1e-9) for gap in gaps)) / (1 + _RESAMPLES)

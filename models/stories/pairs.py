"""What two articles have in common, as features for the model that says if they report one event."""

import numpy as np
from numpy.typing import NDArray

from ..extractive.heads import Features
from ..text.terms import Floats
from .arrays import Flags
from .profiles import HASH_SHIFT, IS_RARE, WEIGHT_BITS, Profiles
from .signature import IN_LEAD, IS_NAME, IS_PERSON

_WEIGHT = 2**WEIGHT_BITS - 1
_LEAST_LENGTH = 0.45  # of the whole vector
_KILOMETRES_A_DEGREE = 111
_SHORT_AND_LONG = 40, 400  # terms


def pair_features(ones: Profiles, others: Profiles) -> Features:
    """The same whichever article comes first."""
    days = np.abs(ones["day"] - others["day"])
    event_days = np.abs(ones["event_day"] - others["event_day"])
    # Being of one day says much in an archive, and nothing in one night's news.
    surprise = -np.log(np.maximum(ones["day_share"], others["day_share"]), dtype=float)
    kilometres = _kilometres(ones["place"], others["place"])
    figures = has(ones["figures"], others["figures"]).sum(axis=1)
    figures = np.minimum(figures, has(others["figures"], ones["figures"]).sum(axis=1))
    subjects = [
        has(own["subjects"], other["first_terms"]).sum(axis=1)
        / np.maximum(np.count_nonzero(own["subjects"], axis=1), 1)
        for own, other in ((ones, others), (others, ones))
    ]
    return Features.of(
        _term_features(ones["terms"], others["terms"])
        | {
            "fewer_subjects": np.minimum(*subjects),
            "more_subjects": np.maximum(*subjects),
            "figures": np.log1p(figures),
            "shorter": np.log(np.clip(np.minimum(ones["size"], others["size"]), *_SHORT_AND_LONG)),
            "is_dated": ~np.isnan(days),
            **{f"within_{span}_days": np.nan_to_num(np.exp(-days / span)) for span in (2, 10, 60)},
            "day_surprise": np.nan_to_num(np.exp(-days / 3)) * surprise,
            "same_event_date": event_days < 1,
            "next_event_date": event_days == 1,
            "other_event_date": event_days > 1,
            "same_place": kilometres < 30,
            "near_place": (kilometres >= 30) & (kilometres < 300),
            "other_place": kilometres >= 300,
        }
    )


def has(wanted: NDArray[np.integer], among: NDArray[np.integer]) -> Flags:
    """For each row's hashes, whether the same row of `among` has them."""
    return (wanted[:, :, None] == among[:, None, :]).any(axis=2) & (wanted > 0)


def _term_features(ones: NDArray[np.uint32], others: NDArray[np.uint32]) -> dict[str, Floats]:
    both = np.sort(np.hstack([ones, others]), axis=1)  # a shared term lands beside itself
    hashes = both >> HASH_SHIFT
    pairs, places = np.nonzero((hashes[:, 1:] == hashes[:, :-1]) & (hashes[:, 1:] > 0))
    first, second = both[pairs, places], both[pairs, places + 1]
    products = (first & _WEIGHT) * (second & _WEIGHT)
    is_rare = first & (IS_RARE << WEIGHT_BITS) > 0

    def total(values: NDArray[np.generic]) -> Floats:
        return np.bincount(pairs, values, len(both)).astype(float)

    def length(terms: NDArray[np.uint32], bits: int) -> Floats:
        return np.sqrt(((terms & _WEIGHT) ** 2 * (terms & bits == bits)).sum(axis=1))

    features, whole = {}, np.array([length(ones, 0), length(others, 0)])
    for name, role in (("terms", 0), ("lead", IN_LEAD), ("names", IS_NAME), ("people", IS_PERSON)):
        bits = role << WEIGHT_BITS
        lengths = np.array([length(ones, bits), length(others, bits)]) if role else whole
        is_shared = first & second & bits == bits
        # Two articles are not alike for having only one name each, and the same one.
        scale = np.maximum(lengths, _LEAST_LENGTH * whole).prod(axis=0)
        cosines = total(products * is_shared) / np.maximum(scale, 1)
        features |= {
            name: cosines,
            f"{name}_root": np.sqrt(cosines),
            f"{name}_shared": np.log1p(total(is_shared)),
            f"{name}_rare": np.log1p(total(is_shared & is_rare)),
        }
        if role:
            features[f"{name}_in_both"] = np.minimum(*lengths) > 0
    return features


def _kilometres(ones: NDArray[np.float32], others: NDArray[np.float32]) -> Floats:
    north, east = np.abs(ones - others).T
    east = np.minimum(east, 360 - east) * np.cos(np.radians((ones[:, 0] + others[:, 0]) / 2))
    return _KILOMETRES_A_DEGREE * np.hypot(north, east)

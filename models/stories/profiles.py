"""Signatures cut down to what matching needs, once it is known how rare each term is."""

import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .signature import BINS, FACTS, OPENINGS, TERM_SPACE, Signatures

KEPT_TERMS = 48
TERM_KEYS, OPENING_KEYS = 8, 3
ROLE_BITS, WEIGHT_BITS = 4, 6
IS_RARE = 8  # one more role, for a term that few other articles have
HASH_SHIFT = ROLE_BITS + WEIGHT_BITS
EMPTY_BIN = 255
_UNSEEN_ARTICLES = 1000  # so that in a small feed a term is not common for being in one story
_FEW = 10
_DAYS = 2**16
_CROWDED = 2000  # articles with a term, from which its block is split by a second term

PROFILE = np.dtype(
    [
        ("digest", "<u8"),
        ("day", "<f4"),
        ("day_share", "<f2"),  # of all articles, those of about that day
        ("size", "<u4"),
        ("terms", "<u4", KEPT_TERMS),  # in each: the hash, the roles, and the TF-IDF weight
        ("keys", "<u4", TERM_KEYS + OPENING_KEYS),  # of its blocks; 0 for none
        ("sketch", "u1", BINS),
        ("openings", "<u2", OPENINGS),
        *FACTS,
    ]
)
Profiles = NDArray[np.void]


class TermCounts:
    """How many articles have each term, and how many are of each day."""

    def __init__(self) -> None:
        self.articles, self.counts = 0, np.zeros(TERM_SPACE + _DAYS, np.uint32)

    def add(self, signatures: Signatures) -> Self:
        terms, days = signatures["terms"][signatures["weights"] > 0], signatures["day"]
        np.add.at(self.counts, np.append(terms, _day_places(days[~np.isnan(days)])), np.uint32(1))
        self.articles += len(signatures)
        return self

    def merge(self, other: "TermCounts") -> Self:
        self.counts += other.counts
        self.articles += other.articles
        return self

    def share_around(self, days: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of all dated articles, within a day of each of these."""
        near = self.counts[_day_places(np.nan_to_num(days)[:, None] + (-1, 0, 1))].sum(axis=1)
        return np.maximum(near, 1) / max(self.counts[TERM_SPACE:].sum(), 1)

    def __getstate__(self) -> tuple[int, Any, Any]:
        places = np.flatnonzero(self.counts > 0).astype(np.uint32)  # most counts are 0
        return self.articles, places, self.counts[places]

    def __setstate__(self, state: tuple[int, Any, Any]) -> None:
        self.__init__()
        self.articles, places, counts = state
        self.counts[places] = counts


def profiles_of(signatures: Signatures, terms: TermCounts) -> Profiles:
    counts = np.maximum(terms.counts[signatures["terms"]], 1)
    weights = signatures["weights"] * np.log((terms.articles + _UNSEEN_ARTICLES) / counts)
    best = np.argsort(-weights, axis=1, kind="stable")[:, :KEPT_TERMS]
    hashes, roles, counts, weights = (
        np.take_along_axis(each, best, axis=1)
        for each in (signatures["terms"], signatures["roles"], counts, weights)
    )
    weights /= np.maximum(weights[:, :1], 1e-9)

    profiles = np.zeros(len(signatures), PROFILE)
    for name in ("digest", "day", "size", "openings", *(field[0] for field in FACTS)):
        profiles[name] = signatures[name]
    profiles["day_share"] = np.maximum(terms.share_around(signatures["day"]), 0.01)
    profiles["sketch"] = signatures["sketch"] >> 8
    few = max(_FEW, math.sqrt(terms.articles) / 5)  # a larger feed has larger stories
    roles = roles | (counts <= few) * np.uint8(IS_RARE)
    levels = np.ceil(weights * (2**WEIGHT_BITS - 1)).astype(np.uint32)
    profiles["terms"] = ((hashes << ROLE_BITS | roles) << WEIGHT_BITS | levels) * (levels > 0)
    profiles["keys"][:, :TERM_KEYS] = _term_keys(hashes, counts * (levels > 0))
    profiles["keys"][:, TERM_KEYS:] = signatures["openings"][:, :OPENING_KEYS]
    return profiles


def by_partition(profiles: Profiles, partitions: int) -> Iterator[tuple[int, Profiles]]:
    """A profile goes once to each partition that has one of its blocks."""
    homes = np.where(profiles["keys"] > 0, profiles["keys"].astype(np.int64) % partitions, -1)
    for partition in np.unique(homes[homes >= 0]).tolist():
        yield partition, profiles[(homes == partition).any(axis=1)]


def period_of(articles: NDArray[np.void]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """From when to when each may have been published: a date alone stands for its whole day."""
    days = articles["day"].astype(float)
    return days, days + np.where(articles["has_time"], 1e-6, 1)


def _day_places(days: NDArray[np.floating]) -> NDArray[np.int64]:
    return TERM_SPACE + np.floor(days).astype(np.int64) % _DAYS


def _term_keys(hashes: NDArray[np.uint32], counts: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The weightiest terms that another article has too."""
    best = np.argsort(counts < 2, axis=1, kind="stable")[:, :TERM_KEYS]
    hashes, counts = (np.take_along_axis(each, best, axis=1) for each in (hashes, counts))
    seconds = np.where(np.arange(TERM_KEYS) > 0, hashes[:, :1], hashes[:, 1:2])
    return np.where(counts > _CROWDED, (hashes + 1) * (seconds + 1), hashes) * (counts > 1)

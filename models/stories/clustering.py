"""Average-link clustering over edges, in rounds of falling thresholds (Monath et al., 2021).

Two groups join only if their articles are linked on average, so one article that mentions both,
or a name that both use, cannot chain them together.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints
from .arrays import Flags

_LEVELS, _MOST_ROUNDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4), 12  # rounds at each level
# An article has only a few edges, so those between large groups are a sample of their pairs.
_PAIRS_AN_ARTICLE, _GROWTH = 8, 0.8
_FAR_APART = 60  # days between two groups' median dates, past which only a lone article may join

Weights = NDArray[np.float32]


class Graph(NamedTuple):
    ones: NDArray[np.int32]
    others: NDArray[np.int32]
    weights: NDArray[Any]

    @classmethod
    def of(cls, ones: Ints, others: Ints, weights: NDArray[Any]) -> "Graph":
        """Its ends take 32 bits, enough for two billion articles. Their products need 64."""
        return cls(ones.astype(np.int32), others.astype(np.int32), weights)

    def where(self, rows: Flags) -> "Graph":
        return Graph(*(column[rows] for column in self))

    def within(self, labels: Ints) -> "Graph":
        return self.where(labels[self.ones] == labels[self.others])

    def between(self, labels: Ints) -> "Graph":
        """One edge for each two labels, with the sum of the weights."""
        ones, others, weights = self.where(labels[self.ones] != labels[self.others])
        codes = np.minimum(labels[ones], labels[others]) * len(labels)
        codes += np.maximum(labels[ones], labels[others])
        del ones, others
        order = np.argsort(codes, kind="stable")
        codes, weights = codes[order], weights[order]
        del order
        starts = np.flatnonzero(np.diff(codes, prepend=-1))
        sums = np.add.reduceat(weights, starts, dtype=np.float32)
        return Graph.of(*np.divmod(codes[starts], len(labels)), sums)


def cluster(graph: Graph, labels: Ints, days: Weights, is_fixed: Flags, threshold: float) -> Ints:
    """From each article's first group to its story, both named by one of their articles.

    An edge's weight is half the chance that its articles report one event, as it has two ends.
    Two fixed groups never join.
    """
    graph = graph.between(labels)
    for level in (*(each for each in _LEVELS if each > threshold), threshold):
        for _ in range(_MOST_ROUNDS):
            sizes = np.bincount(labels, minlength=len(labels))
            links = _links(graph, sizes, *_dates(labels, days))
            is_open = (links >= level) & ~(is_fixed[graph.ones] & is_fixed[graph.others])
            if not is_open.any():
                break
            targets = _moves(
                Graph(graph.ones, graph.others, links).where(is_open),
                sizes + is_fixed * len(labels),
            )
            labels, graph = targets[labels], graph.between(targets)
    return labels


def _links(graph: Graph, sizes: Ints, dated: Ints, days: Weights) -> Weights:
    one, other = sizes[graph.ones], sizes[graph.others]
    pairs = np.minimum(one * other, _PAIRS_AN_ARTICLE * np.minimum(one, other) ** _GROWTH)
    is_far = np.abs(days[graph.ones] - days[graph.others]) > _FAR_APART
    is_lone = np.minimum(dated[graph.ones], dated[graph.others]) == 1  # its date may be wrong
    return (graph.weights / pairs * (is_lone | ~is_far)).astype(np.float32)


def _moves(graph: Graph, standing: Ints) -> Ints:
    """A group joins its best partner, if that has the higher standing and stays where it is."""
    groups = np.arange(len(standing))
    own, other = np.append(graph.ones, graph.others), np.append(graph.others, graph.ones)
    order = np.lexsort((other, -standing[other], -np.tile(graph.weights, 2), own))
    best = order[np.diff(own[order], prepend=-1) > 0]
    partners = groups.copy()
    partners[own[best]] = other[best]
    wants = (standing[partners] > standing) | (standing[partners] == standing) & (partners < groups)
    return np.where(wants & ~wants[partners], partners, groups)


def _dates(labels: Ints, days: Weights) -> tuple[Ints, Weights]:
    """For each group, how many of its articles have a date, and their median."""
    counts = np.bincount(labels[~np.isnan(days)], minlength=len(labels))
    medians = np.full(len(labels), np.nan, np.float32)
    labels, days = labels[~np.isnan(days)], days[~np.isnan(days)]
    middles = (counts.cumsum() - (counts + 1) // 2)[counts > 0]
    medians[counts > 0] = days[np.lexsort((days, labels))][middles]
    return counts, medians

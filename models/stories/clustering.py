"""Average-link clustering in a few rounds of falling thresholds (Monath et al., 2021).

Two groups join only if their articles are alike on average, so one article that mentions both,
or a name that both use, cannot chain them together.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from ..text.terms import Ints
from .collection import Pairs, Scores, distinct_pairs, in_batches, products

_THRESHOLD = 0.08  # the mean cosine that two large, loose groups need
_BY_CHANCE = 0.12  # what two lone articles need besides; it falls with the number of pairs
_ALOOFNESS = 0.2  # two tight groups need more: this share of their own mean cosine
_FAR_APART, _FADING_DAYS = 0.5, 7  # a cosine fades only to this share, since dates can be wrong
_UNDATED = 0.65
_LEVELS = [*np.geomspace(0.6, _THRESHOLD, 8), *[_THRESHOLD] * 8]
_CENTROID_TERMS = 160


class _Groups(NamedTuple):
    centroids: csr_array
    sizes: Scores
    days: Scores

    def likeness(self, pairs: Pairs) -> Scores:
        """The mean cosine between two groups' articles, less the evidence that they owe."""
        several = np.flatnonzero(self.sizes > 1).astype(np.int32)
        squares = products(self.centroids, self.centroids, np.array([several, several]))
        cohesion = np.zeros_like(self.sizes)  # the mean cosine within each
        cohesion[several] = np.maximum(self.sizes[several] * squares - 1, 0) / (
            self.sizes[several] - 1
        )

        found = products(self.centroids, self.centroids, pairs)
        for own, some in in_batches(pairs):
            found[own] *= _closeness(self.days[some])
            found[own] -= _BY_CHANCE / np.sqrt(
                self.sizes[some].prod(axis=0)
            ) + _ALOOFNESS * cohesion[some].min(axis=0)
        return found


def cluster(vectors: csr_array, days: Scores, alike: Pairs, originals: Ints) -> Ints:
    """A story's number for each row. Copies follow their original, and add no weight to it."""
    members = np.flatnonzero(originals == np.arange(len(originals)))
    labels, pairs = members.copy(), distinct_pairs(originals.astype(np.int32)[alike])
    groups = _Groups(vectors, np.ones(len(days), np.float32), days)
    del vectors, alike  # the centroids and their pairs take their place in memory
    for level in _LEVELS:
        likeness = groups.likeness(pairs)
        joins = _best_partners(pairs[:, likeness >= level], likeness[likeness >= level])
        pairs = pairs.compress(likeness > 0, axis=1)
        if not joins.size and level == _THRESHOLD:
            break
        merged = components(joins, len(groups.sizes)).astype(np.int32)
        labels, pairs = merged[labels], distinct_pairs(merged[pairs])
        sizes = np.bincount(merged, groups.sizes).astype(np.float32)
        is_open = np.zeros(len(sizes), bool)  # a group with no pair left needs no centroid
        is_open[pairs] = True
        groups = _Groups(
            centroids_of(merged, groups.centroids, groups.sizes * is_open[merged]),
            sizes,
            _median_by(labels, days[members], len(sizes)),
        )
    return np.unique(labels, return_inverse=True)[1][np.searchsorted(members, originals)]


def components(pairs: Pairs, count: int) -> Ints:
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def centroids_of(
    labels: NDArray[np.integer], vectors: csr_array, weights: NDArray[np.floating]
) -> csr_array:
    """The weighted mean of each label's vectors, cut to its weightiest terms."""
    rows = np.flatnonzero(weights).astype(np.int32)
    shares = (weights[rows] / np.bincount(labels, weights)[labels[rows]]).astype(np.float32)
    averaging = csr_array(
        (shares, (labels[rows].astype(np.int32), rows)), shape=(labels.max() + 1, len(labels))
    )
    means = cast(csr_array, averaging @ vectors)
    for row in np.flatnonzero(np.diff(means.indptr) > _CENTROID_TERMS):
        values = means.data[means.indptr[row] : means.indptr[row + 1]]
        values[values < np.partition(values, -_CENTROID_TERMS)[-_CENTROID_TERMS]] = 0
    means.eliminate_zeros()
    means.sort_indices()
    return means


def firsts(labels: NDArray[np.integer], *preferences: NDArray[np.generic]) -> Ints:
    """For each label in ascending order, its row that is least by the preferences, in turn."""
    order = np.lexsort((*preferences[::-1], labels))
    return order[np.diff(labels[order], prepend=-1) > 0]


def _best_partners(pairs: Pairs, likeness: Scores) -> Pairs:
    both_ways = np.hstack([pairs, pairs[::-1]])
    return both_ways[:, firsts(both_ways[0], -np.tile(likeness, 2))]


def _closeness(days: Scores) -> Scores:
    fading = np.exp(-np.abs(days[0] - days[1]) / _FADING_DAYS)
    return np.nan_to_num(_FAR_APART + (1 - _FAR_APART) * fading, nan=_UNDATED)


def _median_by(labels: NDArray[np.integer], values: Scores, count: int) -> Scores:
    labels, values = labels[~np.isnan(values)], values[~np.isnan(values)]
    sizes = np.bincount(labels, minlength=count)
    middles = (sizes.cumsum() - (sizes + 1) // 2)[sizes > 0]
    medians = np.full(count, np.nan, np.float32)
    medians[sizes > 0] = values[np.lexsort((values, labels))][middles]
    return medians

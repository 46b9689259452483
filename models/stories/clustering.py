"""Average-link clustering in a few rounds of falling thresholds (Monath et al., 2021).

Two groups join only if their articles are alike on average, so one article that mentions both,
or a name that both use, cannot chain them together.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from ..text.terms import Ints
from .collection import Collection, Pairs, Scores, distinct_pairs, products

_THRESHOLD = 0.08  # the mean cosine that two large, loose groups need
_BY_CHANCE = 0.12  # what two lone articles need besides; it falls with the number of pairs
_ALOOFNESS = 0.2  # two tight groups need more: this share of their own mean cosine
_FAR_APART, _FADING_DAYS = 0.5, 7  # a cosine fades only to this share, since dates can be wrong
_UNDATED = 0.65
_LEVELS = [*np.geomspace(0.6, _THRESHOLD, 8), *[_THRESHOLD] * 8]
_CENTROID_TERMS = 160


def cluster(collection: Collection, alike: Pairs, originals: Ints) -> Ints:
    """A story's number for each row. Copies follow their original, and add no weight to it."""
    members = np.flatnonzero(originals == np.arange(len(originals)))
    labels = members.copy()
    centroids, sizes = collection.vectors, np.ones(len(collection))
    pairs = distinct_pairs(originals[alike])
    for level in _LEVELS:
        days = _median_by(labels, collection.days[members], len(sizes))
        likeness = products(centroids, centroids, pairs) * _closeness(days[pairs])
        likeness -= _BY_CHANCE / np.sqrt(sizes[pairs].prod(axis=0))
        likeness -= _ALOOFNESS * _cohesion(centroids, sizes)[pairs].min(axis=0)
        joins = _best_partners(pairs[:, likeness >= level], likeness[likeness >= level])
        if not joins.size and level == _THRESHOLD:
            break
        merged = components(joins, len(sizes))
        labels, pairs = merged[labels], distinct_pairs(merged[pairs[:, likeness > 0]])
        # A group with no pair left is finished, and needs no centroid.
        is_open = np.bincount(pairs.ravel(), minlength=merged.max() + 1) > 0
        centroids = centroids_of(merged, centroids, sizes * is_open[merged])
        sizes = np.bincount(merged, sizes).astype(float)
    return np.unique(labels, return_inverse=True)[1][np.searchsorted(members, originals)]


def components(pairs: Pairs, count: int) -> Ints:
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def centroids_of(labels: Ints, vectors: csr_array, weights: NDArray[np.floating]) -> csr_array:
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


def _cohesion(centroids: csr_array, sizes: NDArray[np.floating]) -> NDArray[np.floating]:
    """The mean cosine between two articles of each group, and 0 for a lone article."""
    squares = np.add.reduceat(np.append(centroids.data**2, 0), centroids.indptr[:-1])
    return np.maximum(sizes * squares - 1, 0) / np.maximum(sizes - 1, 1) * (sizes > 1)


def _closeness(days: Scores) -> Scores:
    fading = np.exp(-np.abs(days[0] - days[1]) / _FADING_DAYS)
    return np.nan_to_num(_FAR_APART + (1 - _FAR_APART) * fading, nan=_UNDATED)


def _median_by(labels: Ints, values: Scores, count: int) -> Scores:
    labels, values = labels[~np.isnan(values)], values[~np.isnan(values)]
    sizes = np.bincount(labels, minlength=count)
    middles = (sizes.cumsum() - (sizes + 1) // 2)[sizes > 0]
    medians = np.full(count, np.nan, np.float32)
    medians[sizes > 0] = values[np.lexsort((values, labels))][middles]
    return medians

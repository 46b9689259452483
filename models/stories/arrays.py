"""Steps that grouping takes on whole arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints

Flags = NDArray[np.bool_]


def firsts(labels: NDArray[np.integer], *preferences: NDArray[np.generic]) -> Ints:
    """For each label in ascending order, its row that is least by the preferences, in turn."""
    order = np.lexsort((*preferences[::-1], labels))
    return order[_starts(labels[order])]


def distinct(values: NDArray[np.integer]) -> Ints:
    """The first row of each value, in the order of the values."""
    return np.unique(values, return_index=True)[1]


def ranks_within(*columns: NDArray[np.generic]) -> Ints:
    """Each row's place among the rows just before it that have the same values."""
    rows = np.arange(len(columns[0]))
    is_start = np.logical_or.reduce([_starts(column) for column in columns])
    return rows - np.maximum.accumulate(rows * is_start)


def rows_by_key(keys: NDArray[np.integer]) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(_starts(keys[order]))
    return zip(keys[order[starts]].tolist(), np.split(order, starts)[1:], strict=True)


def components(pairs: NDArray[np.integer], count: int) -> Ints:
    from scipy.sparse import coo_array, csgraph  # slow to import

    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1].astype(np.int64)


def _starts(values: NDArray[np.generic]) -> Flags:
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    return is_start

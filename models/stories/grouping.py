"""From matches to each article's story, original and standing within the story."""

import hashlib
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..text.terms import Ints
from .clustering import centroids_of, cluster, components, firsts
from .collection import Collection, Scores, products
from .matching import Matches, find_matches
from .signature import SIGNATURE

Ids = NDArray[np.uint64]


class Grouping(NamedTuple):
    """One entry a signature, in the order in which they were read."""

    stories: Ids
    originals: Ints  # the article's own place, unless it is a copy
    ranks: Ints  # from 0, for the article closest to its story as a whole; copies come last


def group_signatures(signatures: Sequence[bytes], *, as_one: bool = False) -> Grouping:
    """All steps at once, for articles that fit in memory. `as_one` takes them all for one story."""
    collection = Collection.read(lambda: [np.frombuffer(b"".join(signatures), SIGNATURE)])
    matches, no_ids = find_matches(collection), np.zeros(len(collection), np.uint64)
    return group(lambda: collection, lambda: matches, no_ids, as_one=as_one)


def group(
    read: Callable[[], Collection],
    read_matches: Callable[[], Matches],
    earlier_ids: Ids,
    *,
    as_one: bool = False,
) -> Grouping:
    """`earlier_ids` holds the story that each signature was in before, or 0.

    The other two are read anew for each use, so that neither stays in memory beside the centroids.
    """
    every = np.arange(len(earlier_ids))
    if not len(every):
        return Grouping(earlier_ids, every, every)
    rows, digests, days, sizes = attrgetter("rows", "digests", "days", "sizes")(read())
    fuller_first, places = -sizes.astype(int), np.argsort(rows)
    families = components(read_matches().copies, len(every))
    originals = firsts(families, days, fuller_first)[families]
    labels = (
        np.zeros_like(every)
        if as_one
        else cluster(read().vectors, days, read_matches().alike, originals)
    )

    is_copy = originals != every
    # Of two articles, each is as close to their mean as the other, and the fuller one leads.
    order = np.lexsort(
        (fuller_first, -_centrality(read().vectors, labels, is_copy).round(3), is_copy, labels)
    )
    ranks = np.argsort(order) - np.searchsorted(labels[order], labels)
    ids = _story_ids(labels, digests[firsts(labels, days)], earlier_ids[places])
    return Grouping(ids[labels][rows], places[originals][rows], ranks[rows])


def _centrality(vectors: csr_array, labels: Ints, is_copy: NDArray[np.bool_]) -> Scores:
    is_weighed = ~is_copy & (np.bincount(labels, ~is_copy)[labels] > 1)
    centroids = centroids_of(labels, vectors, is_weighed.astype(float))
    return products(vectors, centroids, np.array([np.arange(len(labels)), labels], np.int32))


def _story_ids(labels: Ints, founders: Ids, earlier: Ids) -> Ids:
    """An earlier id goes to the story with most of its articles. A new one comes from the first."""
    known, earlier_labels = np.unique(earlier, return_inverse=True)
    codes, overlaps = np.unique(
        (labels * len(known) + earlier_labels)[earlier > 0], return_counts=True
    )
    heirs, legacies = np.divmod(codes, len(known))
    claims = firsts(legacies, -overlaps)
    claims = claims[firsts(heirs[claims], -overlaps[claims])]

    ids, is_new = founders.copy(), np.ones(len(founders), bool)
    ids[heirs[claims]], is_new[heirs[claims]] = known[legacies[claims]], False
    is_repeat = np.ones(len(ids), bool)
    is_repeat[np.unique(founders, return_index=True)[1]] = False
    doubtful = np.flatnonzero(is_new & (is_repeat | np.isin(founders, known)))
    taken = {*known.tolist(), *ids.tolist()} if len(doubtful) else set()
    for story in doubtful.tolist():  # as when an article leaves the story that it founded
        while int(ids[story]) in taken:
            ids[story] = int.from_bytes(
                hashlib.sha256(f"{ids[story]} {story}".encode()).digest()[:8]
            )
        taken.add(int(ids[story]))
    return ids

"""Finds the pairs of articles that are alike, and those that are copies, without trying all pairs.

Articles that share a key form a block. Within it each is compared with only its next few
neighbours (Hernández and Stolfo, 1995), so a name in every article costs no more than a rare one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .collection import KEY_TERMS, Collection, Pairs, Scores, distinct_pairs, products
from .signature import EMPTY_BIN, OPENING_TERMS

_NEIGHBOURS = 4
_ALIKE = 0.15  # the cosine from which a pair gets its two groups compared
_ARTICLES_AT_ONCE = 5_000
_CONTAINED = 0.72  # the share of the shorter text's pairs of terms that a copy has
_COPY_COSINE = 0.3
_SHORT, _SHORT_COPY_COSINE = 40, 0.7  # terms; such a text may be a notice that many pages share
_SHORTEST_CUT = 0.15  # of the longer text


class Matches(NamedTuple):
    alike: Pairs
    copies: Pairs


def find_matches(collection: Collection, share: int = 0, shares: int = 1) -> Matches:
    """One share of the work. Together the shares give the same pairs, however many they are."""
    alike, copies = [np.zeros((2, 0), np.int32)], [np.zeros((2, 0), np.int32)]
    for pairs in _candidates(collection, share, shares):
        cosines = products(collection.vectors, collection.vectors, pairs)
        alike.append(pairs[:, cosines >= _ALIKE])
        is_close = cosines >= _COPY_COSINE
        copies.append(
            pairs[:, is_close][:, _are_copies(collection, pairs[:, is_close], cosines[is_close])]
        )
    return Matches(np.hstack(alike), np.hstack(copies))


def _candidates(collection: Collection, share: int, shares: int) -> Iterator[Pairs]:
    keys, width = collection.keys.ravel(), collection.keys.shape[1]
    # A block is in the order of its articles' best other term, which puts a story's side by side.
    blocks = collection.keys.astype(np.uint64) << 32
    blocks[:, 1:] |= collection.keys[:, :1]
    blocks[:, 0] |= collection.keys[:, 1]
    blocks[:, KEY_TERMS:] = blocks[:, KEY_TERMS:] >> 32 << 32 | np.roll(
        collection.keys[:, KEY_TERMS:], 1, axis=1
    )
    order = np.argsort(blocks.ravel(), kind="stable").astype(np.int32)
    del blocks
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=np.int32)

    step = _ARTICLES_AT_ONCE * width
    for start in range(share * step, len(keys), shares * step):
        own = np.arange(start, min(start + step, len(keys)))
        own = np.repeat(own[keys[own] > 0], _NEIGHBOURS)
        ahead = places[own] + np.resize(np.arange(1, _NEIGHBOURS + 1), len(own))
        other = order[np.minimum(ahead, len(order) - 1)]
        yield distinct_pairs(np.array([own, other])[:, keys[own] == keys[other]] // width)


def _are_copies(collection: Collection, pairs: Pairs, cosines: Scores) -> NDArray[np.bool_]:
    sizes = collection.sizes[pairs]
    shorter, longer = collection.sketches[np.where(sizes[0] <= sizes[1], pairs, pairs[::-1])]
    # Where a bin's least hash of both texts is the shorter one's, the longer has it or lacks it.
    shared = ((shorter == longer) & (shorter != EMPTY_BIN)).sum(axis=1)
    lacking = (shorter < longer).sum(axis=1)
    # Two articles may differ in their news and end in the same long list.
    opens_alike = np.equal(*collection.openings[pairs]).any(axis=1)
    return (
        (shared >= _CONTAINED * np.maximum(shared + lacking, 1))
        & (opens_alike | (sizes.min(axis=0) < OPENING_TERMS))
        & (sizes.min(axis=0) >= _SHORTEST_CUT * sizes.max(axis=0))
        & ((sizes.max(axis=0) >= _SHORT) | (cosines >= _SHORT_COPY_COSINE))
    )

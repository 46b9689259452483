"""A night's signatures as arrays, in an order that depends only on the articles themselves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..text.terms import Ints
from .signature import BINS, OPENINGS, TERM_SPACE, TERMS, Signatures

KEY_TERMS, _KEY_OPENINGS = 10, 3
_KEPT_TERMS = 40
_UNSEEN_ARTICLES = 100  # so that in a small feed a term is not common for being in one story
_PAIRS_AT_ONCE = 20_000

Pairs = NDArray[np.int32]  # (2, pairs)
Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Collection:
    """Row `rows[k]` is the k-th signature that was read."""

    rows: Ints
    digests: NDArray[np.uint64]
    days: Scores
    sizes: NDArray[np.uint32]
    vectors: csr_array  # TF-IDF, of length one
    keys: NDArray[np.uint32]  # the weightiest terms, best first, and the openings; 0 for none
    sketches: NDArray[np.uint16]
    openings: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def read(
        cls, batches: Callable[[], Iterable[Signatures]], *, to_compare: bool = True
    ) -> "Collection":
        """In two passes, so that the signatures are never all in memory."""
        spread, heads = (
            np.zeros(TERM_SPACE, np.int32),
            [np.zeros(0, [("digest", "u8"), ("day", "f4"), ("size", "u4")])],
        )
        for batch in batches():
            np.add.at(spread, batch["terms"][batch["weights"] > 0], np.int32(1))
            heads.append(batch[["digest", "day", "size"]].astype(heads[0].dtype))
        head = np.concatenate(heads)
        order, count = np.argsort(head["digest"], kind="stable"), len(head)
        rows = np.argsort(order)

        terms, weights = (np.zeros((count, _KEPT_TERMS), kind) for kind in (np.int32, np.float32))
        keys = np.zeros((count * to_compare, KEY_TERMS + _KEY_OPENINGS), np.uint32)
        sketches = np.zeros((count * to_compare, BINS), np.uint16)
        openings = np.zeros((count * to_compare, OPENINGS), np.uint32)
        done = 0
        for batch in batches():
            own = rows[done : (done := done + len(batch))]
            best_terms, best_weights = _weightiest(batch, spread, count)
            ascending = best_terms.argsort(axis=1)
            terms[own] = np.take_along_axis(best_terms, ascending, axis=1)
            weights[own] = np.take_along_axis(best_weights, ascending, axis=1)
            if to_compare:
                keys[own] = np.hstack(
                    [
                        (best_terms * (best_weights > 0))[:, :KEY_TERMS],
                        batch["openings"][:, :_KEY_OPENINGS],
                    ]
                )
                sketches[own], openings[own] = batch["sketch"], batch["openings"]
        starts = np.arange(0, terms.size + 1, _KEPT_TERMS, dtype=np.int32)
        vectors = csr_array(
            (weights.ravel(), terms.ravel(), starts), shape=(count, TERM_SPACE + TERMS)
        )
        vectors.sum_duplicates()  # of terms with one hash; any would send SciPy down a slow path
        return cls(
            rows,
            head["digest"][order],
            head["day"][order],
            head["size"][order],
            vectors,
            keys,
            sketches,
            openings,
        )


def products(left: csr_array, right: csr_array, pairs: Pairs) -> Scores:
    """For each pair, the product of its row of `left` and its row of `right`."""
    found = np.zeros(pairs.shape[1], np.float32)
    for own, (ones, others) in in_batches(pairs):
        found[own] = left[ones].multiply(right[others]).sum(axis=1)
    return found


def in_batches(pairs: Pairs) -> Iterator[tuple[slice, Pairs]]:
    for start in range(0, pairs.shape[1], _PAIRS_AT_ONCE):
        yield (own := slice(start, start + _PAIRS_AT_ONCE)), pairs[:, own]


def distinct_pairs(pairs: NDArray[np.integer]) -> Pairs:
    """Each pair of two different rows once, the lower row first."""
    codes = pairs.min(axis=0).astype("<i8")
    codes <<= 32
    codes |= pairs.max(axis=0)
    codes.sort()
    higher, lower = codes.view("<i4").reshape(-1, 2).T  # each code's halves, without a copy
    is_kept = higher != lower
    is_kept[1:] &= codes[1:] != codes[:-1]
    return np.array([lower[is_kept], higher[is_kept]])


def _weightiest(batch: Signatures, spread: NDArray[np.int32], count: int) -> tuple[Ints, Scores]:
    weights = batch["weights"] * np.log(
        (count + _UNSEEN_ARTICLES) / np.maximum(spread[batch["terms"]], 1)
    )
    terms = np.where(weights > 0, batch["terms"], TERM_SPACE + np.arange(TERMS))  # no column twice
    best = np.argsort(-weights, axis=1, kind="stable")[:, :_KEPT_TERMS]
    weights = np.take_along_axis(weights, best, axis=1)
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
    return np.take_along_axis(terms, best, axis=1), weights.astype(np.float32)

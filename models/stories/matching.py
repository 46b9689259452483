"""Scores the pairs within one partition's blocks, and keeps each article's best ones as edges."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints
from .arrays import distinct, ranks_within
from .blocking import candidate_pairs
from .copies import COPY, TEMPLATE, UNRELATED, VERSION, relations
from .network import Network
from .pairs import pair_features
from .profiles import Profiles

MOST_EDGES = {UNRELATED: 12, VERSION: 2, COPY: 2}  # of one article
LEAST_SCORE = -5  # log odds
_EDGES_AT_ONCE = 500_000

EDGE = np.dtype(
    [
        ("own", "<u8"),  # the two articles' digests
        ("other", "<u8"),
        ("score", "<f2"),  # the log odds that they report one event
        ("cosine", "<f2"),
        ("relation", "u1"),
        ("text", "<u2"),  # of the other article; most of its copies have the same
    ]
)
Edges = NDArray[np.void]


def match(profiles: Profiles, network: Network, partition: int = 0, partitions: int = 1) -> Edges:
    """The `best_edges` of all partitions' edges are the same, however many partitions there are."""
    kept, found = np.zeros(0, EDGE), []
    rows = distinct(profiles["digest"])
    for pairs in candidate_pairs(profiles, rows, partition, partitions):
        found.append(best_edges(np.concatenate([*_edges(profiles, pairs, network)])))
        if sum(map(len, found)) > max(len(kept), _EDGES_AT_ONCE):
            kept, found = best_edges(np.concatenate([kept, *found])), []
    return best_edges(np.concatenate([kept, *found]))


def best_edges(edges: Edges) -> Edges:
    """By article, and the best first. Of many copies of one neighbour, one stands for all."""
    is_copy = edges["relation"] == COPY
    # Copies all point to the lowest digests, which keeps a large family in one piece.
    scores = np.where(is_copy, 0, -edges["score"].astype(np.float32))
    order = np.lexsort((edges["other"], scores, -edges["relation"].astype(np.int8), edges["own"]))
    edges = edges[order]
    is_new = edges["relation"] == COPY
    is_new[1:] &= edges[["own", "other"]][1:] != edges[["own", "other"]][:-1]
    kinds = np.cumsum(ranks_within(edges["own"], edges["relation"]) == 0)
    texts = np.flatnonzero(edges["relation"] != COPY)
    is_new[texts[distinct(kinds[texts] << 16 | edges["text"][texts])]] = True
    edges, kinds = edges[is_new], kinds[is_new]
    most = np.array([MOST_EDGES.get(relation, 0) for relation in range(COPY + 1)])
    return edges[ranks_within(kinds) < most[edges["relation"]]]


def _edges(profiles: Profiles, pairs: Ints, network: Network) -> Iterator[Edges]:
    ones, others = profiles[pairs[0]], profiles[pairs[1]]
    features = pair_features(ones, others)
    scores, cosines = network.log_odds(features), features.column("terms")
    found = relations(ones, others, cosines)
    is_kept = (found > TEMPLATE) | (found == UNRELATED) & (scores > LEAST_SCORE)
    for own, other in ((ones, others), (others, ones)):
        text = other["openings"][:, 0] ^ other["openings"][:, 1] * np.uint16(3)
        columns = (own["digest"], other["digest"], scores, cosines, found, text)
        yield np.rec.fromarrays([column[is_kept] for column in columns], EDGE)

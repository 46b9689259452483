"""Weighs an article's edges against each other, and packs the best into a node of fixed size.

A cosine that is high in a sparse feed is common in a dense one. So a second model judges each edge
by how crowded the article's neighbourhood is.
"""

import numpy as np
from numpy.typing import NDArray

from ..extractive.heads import Features, Head, sigmoid
from .arrays import ranks_within
from .copies import COPY, UNRELATED
from .matching import Edges, best_edges

NEIGHBOURS = 10
CERTAIN, IS_VERSION, IS_COPY = 253, 254, 255  # weights; those below are probabilities
_LEAST_WEIGHT = 0.03 * CERTAIN

ARTICLE = np.dtype(
    [
        ("digest", "<u8"),
        ("key", "<u8"),  # names the article's row, in every run
        ("batch", "<u4"),  # with `row`, where its assignment must go
        ("row", "<u4"),
        ("story", "<u8"),  # the id that it brings from an earlier night, else 0
        ("day", "<f4"),
        ("size", "<u2"),
        ("has_time", "?"),
        ("is_agencys_own", "?"),
    ]
)
NODE = np.dtype([*ARTICLE.descr, ("others", "<u8", NEIGHBOURS), ("weights", "u1", NEIGHBOURS)])
Articles = Nodes = NDArray[np.void]


def nodes_of(articles: Articles, edges: Edges, head: Head) -> Nodes:
    """`edges` are all that the partitions found for these articles."""
    edges = best_edges(edges)
    weights = np.where(edges["relation"] == COPY, IS_COPY, IS_VERSION)
    is_scored = edges["relation"] == UNRELATED
    weights[is_scored] = (CERTAIN * head(crowding_features(edges[is_scored]))).round()

    order = np.lexsort((-weights, edges["own"]))
    edges, weights = edges[order], weights[order]
    places = ranks_within(edges["own"])
    is_kept = (places < NEIGHBOURS) & (weights > _LEAST_WEIGHT)
    edges, weights, places = edges[is_kept], weights[is_kept], places[is_kept]

    nodes = np.zeros(len(articles), NODE)
    nodes[list(ARTICLE.names or ())] = articles[np.argsort(articles["digest"])]
    rows = np.searchsorted(nodes["digest"], edges["own"])
    nodes["others"][rows, places], nodes["weights"][rows, places] = edges["other"], weights
    return nodes


def crowding_features(edges: Edges) -> Features:
    """The edges are by article, and the best first."""
    is_best = ranks_within(edges["own"]) == 0
    own = np.cumsum(is_best) - 1
    scores, cosines = edges["score"].astype(float), edges["cosine"].astype(float)
    chances = sigmoid(scores)
    # How alike the article is to those neighbours that probably report something else.
    crowding = (np.bincount(own, cosines * (1 - chances)) / (np.bincount(own, 1 - chances) + 0.3))[
        own
    ]
    closest = np.maximum.reduceat(cosines, np.flatnonzero(is_best))[own]
    return Features.of(
        {
            "score": scores,
            "cosine_root": np.sqrt(cosines),
            "behind_best": np.minimum(scores[is_best][own], 5) - np.minimum(scores, 5),
            "share_of_closest": cosines / (closest + 1e-6),
            "crowding": crowding,
            "doubts": np.log1p(np.bincount(own, chances * (1 - chances)))[own],
            "other_matches": np.log1p(np.maximum(np.bincount(own, chances)[own] - chances, 0)),
        }
    )

"""What the graph methods share: a bounded set of sentences, and PageRank over them."""

from collections.abc import Callable

import numpy as np

from ..text.terms import Floats, Ints, TermMatrix

MOST_CANDIDATES = 400
_DAMPING = 0.85


def candidates(terms: TermMatrix) -> Ints:
    """All rows, or of a huge text those closest to its whole, so that time stays linear."""
    if terms.height <= MOST_CANDIDATES:
        return np.arange(terms.height)
    closeness = terms.dot(terms.tfidf, terms.per_term(terms.tfidf))
    return np.sort(np.argsort(-closeness, kind="stable")[:MOST_CANDIDATES])


def centrality(terms: TermMatrix, edges_between: Callable[[Ints], Floats]) -> Floats:
    """Each sentence's PageRank, with a mean of 1 among the candidates, and 0 for the rest."""
    rows = candidates(terms)
    edges = edges_between(rows)
    np.fill_diagonal(edges, 0)
    steps = edges / np.maximum(edges.sum(axis=0), 1e-12)
    ranks = np.linalg.solve(np.eye(len(rows)) - _DAMPING * steps, np.ones(len(rows)))
    scores = np.zeros(terms.height)
    scores[rows] = ranks / ranks.mean()
    return scores

"""ConceptRank: LexRank over concepts instead of words, with a fuzzy grade of similarity."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..runtime.cache import digest
from ..text.document import Document
from ..text.terms import Floats, Ints
from .concepts import given_concepts, induced_concepts, read_concepts
from .graph import centrality
from .method import Method


@dataclass(frozen=True)
class ConceptRank(Method):
    concepts: str = ""  # a JSON file; without one, concepts are induced from each article
    threshold: float = 0.1  # the least grade that makes an edge

    def __post_init__(self) -> None:
        if self.concepts:
            read_concepts(self.concepts)

    def score(self, document: Document, wanted: int) -> Floats:
        matrix, weights = (
            given_concepts(document, self.concepts) if self.concepts else induced_concepts(document)
        )
        sizes = matrix.per_sentence(weights > 0)

        def edges(rows: Ints) -> Floats:
            return (
                grades(matrix.dense(weights, rows), sizes[rows]).round(9) > self.threshold
            ).astype(float)

        return centrality(matrix, edges)

    def fingerprint(self) -> str:
        return f"{self} {digest(Path(self.concepts))}" if self.concepts else repr(self)


def grades(weights: Floats, sizes: Floats) -> Floats:
    """For each pair of sentences, their shared concepts' equality over all their concepts."""
    present = (weights > 0).astype(float)
    equality = np.zeros((len(weights), len(weights)))
    for weight in np.unique(weights[weights > 0]):
        alike = (_ratio(weight, weights) + _ratio(1 - weight, 1 - weights)) / 2
        equality += (weights == weight) @ (alike * present).T
    return equality / np.maximum(sizes[:, None] + sizes - present @ present.T, 1)


def _ratio(one: float, others: Floats) -> Floats:
    """The smaller over the larger, where 0/0 is 1."""
    larger = np.maximum(one, others)
    return np.divide(np.minimum(one, others), larger, out=np.ones_like(others), where=larger > 0)

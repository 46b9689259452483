"""LexRank (Erkan and Radev, 2004): PageRank over the cosines of TF-IDF vectors."""

from dataclasses import dataclass

from ..text.document import Document
from ..text.terms import Floats, Ints
from .graph import centrality
from .method import Method


@dataclass(frozen=True)
class LexRank(Method):
    threshold: float = 0.1  # the least cosine that makes an edge
    continuous: bool = False  # weighs every edge by its cosine instead

    def score(self, document: Document, wanted: int) -> Floats:
        terms = document.terms

        def edges(rows: Ints) -> Floats:
            vectors = terms.dense(terms.tfidf, rows)
            cosines = vectors @ vectors.T
            return cosines if self.continuous else (cosines.round(9) > self.threshold).astype(float)

        return centrality(terms, edges)

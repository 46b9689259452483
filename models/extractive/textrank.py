"""TextRank (Mihalcea and Tarau, 2004): PageRank over shared words, scaled by sentence length."""

from dataclasses import dataclass

import numpy as np

from ..text.document import Document
from ..text.terms import Floats, Ints
from .graph import centrality
from .method import Method


@dataclass(frozen=True)
class TextRank(Method):
    def score(self, document: Document, wanted: int) -> Floats:
        terms = document.terms

        def edges(rows: Ints) -> Floats:
            present = terms.dense(terms.counts > 0, rows)
            lengths = np.log(
                np.maximum(terms.lengths[rows], 2)
            )  # the logarithm of 1 would divide by 0
            return present @ present.T / (lengths[:, None] + lengths)

        return centrality(terms, edges)

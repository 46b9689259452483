"""Sentences whose words the article uses most (after Luhn, 1958)."""

from dataclasses import dataclass

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from .method import Method


@dataclass(frozen=True)
class Frequency(Method):
    """The mean count, over the article, of a sentence's non-stop words."""

    max_terms: int = 25  # longer sentences explain rather than conclude, and score 0

    def score(self, document: Document, wanted: int) -> Floats:
        terms = document.unstemmed_terms
        totals = terms.per_term(terms.counts)
        means = terms.per_sentence(terms.counts * totals[terms.columns]) / np.maximum(
            terms.lengths, 1
        )
        return np.where(terms.lengths <= self.max_terms, means, 0.0)

"""The summary whose sum lies closest to the article's centroid (Gholipour Ghalandari, 2017).

A sentence that repeats an earlier choice turns the sum no closer, so it is passed over.
"""

from dataclasses import dataclass

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from .method import MOST_GREEDY_STEPS, Method


@dataclass(frozen=True)
class Centroid(Method):
    def score(self, document: Document, wanted: int) -> Floats:
        terms = document.terms
        values = terms.unit(terms.counts)
        centroid = terms.per_term(values)
        alignment = terms.dot(values, centroid / max(np.linalg.norm(centroid), 1e-12))

        summary, chosen, cosines = np.zeros_like(centroid), [], alignment
        for _ in range(min(wanted, MOST_GREEDY_STEPS)):
            squared_lengths = summary @ summary + 2 * terms.dot(values, summary) + 1
            cosines = (alignment[chosen].sum() + alignment) / np.sqrt(squared_lengths)
            cosines[chosen] = -1
            chosen.append(int(cosines.round(9).argmax()))
            summary += terms.vector(values, chosen[-1])
        cosines[chosen] = 1 + 1 / np.arange(1, len(chosen) + 1)  # above any cosine, in their order
        return cosines

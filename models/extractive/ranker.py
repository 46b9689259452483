"""Finds the main event from position, the title and centrality."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from .method import Method
from .selection import ranking


class MainEvent(NamedTuple):
    scores: Floats
    places: list[int]
    confidence: float | None


@dataclass(frozen=True)
class Ranker(Method):
    def score(self, document: Document, wanted: int) -> Floats:
        terms = document.terms
        size = np.maximum(terms.lengths, 1)
        in_title = terms.per_sentence(terms.mask(document.title_terms)) / max(
            len(document.title_terms), 1
        )
        centrality = terms.per_sentence(np.log(terms.spread)[terms.columns]) / size
        is_whole = np.array(
            [sentence.clean[-1] in ".!\"”'’" for sentence in document.sentences]
        ) & (size > 3)
        dateline = np.array([sentence.has_dateline for sentence in document.sentences])
        return (
            1 / np.arange(1, len(document) + 1) + in_title + 0.2 * centrality + is_whole + dateline
        )

    def main_event(self, document: Document) -> MainEvent:
        scores = self.score(document, 1)
        return MainEvent(scores, ranking(scores)[:1], None)

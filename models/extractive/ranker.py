"""The default method: logistic models on cheap features, for the main event and the summary."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..runtime.cache import digest
from ..runtime.stores import local_folder
from ..text.document import Document
from ..text.terms import Floats
from .features import section_features, sentence_features
from .method import MOST_GREEDY_STEPS, Method, Pool
from .ranker_weights import FILE, SHIPPED, RankerWeights
from .selection import ranking

_ALSO_MAIN = 0.5  # the probability from which a further sentence belongs to the main event
_STANDS_ALONE = 0.5  # the probability below which an opening sentence does not stand alone
_MOST_MAIN = 3
_TO_THE_READER = re.compile(r"""[^"“]*\byour?\b|.*\?$""", re.IGNORECASE)


class MainEvent(NamedTuple):
    scores: Floats
    places: list[int]
    confidence: float | None


@dataclass(frozen=True)
class Ranker(Method):
    model: str = ""  # a folder that `train ranker` saved

    compares_sections = True

    def __post_init__(self) -> None:
        _ = self.weights

    @cached_property
    def weights(self) -> RankerWeights:
        return RankerWeights.read(self._folder)

    @cached_property
    def _folder(self) -> Path:
        return local_folder(self.model) if self.model else SHIPPED

    def score(self, document: Document, wanted: int) -> Floats:
        return without_repetition(self.worth(document), document, wanted)

    def worth(self, document: Document) -> Floats:
        if document.sections:
            return self.weights.section(document.derived(section_features))
        return self.weights.summary(_features(document))

    def score_story(self, pool: Pool, wanted: int) -> Floats:
        """Greedily covers the terms that many articles have in their worthiest sentences."""
        terms = pool.document.terms
        by_article = np.zeros((pool.articles.max() + 1, len(terms.vocabulary)))
        np.maximum.at(
            by_article, (pool.articles[terms.rows], terms.columns), pool.worth[terms.rows]
        )
        values, costs = by_article.sum(axis=0) ** 2, np.power(pool.document.word_counts, 0.7)
        scores, is_open = np.zeros(terms.height), np.ones(terms.height, bool)
        for _ in range(min(wanted + 2, MOST_GREEDY_STEPS)):  # some may not fit
            np.divide(terms.per_sentence(values[terms.columns]), costs, out=scores, where=is_open)
            chosen = int(np.where(is_open, scores, -1).argmax())
            is_open[chosen] = False
            values[terms.columns[terms.rows == chosen]] = 0
        return scores

    def main_event(self, document: Document) -> MainEvent:
        scores = self.weights.main_event(_features(document))
        is_covered = document.language in self.weights.languages
        confidence = float(self.weights.confidence(certainty(scores))) if is_covered else None
        return MainEvent(scores, main_places(document, scores), confidence)

    def fingerprint(self) -> str:
        return f"{self} {digest(self._folder / FILE)}"


def main_places(document: Document, scores: Floats) -> list[int]:
    best, *others = ranking(scores)[:_MOST_MAIN]
    places = {best, *(place for place in others if scores[place] > _ALSO_MAIN)}
    is_teaser = scores[0] < _STANDS_ALONE or _speaks_to_reader(document)
    if best == 0 and is_teaser and len(scores) > 1:
        places.add(1)  # a delayed lead: the opening sets the scene, and the news follows
    return sorted(places)


def newsworthiness(document: Document, scores: Floats) -> list[int]:
    """The order in which T5 gets sentences: the news before a teaser, then the title's echo."""
    order = ranking(scores)
    # The model trusts position too much to find the title's news at the end of a long text.
    in_title = document.terms.per_sentence(document.terms.mask(document.title_terms))
    if in_title.any() and (closest := int(in_title.argmax())) != order[0]:
        order.insert(1, order.pop(order.index(closest)))
    if order[0] == 0 and len(order) > 1 and _speaks_to_reader(document):
        order.insert(0, order.pop(order.index(1)))
    return order


def _speaks_to_reader(document: Document) -> bool:
    return document.language == "en" and bool(_TO_THE_READER.match(document.sentences[0].clean))


def certainty(scores: Floats) -> Floats:
    """What the confidence rests on: the best score, and its share of all scores."""
    return np.array([scores.max(), scores.max() / max(scores.sum(), 1e-12)])


def without_repetition(scores: Floats, document: Document, wanted: int) -> Floats:
    """Lowers each score by the sentence's greatest cosine to one that was chosen before it."""
    if document.sections:  # a law's provisions share their words and differ all the same
        return scores
    terms = document.terms
    values, lowered = terms.unit(terms.counts), scores.copy()
    is_open = np.ones(len(scores), bool)
    for _ in range(min(wanted - 1, MOST_GREEDY_STEPS)):
        chosen = int(np.where(is_open, lowered, -1).argmax())
        is_open[chosen] = False
        novelty = np.maximum(1 - terms.dot(values, terms.vector(values, chosen)), 0) ** 1.5
        np.minimum(lowered, scores * novelty, out=lowered, where=is_open)
    return lowered


def _features(document: Document) -> Floats:
    return document.derived(sentence_features)  # both heads read them

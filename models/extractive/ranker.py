"""The default method: logistic models on cheap features, for the main event and the summary."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..runtime.cache import digest
from ..runtime.stores import local_folder
from ..text.document import Document, tidy
from ..text.terms import Floats
from ..text.titles import is_whole_statement, without_site_name
from ..text.words import count_words
from .context import Roles, confidence_features, event_features, title_features
from .features import section_features, sentence_features
from .greedy import without_repetition
from .heads import Features, sigmoid
from .method import MOST_GREEDY_STEPS, Method, Pool
from .ranker_weights import FILE, SHIPPED, RankerWeights, shipped_weights
from .selection import NEVER, ranking

_ALSO_MAIN = 0.5  # the probability from which a further sentence belongs to the main event
_STANDS_ALONE = 0.3  # the probability below which an opening is weak
_MOST_MAIN = 3
_SURELY_FURNITURE, _LIKELY_FURNITURE, _SPARE_SENTENCES = 0.9, 0.6, 3
_DANGLES = 0.4  # the probability above which a sentence needs its neighbour
_SURE_OF_SENTENCE = 0.95  # the confidence from which no title is better
_LONG_SENTENCE = 42  # words; cutting half of a sentence is seldom safe
_SURE_OF_TITLE = 0.8
_WEAK_SENTENCE, _FAIRLY_SURE_OF_TITLE = 0.6, 0.7  # beside a weak sentence, less will do
_UNKNOWN_ROLE = -3.0  # in log odds, for a language whose words the heads do not know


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
        return RankerWeights.read(self._folder) if self.model else shipped_weights()

    @cached_property
    def _folder(self) -> Path:
        return local_folder(self.model) if self.model else SHIPPED

    def score(self, document: Document, wanted: int) -> Floats:
        worth = self.worth(document)
        if document.sections:  # a law's provisions share their words and differ all the same
            return worth
        main = ranking(self.main_event(document).scores)[0]
        return summary_scores(worth, main, self.roles(document), document, wanted)

    def worth(self, document: Document) -> Floats:
        if document.sections:
            return self.weights.section(document.derived(section_features))
        return self.weights.summary(_features(document), _word_sums(document, self.weights)[-1])

    def roles(self, document: Document) -> Roles:
        return document.derived(self._roles)

    def main_event(self, document: Document) -> MainEvent:
        return document.derived(self._main_event)

    def better_title(self, document: Document) -> str | None:
        """The headline, if it states the event and no sentence does so surely and briefly."""
        event = self.main_event(document)
        if event.confidence is None or not document.title:
            return None
        is_long = count_words(document.sentences[int(event.scores.argmax())].clean) > _LONG_SENTENCE
        if event.confidence >= _SURE_OF_SENTENCE and not is_long:
            return None
        title = without_site_name(tidy(document.title))
        if not is_whole_statement(title):
            return None
        bar = _FAIRLY_SURE_OF_TITLE if event.confidence < _WEAK_SENTENCE else _SURE_OF_TITLE
        return title if self.title_states_event(title, document) >= bar else None

    def title_states_event(self, title: str, document: Document) -> float:
        """The probability. It is 0 in a language whose words the head does not know."""
        if document.language not in self.weights.role_languages:
            return 0
        scores, words = self.main_event(document).scores, self.weights.title_words([title])[0]
        features = title_features(title, document, scores, self.roles(document))
        return float(self.weights.title(features, words)[0])

    def score_story(self, pool: Pool, wanted: int) -> Floats:
        """Greedily covers the terms that many articles have in their worthiest sentences."""
        terms = pool.document.terms
        by_article = np.zeros((pool.articles.max() + 1, len(terms.vocabulary)))
        np.maximum.at(
            by_article, (pool.articles[terms.rows], terms.columns), pool.worth[terms.rows]
        )
        values, costs = by_article.sum(axis=0) ** 2, np.power(pool.document.word_counts, 0.7)
        scores, is_open = np.zeros(terms.height), np.ones(terms.height, bool)
        for step in range(min(wanted + 2, MOST_GREEDY_STEPS)):  # some may not fit
            np.divide(terms.per_sentence(values[terms.columns]), costs, out=scores, where=is_open)
            chosen = int(np.where(is_open, scores, -1).argmax()) if step else 0  # the opening
            is_open[chosen] = False
            values[terms.columns[terms.rows == chosen]] = 0
        return scores

    def fingerprint(self) -> str:
        return f"{self} {digest(self._folder / FILE)}"

    def _roles(self, document: Document) -> Roles:
        return roles_of(document, _features(document), self.weights)

    def _main_event(self, document: Document) -> MainEvent:
        features = event_features(_features(document), self.roles(document))
        scores, confidence = self.weights.main_event(features), None
        if document.language in self.weights.languages:
            confidence = float(self.weights.confidence(confidence_features(features, scores))[0])
        return MainEvent(scores, main_places(scores, self.roles(document)), confidence)


def roles_of(document: Document, features: Features, weights: RankerWeights) -> Roles:
    if document.language not in weights.role_languages:
        return Roles(*np.full((len(Roles._fields), len(document)), _UNKNOWN_ROLE))
    sums = _word_sums(document, weights)[:-1]
    heads = (weights.wording, weights.dangling, weights.furniture)
    return Roles(*(head.log_odds(features) + own for head, own in zip(heads, sums, strict=True)))


def main_places(scores: Floats, roles: Roles) -> list[int]:
    best, *others = ranking(scores)[:_MOST_MAIN]
    # A weak opening may only set the scene, so a sentence that is nearly as good joins it.
    bar = scores[0] / 2 if best == 0 and scores[0] < _STANDS_ALONE else _ALSO_MAIN
    others = [place for place in others if scores[place] > bar and roles.furniture[place] < 0]
    return sorted([best, *others])


def newsworthiness(document: Document, scores: Floats) -> list[int]:
    """The order in which T5 gets sentences: the best, the title's closest echo, then the rest."""
    order = ranking(scores)
    # The model trusts position too much to find the title's news at the end of a long text.
    in_title = document.terms.per_sentence(document.terms.mask(document.title_terms))
    if in_title.any() and (closest := int(in_title.argmax())) != order[0]:
        order.insert(1, order.pop(order.index(closest)))
    return order


def summary_scores(
    worth: Floats, main: int, roles: Roles, document: Document, wanted: int
) -> Floats:
    """The main event first, no furniture, and nothing that dangles."""
    # A short text would fill its summary with whatever it has, so there a likelihood is enough.
    bar = _LIKELY_FURNITURE if len(document) <= wanted + _SPARE_SENTENCES else _SURELY_FURNITURE
    is_body = sigmoid(roles.furniture) < bar
    worth = np.where(is_body, worth * 0.999, NEVER)  # so that none ties with the main event
    worth[main] = 1
    return without_repetition(worth, document, wanted, sigmoid(roles.dangling) > _DANGLES)


def _word_sums(document: Document, weights: RankerWeights) -> Floats:
    return document.derived(weights.sentence_words.of_document).T


def _features(document: Document) -> Features:
    return document.derived(sentence_features)  # several heads read them

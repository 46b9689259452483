"""A story's summary, from the best sentences of its articles and with nothing said twice."""

from collections.abc import Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..extractive.extractor import Extractor
from ..extractive.method import Method, Pool
from ..extractive.selection import Length, ranking, select
from ..text.document import Document, Sentence
from ..text.terms import Floats

MOST_ACCOUNTS = 10  # of a larger story, the most typical articles
_CANDIDATES, _MOST_CANDIDATES = 8, 100  # sentences an article: for a short summary, and a long one
_REPEATS = 0.5  # the cosine from which two sentences say the same


class Candidate(NamedTuple):
    place: int
    text: str
    worth: float  # by the ranker, beside the article's best sentence
    is_chosen: bool  # for the article's own summary


class Account(NamedTuple):
    """What one article offers to its story's summary."""

    language: str | None
    words: int  # counted only for a length that is a ratio
    candidates: list[Candidate]

    @classmethod
    def of(cls, document: Document, extractor: Extractor, summary_starts: set[int]) -> "Account":
        """The sentences of the article's own summary start at these offsets."""
        worth, length = extractor.ranker.worth(document), extractor.length
        chosen = {
            place
            for place, sentence in enumerate(document.sentences)
            if sentence.start in summary_starts
        }
        places = sorted({*ranking(worth)[: max(_CANDIDATES, 2 * len(chosen))], *chosen})
        shares = (worth / max(worth.max(), 1e-12)).tolist()
        candidates = [
            Candidate(place, document.sentences[place].clean, shares[place], place in chosen)
            for place in places
        ]
        return cls(document.language, sum(document.word_counts) if length.ratio else 0, candidates)


class Quote(NamedTuple):
    account: int
    text: str


def summarize_story(accounts: Sequence[Account], method: Method, length: Length) -> list[Quote]:
    """The accounts are of different articles, the most typical first. Its language is used."""
    if len(accounts) == 1:
        return [Quote(0, each.text) for each in accounts[0].candidates if each.is_chosen]
    language = accounts[0].language
    offers = sorted(
        (candidate.place, number, candidate)
        for number, account in enumerate(accounts[:MOST_ACCOUNTS])
        if account.language == language
        for candidate in nlargest(_MOST_CANDIDATES, account.candidates, attrgetter("worth"))
    )
    quotes = [Quote(number, candidate.text) for _, number, candidate in offers]
    worth = np.array([candidate.worth for *_, candidate in offers])
    pool = Pool(_document(quotes, language), np.array([quote.account for quote in quotes]), worth)
    if length.ratio:
        length = Length(
            words=max(
                1, round(length.ratio * max(account.words for account in accounts[:MOST_ACCOUNTS]))
            )
        )
    scores = method.score_story(pool, length.expected_sentences(pool.document))
    kept = _without_repeats(pool.document, scores)
    chosen = select(_document([quotes[place] for place in kept], language), scores[kept], length)
    best = ranking(scores[kept])[0]  # it leads, since a detail may stand higher in another article
    return [quotes[kept[place]] for place in sorted(chosen, key=lambda place: place != best)]


def _document(quotes: Sequence[Quote], language: str | None) -> Document:
    return Document(
        "", None, language, [Sentence(0, 0, quote.text, quote.account, False) for quote in quotes]
    )


def _without_repeats(document: Document, scores: Floats) -> list[int]:
    terms = document.terms
    vectors = terms.dense(terms.unit(terms.counts), np.arange(len(document)))
    repeats = vectors @ vectors.T >= _REPEATS - 1e-9
    kept: dict[str, int] = {}
    is_said = np.zeros(len(document), bool)
    for place in ranking(scores):
        if not is_said[place]:
            kept.setdefault(document.sentences[place].clean, place)
            is_said |= repeats[place]
    return sorted(kept.values())

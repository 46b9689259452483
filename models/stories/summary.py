"""A story's summary: the lead's main sentence, then the best of what its articles add to that."""

from collections.abc import Sequence
from datetime import timedelta
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..extractive.method import Method, Pool
from ..extractive.selection import NEVER, Length, ranking, select
from ..text.document import Document, Sentence
from ..text.terms import Floats
from ..text.words import term_tokenizer
from .account import Account, Candidate
from .lead import figures_in, is_later, latest_news

MOST_ACCOUNTS = 10  # of a larger story, the most typical articles
_MOST_CANDIDATES = 100  # sentences an article
_REPEATS = 0.5  # the cosine from which two sentences say the same
# Or the share of a sentence's terms that the summary already has. Another writer has other words.
_MOSTLY_SAID, _MOSTLY_SAID_ELSEWHERE = 0.5, 0.4
# Probabilities. A sentence of another article has none of its neighbours, so the bar is higher.
_DANGLES, _DANGLES_ELSEWHERE, _IS_FURNITURE = 0.15, 0.06, 0.2
_LONGEST = 55  # words
_OTHERS_WEIGHT = 0.4  # one writer's sentences follow each other best
_HALF_WEIGHT_AT = 6  # sentences below the main one, since an article drifts from its event
_NEARBY = 3  # sentences; any further down must share a term with the opening
_STALE_AFTER = timedelta(days=2)
_UNFINISHED = (":", ",", ";", "...", "…")


class Quote(NamedTuple):
    account: int
    text: str


class _Offer(NamedTuple):
    account: int
    candidate: Candidate


def summarize_story(accounts: Sequence[Account], method: Method, length: Length) -> list[Quote]:
    """The accounts are of different articles in one language, the lead first."""
    if len(accounts) == 1:
        return [Quote(0, each.text) for each in accounts[0].candidates if each.is_chosen]
    if length.ratio:
        length = Length(words=max(1, round(length.ratio * max(each.words for each in accounts))))
    latest = latest_news(accounts)
    offers = _offers(accounts, latest)
    sentences = [Sentence(0, 0, each.candidate.text, each.account, False) for each in offers]
    document = Document("", None, accounts[0].language, sentences)
    pool = Pool(
        document,
        np.array([each.account for each in offers]),
        np.array([each.candidate.worth for each in offers]),
    )
    scores = method.score_story(pool, length.expected_sentences(document))
    depths = np.array(
        [each.candidate.place - accounts[each.account].opening.place for each in offers]
    )
    scores = scores * np.where(pool.articles, _OTHERS_WEIGHT, 1) / (1 + depths / _HALF_WEIGHT_AT)
    # The opening and the latest news come first, and a tie goes to the opening.
    scores[[each.candidate in (offers[0].candidate, latest) for each in offers]] = scores.max()
    scores[_repeats(document, scores, offers)] = NEVER
    chosen = [offers[place] for place in select(document, scores, length)]
    chosen[1:] = sorted(chosen[1:], key=lambda each: (each.account > 0, each.candidate.place))
    return [Quote(each.account, each.candidate.text) for each in chosen]


def _offers(accounts: Sequence[Account], latest: Candidate | None) -> list[_Offer]:
    """The opening, then all sentences that can follow it, by their places in their articles."""
    lead, opening = accounts[0], accounts[0].opening
    known = f"{lead.title} {opening.text}"
    figures = figures_in(" ".join(each.text for each in lead.candidates))
    tokenize = term_tokenizer(lead.language)
    topic = set(tokenize(known))

    def can_follow(account: Account, candidate: Candidate) -> bool:
        text, dangling = candidate.text, candidate.dangling or 0
        depth = candidate.place - account.opening.place
        if depth < 0 or not _is_sound(candidate):  # what stands above only sets the scene
            return False
        if any(name not in known for name in candidate.surnames or ()):
            return False
        if (account is not lead or depth > _NEARBY) and topic.isdisjoint(tokenize(text)):
            return False
        if account is lead:
            return dangling < _DANGLES or depth == 1
        if depth == 0 and candidate is not latest:
            return False  # it tells the event anew
        if is_later(lead.published, account.published, _STALE_AFTER):
            return False
        if is_later(lead.published, account.published) and figures_in(text) - figures:
            return False  # they may have changed since
        return account.genre in (None, "news") and dangling < _DANGLES_ELSEWHERE

    others = [
        _Offer(number, candidate)
        for number, account in enumerate(accounts)
        for candidate in nlargest(_MOST_CANDIDATES, account.candidates, attrgetter("worth"))
        if candidate is not opening and can_follow(account, candidate)
    ]
    return [_Offer(0, opening), *sorted(others, key=lambda each: each.candidate.place)]


def _is_sound(candidate: Candidate) -> bool:
    """No furniture, no run-on, and no part of a list or of a longer quotation."""
    text = candidate.text
    return (
        (candidate.furniture or 0) < _IS_FURNITURE
        and text.count(" ") < _LONGEST
        and not text.endswith(_UNFINISHED)
        and sum(map(text.count, '"“”')) % 2 == 0
    )


def _repeats(document: Document, scores: Floats, offers: Sequence[_Offer]) -> list[int]:
    """The sentences that say what better ones have said."""
    terms = document.terms
    vectors = terms.dense(terms.unit(terms.counts), np.arange(len(document)))
    is_alike = vectors @ vectors.T >= _REPEATS - 1e-9
    columns = np.split(terms.columns, terms.rows.searchsorted(np.arange(1, len(document))))
    is_said, kept, repeats = np.zeros(len(terms.vocabulary) + 1, bool), [], []
    for place in ranking(scores):
        most = _MOSTLY_SAID_ELSEWHERE if offers[place].account else _MOSTLY_SAID
        own = columns[place]
        if kept and (is_alike[place, kept].any() or is_said[own].sum() >= most * len(own)):
            repeats.append(place)
        else:
            kept.append(place)
            is_said[own] = True
    return repeats

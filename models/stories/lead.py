"""Which of a story's articles came first, which are out of date, and which one leads."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from ..text.words import term_tokenizer
from .account import Account, Candidate
from .facts import NUMBER_WORDS

_FIGURE = re.compile(rf"(?<![\w:.,-])(\d[\d.,]*+|{'|'.join(NUMBER_WORDS)})(?![\w:-]| ?[ap]\.?m\b)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAME_POINT = 0.4  # the share of an opening's terms that a later one must have to correct it
_MOST_APART = timedelta(days=7)  # later, other figures are more likely of another matter
_NEWS_AFTER = timedelta(hours=12)
_FAIR_OPENING = 0.4
_NEWEST_BONUS = 0.5
_LONG_OPENING = 40  # words
_WEIGHT_OF_GENRE = {"analysis": 0.7, "opinion": 0.4, "other": 0.3}


class Gist(NamedTuple):
    """What an article's title and main sentence say."""

    terms: set[str]
    figures: set[str]

    @classmethod
    def of(cls, account: Account) -> "Gist":
        text = f"{account.title or ''} {account.opening.text}"
        return cls(set(term_tokenizer(account.language)(text)), figures_in(text))


def figures_in(text: str) -> set[str]:
    """Counts and amounts, in digits. Ages such as "12-year-old", times and years are none."""
    found = (NUMBER_WORDS.get(each) or each.rstrip(".,") for each in _FIGURE.findall(text.lower()))
    return {figure.replace(",", "") for figure in found if not _YEAR.fullmatch(figure)}


def has_time(published: datetime) -> bool:
    """A bare day is stored as its midnight."""
    return published.time() != time()


def is_later(one: datetime | None, other: datetime | None, by: timedelta = timedelta()) -> bool:
    """Whether `one` surely is, and by more than so much. A bare day may be any of its hours."""
    if not (one and other):
        return False
    return one - by > other if has_time(other) else one - by >= other + timedelta(days=1)


def current_accounts(accounts: Sequence[Account]) -> list[int]:
    """The places of those whose figures no later report has changed, as a toll that rose."""
    gists = list(map(Gist.of, accounts))
    figures = [
        gist.figures | figures_in(" ".join(each.text for each in account.candidates))
        for account, gist in zip(accounts, gists, strict=True)
    ]

    def corrects(new: int, old: int) -> bool:
        shared = gists[new].terms & gists[old].terms
        return (
            is_later(accounts[new].published, accounts[old].published)
            and not is_later(accounts[new].published, accounts[old].published, _MOST_APART)
            and _quality(accounts[new]) >= _FAIR_OPENING
            and len(shared) >= _SAME_POINT * min(len(gists[new].terms), len(gists[old].terms))
            and not gists[old].figures <= gists[new].figures
            and not gists[new].figures <= figures[old]
            and bool(gists[old].figures - figures[new] or len(gists[old].figures) == 1)
        )

    every = range(len(accounts))
    return [old for old in every if not any(corrects(new, old) for new in every)]


def choose_lead(accounts: Sequence[Account]) -> int:
    """The one whose main sentence is sound, says most of what the others say, and is recent."""
    if len(accounts) == 1:
        return 0
    gists, tokenize = list(map(Gist.of, accounts)), term_tokenizer(accounts[0].language)
    spread = Counter(term for gist in gists for term in gist.terms)
    shared = [
        sum(spread[term] - 1 for term in set(tokenize(account.opening.text)))
        for account in accounts
    ]

    def merit(place: int) -> float:
        account = accounts[place]
        older = sum(is_later(account.published, other.published) for other in accounts)
        typicality = (1 + shared[place]) / (1 + max(shared))
        recency = 1 + _NEWEST_BONUS * older / (len(accounts) - 1)
        return _quality(account) * typicality * recency * (0.3 + account.title_score)

    return max(range(len(accounts)), key=merit)


def latest_news(accounts: Sequence[Account]) -> Candidate | None:
    """The main sentence of the newest sound report, if that came well after the first account."""
    later = [
        (each.published, -place)
        for place, each in enumerate(accounts)
        if is_later(each.published, accounts[0].published, _NEWS_AFTER)
        and _quality(each) >= _FAIR_OPENING
    ]
    return accounts[-max(later)[1]].opening if later else None


def first_source(articles: Sequence[Mapping[str, Any]]) -> str | None:
    """The outlet that had the story first, or None where the dates leave that open.

    On the first day, an article with a time of day counts as earlier than one without.
    """
    dated = [
        ((when.date(), not has_time(when), when), article["source"])
        for article in articles
        if (when := article["published"])
    ]
    first = min((when for when, _ in dated), default=None)
    sources = {source for when, source in dated if when == first}
    sources = sources or {article["source"] for article in articles}
    return sources.pop() if len(sources) == 1 else None


def weight_of_genre(genre: str | None) -> float:
    return _WEIGHT_OF_GENRE.get(genre or "", 1)


def _quality(account: Account) -> float:
    """How fit its main sentence is to open a summary, from 0 to 1."""
    opening = account.opening
    return (
        (1 if opening.confidence is None else opening.confidence)
        * (1 - (opening.dangling or 0)) ** 2
        * (1 - 0.95 * (opening.furniture or 0))
        * weight_of_genre(account.genre)
        * min(1, _LONG_OPENING / (1 + opening.text.count(" "))) ** 4
    )

"""What one article offers to its story's row: its title, and its best sentences with their roles."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from ..extractive.extractor import Extractor
from ..extractive.heads import sigmoid
from ..extractive.selection import ranking
from ..text.document import Document

_CANDIDATES = 8  # sentences an article, for a short summary
_UNKNOWN_CONFIDENCE = 0.5
# A link or a note that a scraper ran into a sound sentence, which the ranker then trusts.
_PAGE_MARK = re.compile(
    r"•| \| | MORE\b| @\w|\d{3}-\d{4}|/Getty|[a-z]{3}\.[A-Z][a-z]|^(?:[A-Z]{3,} ){3}"
    r"|^(?:Previous update|Updated?|UPDATED?)[,:]"
)
# The ranker judges a sentence within its article, where these words are seldom a fault.
_LEANS = re.compile(r"(?:He|She|They|His|Her|Their|But|And|Another|This|That|These)\b")


class Candidate(NamedTuple):
    """The last four are None in the digests of release 0.2.0."""

    place: int
    text: str
    worth: float  # by the ranker, beside the article's best sentence
    is_chosen: bool  # for the article's own summary
    confidence: float | None = None  # that it states the event; None for all but the best
    dangling: float | None = None  # the probability that it needs the sentence before it
    furniture: float | None = None  # the probability that it is a caption, a teaser or the like
    surnames: list[str] | None = None  # of people whom another sentence names in full


class Account(NamedTuple):
    language: str | None
    words: int  # counted only for a length that is a ratio
    candidates: list[Candidate]
    title: str | None = None
    title_score: float = 0  # the probability that the title plainly states the event
    genre: str | None = None
    published: datetime | None = None

    @classmethod
    def of_digest(cls, digest: Mapping[str, Any]) -> "Account":
        return cls(
            digest["language"],
            digest["words"],
            [Candidate(**each) for each in digest["candidates"]],
            digest["title"],
            digest["title_score"] or 0,
            digest["article_genre"],
            digest["published"],
        )

    @property
    def opening(self) -> Candidate:
        """The sentence that states the event."""
        found = (each for each in self.candidates if each.confidence is not None)
        return next(found, None) or max(self.candidates, key=attrgetter("worth"))


def candidates_of(
    document: Document, extractor: Extractor, summary_starts: set[int], people: Sequence[str] = ()
) -> list[Candidate]:
    """The sentences of the article's own summary start at these offsets. `people` are full names."""
    ranker, sentences = extractor.ranker, document.sentences
    worth, event, roles = (
        ranker.worth(document),
        ranker.main_event(document),
        ranker.roles(document),
    )
    main = ranking(event.scores)[0]
    confidence = _UNKNOWN_CONFIDENCE if event.confidence is None else event.confidence
    chosen = {place for place, sentence in enumerate(sentences) if sentence.start in summary_starts}
    places = sorted({*ranking(worth)[: max(_CANDIDATES, 2 * len(chosen))], *chosen, main})
    shares = worth / max(worth.max(), 1e-12)
    dangling, furniture = sigmoid(roles.dangling).round(2), sigmoid(roles.furniture).round(2)
    return [
        Candidate(
            place,
            sentences[place].clean,
            float(shares[place]),
            place in chosen,
            confidence if place == main else None,
            max(float(dangling[place]), 0.5 * bool(_LEANS.match(sentences[place].clean))),
            1.0 if _PAGE_MARK.search(sentences[place].clean) else float(furniture[place]),
            _bare_surnames(sentences[place].clean, people),
        )
        for place in places
    ]


def _bare_surnames(sentence: str, people: Sequence[str]) -> list[str]:
    forms = (name.split() for name in people)
    return [words[-1] for words in forms if words[-1] in sentence and words[0] not in sentence]

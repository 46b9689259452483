"""Finds an article's main event and summarises it. Nothing here needs Beam or storage."""

from .errors import MainEventError, RejectedError, UsageError
from .extractive.registry import DEFAULT_METHOD
from .extractive.selection import Length
from .extractor import Excerpt, Extractor, Passage
from .text.document import Document

__all__ = [
    "Excerpt",
    "MainEventError",
    "Passage",
    "RejectedError",
    "UsageError",
    "main_event",
    "summarize",
]


def main_event(text: str, title: str | None = None, *, language: str | None = None) -> Excerpt:
    """The sentence or sentences that state what happened.

    Raises `RejectedError` for a text that is empty or only page furniture.
    """
    return Extractor()(Document.parse(text, title, language)).main_event


def summarize(
    text: str,
    method: str = DEFAULT_METHOD,
    n: int | None = None,
    *,
    words: int | None = None,
    ratio: float | None = None,
    threshold: float | None = None,
    title: str | None = None,
    language: str | None = None,
) -> Excerpt:
    """The `n` best sentences (3 by default), or as many as one of the other lengths allows."""
    extractor = Extractor((method,), Length(n, words, ratio, threshold))
    return extractor.summary(Document.parse(text, title, language), method)

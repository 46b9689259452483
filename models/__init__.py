"""Finds an article's main event and summarises it. Nothing here needs Beam or storage."""

import math
from numbers import Real

from .errors import MainEventError, RejectedError, UsageError
from .extractive.extractor import Excerpt, Extractor, Passage
from .extractive.registry import DEFAULT_METHOD
from .extractive.selection import Length
from .text.document import Document
from .text.markup import plain_text, plain_title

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

    HTML is first turned into plain text, and offsets are into that. NaN and `pd.NA` are missing.
    Raises `RejectedError` for a text that is empty or only page furniture.
    """
    return Extractor()(_document(text, title, language)).main_event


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
    return extractor.summary(_document(text, title, language), method)


def _document(text: object, title: object, language: object) -> Document:
    if not isinstance(text, str) and not _is_missing(text):
        raise RejectedError("invalid_text", f"the text is a {type(text).__name__}")
    return Document.parse(
        plain_text(_given(text) or ""), plain_title(_given(title)), _given(language)
    )


def _given(value: object) -> str | None:
    return None if _is_missing(value) else str(value)


def _is_missing(value: object) -> bool:
    """By name, so that pandas need not be imported."""
    is_nan = isinstance(value, Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")

"""Scores the names and the actor that were found against labelled ones."""

from collections.abc import Iterable, Sequence

from ..event.names import Name
from ..text.document import Document
from ..text.words import words

NameSpan = tuple[int, int, str]  # offsets into the article's text, and the kind
Named = tuple[Document, Sequence[NameSpan]]


def name_figures(articles: Iterable[tuple[Named, Sequence[Name]]]) -> dict[str, float]:
    """Over each article's distinct names with their kinds, whatever their case and punctuation."""
    right = found = wanted = 0
    for (document, spans), names in articles:
        true = {(*words(document.text[start:end]), kind) for start, end, kind in spans}
        own = {(*words(name.text), name.kind) for name in names}
        right, found, wanted = right + len(true & own), found + len(own), wanted + len(true)
    return {
        "precision": right / max(found, 1),
        "recall": right / max(wanted, 1),
        "f1": 2 * right / max(found + wanted, 1),
    }


def is_same_actor(found: str | None, labelled: str | None) -> bool:
    """Whether the words of one contain the other's. No actor matches only no actor."""
    own, true = set(words(found or "")), set(words(labelled or ""))
    return (own <= true or true <= own) and bool(own) == bool(true)


def actor_figures(pairs: Iterable[tuple[str | None, str | None]]) -> dict[str, float]:
    """From pairs of the actor that was found and the labelled one."""
    outcomes = [(found is not None, is_same_actor(found, labelled)) for found, labelled in pairs]
    given = [is_right for is_given, is_right in outcomes if is_given]
    return {
        "right": sum(is_right for _, is_right in outcomes) / max(len(outcomes), 1),
        "given": len(given) / max(len(outcomes), 1),
        "right_if_given": sum(given) / max(len(given), 1),
    }

"""The ranker's training data: each article as it is, and as it would be with less to go on."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..evaluation.example import Example, overlapping
from ..extractive.features import section_features, sentence_features
from ..extractive.heads import Features
from ..text.document import Document
from ..text.terms import Floats
from .logistic import FOLDS, Rows, Words

_FIRST_SENTENCES = 40  # of each article, to learn from; the rest are nearly all negatives


class View(NamedTuple):
    example: Example
    document: Document
    features: Features
    source: str
    is_whole: bool  # else it lacks the title or the end

    @property
    def labelled(self) -> int:
        """How many of its sentences."""
        if self.example.read_to is None:
            return len(self.document) if self.document.sections else _FIRST_SENTENCES
        return sum(sentence.start < self.example.read_to for sentence in self.document.sentences)


def views_of(
    example: Example, document: Document, source: str, *, by_section: bool = False
) -> Iterator[View]:
    documents = [document, *([replace(document, title=None)] if document.title else [])]
    opening = replace(document, sentences=document.sentences[: 1 + len(example.text) % 8])
    if not by_section and any(overlapping(opening, example.main_event)):
        documents.append(opening)  # as a feed would give it
    for each in documents:
        names, values = (section_features if by_section else sentence_features)(each)
        yield View(
            example, each, Features(names, values.astype(np.float32)), source, each is document
        )


def fold_of(example: Example, seed: int) -> int:
    """An article that is in two files is in one fold."""
    return zlib.crc32(f"{seed} {example.text}".encode()) % FOLDS


def sentence_rows(
    views: Sequence[View],
    labels: Callable[[View], Sequence[bool] | NDArray[np.bool_] | None],
    seed: int,
    *,
    weight: Callable[[View], float] = lambda _: 1,
    words: Words | None = None,
) -> Rows:
    """A row a sentence. A view without labels is only scored."""
    marks, weights = [], []
    for view in views:
        own, count = labels(view), len(view.document)
        marks.append(np.zeros(count, bool) if own is None else np.array(own[:count]))
        weights.append((np.arange(count) < view.labelled) * (own is not None) * weight(view))
    return Rows(
        stacked([view.features for view in views]),
        np.concatenate(marks),
        np.concatenate(weights).astype(float),
        np.repeat([fold_of(view.example, seed) for view in views], sizes(views)),
        words,
    )


def stacked(parts: Sequence[Features]) -> Features:
    return Features(parts[0].names, np.vstack([part.values for part in parts], dtype=np.float32))


def sizes(views: Sequence[View]) -> list[int]:
    return [len(view.document) for view in views]


def by_view(values: Floats, views: Sequence[View]) -> list[Floats]:
    return np.split(values, np.cumsum(sizes(views))[:-1])

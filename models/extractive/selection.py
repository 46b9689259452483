"""The one selector: from scores and a length to sentences in reading order."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from ..errors import UsageError
from ..text.document import Document
from ..text.terms import Floats

DEFAULT_SENTENCES = 3
NEVER = -1e9  # the score of a sentence that no summary takes, however short it then is


@dataclass(frozen=True)
class Length:
    """How much to keep, in at most one unit. The best sentence is always kept."""

    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None  # of the article's words
    threshold: float | None = None  # keeps what scores above this many times the mean

    def __post_init__(self) -> None:
        given = [value for value in astuple(self) if value is not None]
        if len(given) > 1:
            raise UsageError("give only one of -n, --words, --ratio and --threshold")
        if given and not 0 < given[0] < math.inf:
            raise UsageError(f"a summary's length must be above 0, not {given[0]}")
        if self.ratio is not None and self.ratio > 1:
            raise UsageError(f"--ratio is a share from 0 to 1, not {self.ratio}")
        if not given:
            object.__setattr__(self, "sentences", DEFAULT_SENTENCES)

    def word_budget(self, document: Document) -> float | None:
        return self.ratio * sum(document.word_counts) if self.ratio else self.words

    def expected_sentences(self, document: Document) -> int:
        budget = self.word_budget(document)
        if budget is None:
            return min(self.sentences or DEFAULT_SENTENCES, len(document))
        return min(math.ceil(budget / sum(document.word_counts) * len(document)), len(document))


def ranking(scores: Floats) -> list[int]:
    """Positions from best to worst. Ties, rounding error aside, go to the earlier sentence."""
    return np.argsort(-scores.round(9), kind="stable").tolist()


def select(document: Document, scores: Floats, length: Length) -> list[int]:
    """The positions of the chosen sentences, ascending."""
    best, *others = ranking(scores)
    others = [place for place in others if scores[place] > NEVER]
    budget = length.word_budget(document)
    if budget is not None:
        others = fill(others, document.word_counts, budget - document.word_counts[best])
    elif length.threshold is not None:
        floor = length.threshold * scores[[best, *others]].mean()
        others = [place for place in others if scores[place] > floor]
    else:
        others = others[: length.expected_sentences(document) - 1]
    return sorted([best, *others])


def fill(ranked: list[int], sizes: list[int], room: float) -> list[int]:
    """Takes each of the ranked positions that still fits."""
    taken = []
    for place in ranked:
        if sizes[place] <= room:
            taken.append(place)
            room -= sizes[place]
    return taken

"""What every extractive method is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..text.document import Document
from ..text.terms import Floats, Ints

MOST_GREEDY_STEPS = 100  # each passes over the whole article, so their number must be bounded


class Pool(NamedTuple):
    """The best sentences of a story's articles: its opening, then all first ones, and so on."""

    document: Document
    articles: Ints  # each sentence's
    worth: Floats  # each sentence's within its own article, from 0 to 1


@dataclass(frozen=True)
class Method(ABC):
    """A method's fields are its options: `frequency:max_terms=30` sets one."""

    compares_sections: ClassVar[bool] = False  # else a long document is given to it in sections

    @abstractmethod
    def score(self, document: Document, wanted: int) -> Floats:
        """One finite number a sentence; higher is better. About `wanted` will be chosen."""

    def score_story(self, pool: Pool, wanted: int) -> Floats:
        return self.score(pool.document, wanted)

    def fingerprint(self) -> str:
        """All that shapes the scores. A method that reads a file adds the file's digest."""
        return repr(self)

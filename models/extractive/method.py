"""What every extractive method is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..text.document import Document
from ..text.terms import Floats

MOST_GREEDY_STEPS = 100  # each passes over the whole article, so their number must be bounded


@dataclass(frozen=True)
class Method(ABC):
    """A method's fields are its options: `frequency:max_terms=30` sets one."""

    @abstractmethod
    def score(self, document: Document, wanted: int) -> Floats:
        """One finite number a sentence; higher is better. About `wanted` will be chosen."""

    def fingerprint(self) -> str:
        """All that shapes the scores. A method that reads a file adds the file's digest."""
        return repr(self)

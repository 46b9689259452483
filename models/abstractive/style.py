"""What a style of abstract is: how it asks T5, and what it makes of the answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from .layout import END, Layout
from .rules import Prompt, Rules, Tokens
from .vocabulary import Vocabulary

GENERATED = "generated"


class Brief(NamedTuple):
    """All that T5's stage needs to know of one article."""

    language: str | None
    title: str | None
    sentences: list[str]  # in reading order
    ranking: list[int]  # best first; the first is the main-event sentence

    @property
    def main_sentence(self) -> str:
        return self.sentences[self.ranking[0]]


class Abstract(NamedTuple):
    """`status` is `generated`, or the reason why `text` is the main-event sentence instead."""

    text: str
    status: str


class FallbackError(Exception):
    """There will be no abstract. The message is the reason."""


@dataclass(frozen=True)
class Style(ABC):
    vocabulary: Vocabulary
    prefix: list[int]

    window: ClassVar[int]

    @abstractmethod
    def common_tokens(self) -> tuple[int, ...]:
        """The tokens that every abstract may use."""

    @abstractmethod
    def rules(self, layout: Layout, slots: int) -> Rules:
        """What the decoder may choose, step by step."""

    @abstractmethod
    def input_ids(self, brief: Brief) -> list[int]:
        """What the model reads, in training too. May raise `FallbackError`."""

    def target_ids(self, brief: Brief, summary: str) -> list[int]:
        """What the model should write, in training."""
        return [*self.vocabulary.encode(summary).ids, END]

    @abstractmethod
    def prompt(self, brief: Brief) -> Prompt:
        """May raise `FallbackError`."""

    @abstractmethod
    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> str:
        """The checked abstract. May raise `FallbackError`."""

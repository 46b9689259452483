"""What a style of abstract is: how it asks T5, and what it makes of the answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import ClassVar, NamedTuple

from ..extractive.brief import Brief
from ..t5.layout import END, Layout
from ..t5.rules import Prompt, Rules, Tokens
from ..t5.vocabulary import Vocabulary

GENERATED, TITLE, ALREADY_SHORT = "generated", "title", "already_short"


class Abstract(NamedTuple):
    """`status` is `generated`, `title`, or the reason why `text` is the main-event sentence instead."""

    text: str
    status: str


class FallbackError(Exception):
    """There will be no abstract. The message is the reason."""


@dataclass(frozen=True)
class Style(ABC):
    vocabulary: Vocabulary
    prefix: list[int]

    window: int  # the most tokens in

    writes_by_section: ClassVar[bool] = False

    def parts(self, brief: Brief) -> list[Brief]:
        """What gets an abstract of its own."""
        if not (self.writes_by_section and brief.sections):
            return [brief]
        ranks = {place: rank for rank, place in enumerate(brief.ranking)}
        return [
            Brief(
                brief.language,
                brief.title,
                brief.sentences[start:end],
                sorted(range(end - start), key=lambda place: ranks[start + place]),
            )
            for start, end in pairwise(accumulate(brief.sections, initial=0))
        ]

    def trimmed(self, brief: Brief) -> Brief:
        """Only what this style reads, so that it gives the same abstract."""
        return brief

    def without_t5(self, brief: Brief) -> Abstract | None:
        """The abstract, if it needs no model."""
        return None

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
        """What the model should write, in training. May raise `FallbackError`."""
        return [*self.vocabulary.encode(summary).ids, END]

    @abstractmethod
    def prompt(self, brief: Brief) -> Prompt:
        """May raise `FallbackError`."""

    @abstractmethod
    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> Abstract:
        """The checked abstract. May raise `FallbackError`."""

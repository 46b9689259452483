"""What extraction hands on to the writer of abstracts."""

from collections.abc import Sequence
from typing import NamedTuple


class Brief(NamedTuple):
    """All that T5's stage needs to know of one article."""

    language: str | None
    title: str | None
    sentences: list[str]  # in reading order
    ranking: list[int]  # best first; the first is the main-event sentence
    sections: Sequence[int] = ()  # of a long document: how many sentences each has
    better_title: str | None = None  # the title, if it states the event and no sentence does

    @property
    def main_sentence(self) -> str:
        return self.sentences[self.ranking[0]]

    def alone(self) -> "Brief":
        """Without the other sentences."""
        return self._replace(sentences=[self.main_sentence], ranking=[0], sections=())

"""An article with the answers against which methods are scored and trained."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from ..errors import RejectedError
from ..text.document import Document
from ..text.paragraphs import Span
from ..text.timestamp import Timestamp


@dataclass(frozen=True)
class Incident:
    """What a register of events has on record, whatever the article says."""

    date: datetime.date | None = None
    city: str | None = None
    state: str | None = None


@dataclass(frozen=True)
class ColumnLabels:
    """The answers for the event's columns. None is no label, and "" says that there is no such thing."""

    genre: Literal["news", "analysis", "opinion", "other"] | None = None
    actor: str | None = None
    place: str | None = None
    time: str | None = None  # the words that date the event
    agency: str | None = None
    incident: Incident | None = None
    names: tuple[tuple[int, int, Literal["person", "organization", "place"]], ...] | None = None

    def __bool__(self) -> bool:
        return any(label is not None for label in vars(self).values())


@dataclass(frozen=True)
class Example:
    id: str
    text: str
    title: str | None = None
    language: str | None = None
    references: tuple[str, ...] = ()  # summaries, one sentence a line
    main_event: tuple[Span, ...] = ()
    systems: dict[str, str] = field(default_factory=dict)  # other systems' summaries, by name
    timestamp: Timestamp | None = None
    story: str | None = None  # the name of its true story
    articles: tuple["Example", ...] = ()  # if this is itself a story, whose text is all of theirs
    labelled: tuple[Span, ...] = ()  # the sentences that `label` marked
    chunks: int = 0  # as for `Document.parse`
    read_to: int | None = None  # how far the text was labelled; then no `main_event` means none
    title_states_event: bool | None = None
    # Sentences that lean on the one before, and that are no body text. None unless labelled.
    dangling: tuple[Span, ...] | None = None
    furniture: tuple[Span, ...] | None = None
    facts: tuple[tuple[str, ...], ...] = ()  # an abstract needs a word with a beginning from each
    columns: ColumnLabels = field(default_factory=ColumnLabels)

    @property
    def published(self) -> datetime.datetime | None:
        return self.timestamp.utc if self.timestamp else None

    @property
    def has_event_labels(self) -> bool:
        return bool(self.main_event) or self.read_to is not None

    @property
    def has_answers(self) -> bool:
        return bool(self.references or self.facts) or self.has_event_labels

    def is_main(self, document: Document) -> list[bool]:
        return overlapping(document, self.main_event)

    def document(self) -> Document:
        return Document.parse(self.text, self.title, self.language, self.chunks)


def overlapping(document: Document, spans: Sequence[Span]) -> list[bool]:
    """For each sentence, whether it and one of the spans share half of the shorter one."""
    return [
        any(
            2 * (min(end, sentence.end) - max(start, sentence.start))
            >= min(end - start, sentence.end - sentence.start)
            for start, end in spans
        )
        for sentence in document.sentences
    ]


def with_documents(examples: Iterable[Example]) -> Iterator[tuple[Example, Document]]:
    """Leaves out those with no sentence to choose."""
    for example in examples:
        with suppress(RejectedError):
            yield example, example.document()

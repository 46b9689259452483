"""An article with the answers against which methods are scored and trained."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from .errors import RejectedError
from .text.document import Document
from .text.paragraphs import Span


@dataclass(frozen=True)
class Example:
    id: str
    text: str
    title: str | None = None
    language: str | None = None
    references: tuple[str, ...] = ()  # summaries, one sentence a line
    main_event: tuple[Span, ...] = ()
    systems: dict[str, str] = field(default_factory=dict)  # other systems' summaries, by name
    published: datetime | None = None
    story: str | None = None  # the name of its true story
    articles: tuple["Example", ...] = ()  # if this is itself a story, whose text is all of theirs

    def is_main(self, document: Document) -> list[bool]:
        """For each sentence, whether it and a main-event span share half of the shorter one."""
        return [
            any(
                2 * (min(end, sentence.end) - max(start, sentence.start))
                >= min(end - start, sentence.end - sentence.start)
                for start, end in self.main_event
            )
            for sentence in document.sentences
        ]

    def document(self) -> Document:
        return Document.parse(self.text, self.title, self.language)


def with_documents(examples: Iterable[Example]) -> Iterator[tuple[Example, Document]]:
    """Leaves out those with no sentence to choose."""
    for example in examples:
        with suppress(RejectedError):
            yield example, example.document()

"""An article with the answers against which methods are scored and trained."""

from dataclasses import dataclass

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

    def document(self) -> Document:
        return Document.parse(self.text, self.title, self.language)

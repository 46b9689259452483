"""Some articles on their way to the output tables. The job, the transforms and `analyze` share this."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...models.abstractive.style import Abstract
from ...models.errors import MainEventError, RejectedError
from ...models.event.details import details_of
from ...models.extractive.brief import Brief
from ...models.extractive.extractor import Extractor
from ...models.stories.assembly import digest_row
from ...models.text.document import Document
from ..input.articles import Article, Reject
from .events import event_of, kept_columns

Row = dict[str, Any]

BATCH_SIZE = 1000  # articles; enough to keep a GPU busy


@dataclass(frozen=True)
class Batch:
    events: list[Row]  # each an `Event`, followed by its kept fields
    briefs: list[Brief]  # one an event, until the abstracts are written
    digests: list[Row]  # one an event, if there will be stories
    rejects: list[Reject]
    unreadable_dates: int = 0
    furniture: Counter[str] = field(default_factory=Counter)  # sentences dropped, by rule
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    device: str | None = None

    def __len__(self) -> int:
        return len(self.events)

    @classmethod
    def extract(
        cls, records: Iterable[Article | Reject], extractor: Extractor, *, for_stories: bool
    ) -> "Batch":
        started = time.perf_counter()
        events, briefs, digests, rejects, unreadable_dates = [], [], [], [], 0
        furniture: Counter[str] = Counter()
        for record in records:
            if isinstance(record, Reject):
                rejects.append(record)
                continue
            try:
                document = Document.parse(record.text, record.title, record.language, record.chunks)
                extraction = extractor(document)
                details = details_of(document, record.timestamp, extractor)
                event = event_of(record, extraction, details)
                if for_stories:
                    has_time = bool(record.timestamp and record.timestamp.has_time)
                    digests.append(digest_row(event, document, extractor, has_time=has_time))
            except Exception as error:
                rejects.append(record.reject(_as_rejection(error)))
                continue
            kept = {column: record.kept[name] for name, column in kept_columns(record.kept).items()}
            events.append({**event, **kept})
            briefs.append(extraction.brief)
            unreadable_dates += record.has_unreadable_date
            furniture.update(document.furniture)
        batch = cls(events, briefs, digests, rejects, unreadable_dates, furniture)
        return batch.timed("extract", started)

    def with_abstracts(
        self, write: Callable[[Sequence[Brief]], list[Abstract]], device: str
    ) -> "Batch":
        started = time.perf_counter()
        events = [
            event | {"abstract": abstract.text, "abstract_status": abstract.status}
            for event, abstract in zip(self.events, write(self.briefs), strict=True)
        ]
        digests = [
            digest | {"abstract": event["abstract"]}
            for digest, event in zip(self.digests, events, strict=bool(self.digests))
        ]
        batch = replace(self, events=events, briefs=[], digests=digests, device=device)
        return batch.timed("abstract", started)

    def timed(self, stage: str, started: float) -> "Batch":
        return replace(self, seconds={**self.seconds, stage: time.perf_counter() - started})

    def tally(self, column: str) -> Counter[str]:
        return Counter(event[column] for event in self.events if event[column])


def _as_rejection(error: Exception) -> RejectedError:
    if isinstance(error, RejectedError):
        return error
    if isinstance(error, MainEventError | MemoryError):
        raise error  # not this article's fault
    return RejectedError("method_failed", repr(error))

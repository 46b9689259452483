"""The pipeline's element: one unit's articles on their way to parquet. It needs no Beam."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..models.abstractive.style import Abstract
from ..models.errors import MainEventError, RejectedError
from ..models.extractive.brief import Brief
from ..models.extractive.extractor import Excerpt, Extraction, Extractor
from ..models.text.document import Document
from ..storage.input.articles import COPIED, Article, Reject
from .story import Row, digest_row

_OWN_COLUMNS = frozenset(
    "shard record main_event main_event_sentences confidence summary summary_sentences extracts"
    " abstract abstract_status".split()
)


@dataclass(frozen=True)
class Chunk:
    unit: int
    events: list[Row]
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
        cls,
        unit: int,
        records: Iterable[Article | Reject],
        extractor: Extractor,
        *,
        for_stories: bool,
    ) -> "Chunk":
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
                event = _event(record, extraction)
                digests += [digest_row(event, document, extractor)] if for_stories else []
            except Exception as error:
                rejects.append(record.reject(_as_rejection(error)))
                continue
            events.append(event)
            briefs.append(extraction.brief)
            unreadable_dates += record.has_unreadable_date
            furniture.update(document.furniture)
        return cls(unit, events, briefs, digests, rejects, unreadable_dates, furniture).timed(
            "extract", started
        )

    def with_abstracts(
        self, write: Callable[[Sequence[Brief]], list[Abstract]], device: str
    ) -> "Chunk":
        started = time.perf_counter()
        events = [
            event | {"abstract": abstract.text, "abstract_status": abstract.status}
            for event, abstract in zip(self.events, write(self.briefs), strict=True)
        ]
        return replace(self, events=events, briefs=[], device=device).timed("abstract", started)

    def timed(self, stage: str, started: float) -> "Chunk":
        return replace(self, seconds={**self.seconds, stage: time.perf_counter() - started})

    def tally(self, column: str) -> Counter[str]:
        return Counter(event[column] for event in self.events if event[column])


def kept_column(name: str) -> str | None:
    """The column for a `--keep` field, or None for one that is written anyway."""
    if name.lower() in COPIED:
        return None
    return f"input_{name}" if name.lower() in _OWN_COLUMNS else name


def _as_rejection(error: Exception) -> RejectedError:
    if isinstance(error, RejectedError):
        return error
    if isinstance(error, MainEventError | MemoryError):
        raise error  # not this article's fault
    return RejectedError("method_failed", repr(error))


def _event(article: Article, extraction: Extraction) -> Row:
    extracts = [
        {"method": name, "sentences": _sentences(excerpt)}
        for name, excerpt in extraction.summaries.items()
    ]
    return {
        "id": article.id,
        "title": article.title,
        "url": article.url,
        "source": article.source,
        "published": article.published,
        "language": extraction.language,
        "shard": article.shard,
        "record": article.record,
        "main_event": extraction.main_event.text,
        "main_event_sentences": _sentences(extraction.main_event),
        "confidence": extraction.main_event.confidence,
        "summary": next(iter(extraction.summaries.values())).text,
        "summary_sentences": extracts[0]["sentences"],
        "extracts": extracts,
        "abstract": None,
        "abstract_status": None,
        **{column: value for name, value in article.kept.items() if (column := kept_column(name))},
    }


def _sentences(excerpt: Excerpt) -> list[Row]:
    return [passage._asdict() for passage in excerpt.sentences]

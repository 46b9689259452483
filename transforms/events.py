"""The transforms for a user's own pipeline. They wrap those that the nightly job is made of."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, asdict, dataclass
from itertools import zip_longest
from typing import Any

import apache_beam as beam
from apache_beam.coders.row_coder import RowCoder
from apache_beam.coders.typecoders import registry
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import TaggedOutput
from apache_beam.transforms.window import TimestampedValue

from ..models.errors import UsageError
from ..models.event.event import COLUMNS, Event
from ..models.extractive.registry import DEFAULT_METHOD
from ..models.extractive.selection import Length
from ..models.options import abstract_settings_for, device_for, extractor_for, names
from ..models.t5.checkpoint import Checkpoint
from ..storage.input.articles import Article, ArticleReader, Reject
from ..storage.input.objects import read_objects, reader_for
from ..storage.output.batch import BATCH_SIZE, Batch
from ..storage.output.events import kept_columns
from ..storage.output.rows import (
    BRIEF,
    DIGEST,
    Field,
    RejectRow,
    as_row,
    brief_as_text,
    brief_from_text,
    digest_as_text,
    optional,
    row_type,
)
from .abstract import AbstractBatches
from .extract import ExtractBatches

_ARTICLES_AT_ONCE = 64  # few, since they may be long and gain nothing from more
_NO_PLACE = {"shard": None, "record": None}  # a PCollection has no order


@dataclass(eq=False)
class ExtractEvents(beam.PTransform):
    """From articles (dicts, `beam.Row`s or named tuples) to rows of `events`.

    The options are those of `mainevent run`. The result's `.rejects` is a second PCollection, with
    a row for each article that gave no event. Unless `for_abstracts` is false, each event has one
    more field, `abstract_input`, which `WriteAbstracts` reads and removes. With `for_stories`, it
    has `story_input`, for `GroupStories`.
    """

    _: KW_ONLY
    field: Mapping[str, str] | None = None
    keep: str | Iterable[str] = ()
    dates: str | None = None
    chunks: int = 0
    methods: str | Iterable[str] = DEFAULT_METHOD
    n: int | None = None
    words: int | None = None
    ratio: float | None = None
    threshold: float | None = None
    model: str | None = None
    for_abstracts: bool = True
    for_stories: bool = False

    def expand(self, input_or_inputs: Any) -> Any:
        reader = reader_for(self.field, names(self.keep), self.dates, self.chunks)
        length = Length(self.n, self.words, self.ratio, self.threshold)
        extractor = extractor_for(self.methods, length, self.model)
        if self.model and not extractor.model:
            raise UsageError(f"{self.model} is no trained method: give a T5 to WriteAbstracts")
        more = tuple((name, optional(str)) for name in kept_columns(reader.keep).values())
        more += ((BRIEF, str),) if self.for_abstracts else ()
        more += ((DIGEST, str),) if self.for_stories else ()

        rows = (
            input_or_inputs
            | "Batch" >> _InBatches(_ARTICLES_AT_ONCE)
            | "Read" >> beam.Map(_read, reader)
            | "Extract" >> ExtractBatches(extractor, self.for_stories)
            | "Unbatch" >> beam.FlatMap(_extracted, more).with_outputs("rejects", main="events")
        )
        events = rows.events | "Events" >> WithSchema(row_type(Event, more))
        events.rejects = rows.rejects | "Rejects" >> WithSchema(row_type(RejectRow, ()))
        return events


@dataclass(eq=False)
class WriteAbstracts(beam.PTransform):
    """Fills in the abstracts of the events from `ExtractEvents`, and hands on their `.rejects`.

    The options are those of `mainevent run`.
    """

    _: KW_ONLY
    style: str | None = None
    model: str | None = None
    max_tokens: int | None = None
    device: str = "auto"
    accelerator: str | None = None

    def expand(self, input_or_inputs: Any) -> Any:
        settings = abstract_settings_for(self.style, self.model, self.max_tokens)
        if self.model and not settings.model:
            raise UsageError(f"{self.model} is a trained method: give it to ExtractEvents")
        more = _other_fields(input_or_inputs.element_type)
        revision = Checkpoint.for_style(settings.model, settings.style).revision
        device = device_for(self.device, self.accelerator)

        events = (
            input_or_inputs
            | "Batch" >> _InBatches(BATCH_SIZE)
            | "Read" >> beam.Map(_as_batch)
            | "Abstract" >> AbstractBatches(settings, revision, device, self.accelerator)
            | "Unbatch" >> beam.FlatMap(_abstracted, more)
            | "Events" >> WithSchema(row_type(Event, more))
        )
        if hasattr(input_or_inputs, "rejects"):
            events.rejects = input_or_inputs.rejects
        return events


@dataclass(eq=False)
class _InBatches(beam.PTransform):
    """To `(times, elements)`, each of one window. Beam's own batches forget the times."""

    size: int

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | "Note times" >> beam.Map(_with_time).with_output_types(Any)
            | "Gather" >> beam.BatchElements(self.size, self.size)
            | "Unzip" >> beam.Map(_unzipped).with_output_types(tuple[Any, Any])
        )


@dataclass(eq=False)
class WithSchema(beam.PTransform):
    named_tuple: Any

    def expand(self, input_or_inputs: Any) -> Any:
        registry.register_coder(self.named_tuple, RowCoder)
        return input_or_inputs | beam.Map(lambda row: row).with_output_types(self.named_tuple)


def _with_time(element: Any, time: Any = beam.DoFn.TimestampParam) -> Any:
    return time, element


def _unzipped(pairs: Any) -> Any:
    times, elements = map(list, zip(*pairs, strict=True))
    # The earliest time holds the watermark back, so that no element is late after a shuffle.
    return TimestampedValue((times, elements), min(times))


def _read(keyed: tuple[Any, Any], reader: ArticleReader) -> tuple[Any, list[Article | Reject]]:
    times, articles = keyed
    return times, list(read_objects(articles, reader))


def _extracted(keyed: tuple[Any, Any], more: tuple[Field, ...]) -> Iterator[Any]:
    times, batch = keyed
    for event, brief, digest in zip_longest(batch.events, batch.briefs, batch.digests):
        inputs = {BRIEF: brief_as_text(brief), DIGEST: digest and digest_as_text(digest)}
        row = as_row(event | _NO_PLACE | inputs, Event, more)
        yield TimestampedValue(row, times[event["record"]])
    for reject in batch.rejects:
        row = as_row(asdict(reject) | _NO_PLACE, RejectRow)
        yield TaggedOutput("rejects", TimestampedValue(row, times[reject.record]))
    Metrics.counter("mainevent", "articles").inc(len(batch.events))
    Metrics.counter("mainevent", "rejects").inc(len(batch.rejects))


def fields_of(element_type: Any) -> dict[str, Any]:
    return getattr(getattr(element_type, "user_type", element_type), "__annotations__", {})


def _other_fields(element_type: Any) -> tuple[Field, ...]:
    """Those that the user kept or added."""
    fields = fields_of(element_type)
    if not fields.keys() >= {*COLUMNS, BRIEF}:
        raise UsageError(
            f"WriteAbstracts takes the rows of ExtractEvents with their {BRIEF}, not {element_type}."
            " A step between the two may need .with_output_types(events.element_type)"
        )
    return tuple((name, hint) for name, hint in fields.items() if name not in (*COLUMNS, BRIEF))


def _as_batch(keyed: tuple[Any, Any]) -> tuple[Any, Batch]:
    times, rows = keyed
    events = [dict(row._asdict()) for row in rows]
    briefs = [brief_from_text(event.pop(BRIEF)) for event in events]
    return times, Batch(events, briefs, digests=[], rejects=[])


def _abstracted(keyed: tuple[Any, Batch], more: tuple[Field, ...]) -> Iterator[Any]:
    times, batch = keyed
    for event, time in zip(batch.events, times, strict=True):
        yield TimestampedValue(as_row(event, Event, more), time)

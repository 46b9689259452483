"""Stories for a user's own pipeline, from the steps that the nightly job takes."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.pvalue import TaggedOutput

from ..models.errors import UsageError
from ..models.extractive.extractor import Extractor
from ..models.extractive.registry import DEFAULT_METHOD
from ..models.extractive.selection import Length
from ..models.options import extractor_for
from ..models.stories.assembly import rows_of
from ..models.stories.rows import Link, Story
from ..models.stories.weights import load_story_model
from ..storage.output.batch import BATCH_SIZE
from ..storage.output.members import by_story, pack, unpack
from ..storage.output.rows import DIGEST, as_row, digest_of_row, row_type
from ..storage.output.tables import DIGESTS, schemas
from .events import WithSchema, fields_of
from .grouping import ARTICLES_A_PARTITION, AssignStories, Digests
from .members import GatherMembers


@dataclass(eq=False)
class GroupStories(beam.PTransform):
    """From the events of `ExtractEvents(for_stories=True)` to rows of `stories`.

    The result's `.links` is a second PCollection, with a row for each event. The options are those
    of `mainevent run`. A matching worker holds up to 11 times `partition_size` articles.
    """

    _: KW_ONLY
    methods: str | Iterable[str] = DEFAULT_METHOD
    n: int | None = None
    words: int | None = None
    ratio: float | None = None
    threshold: float | None = None
    model: str | None = None
    partition_size: int = ARTICLES_A_PARTITION

    def expand(self, input_or_inputs: Any) -> Any:
        length = Length(self.n, self.words, self.ratio, self.threshold)
        extractor = extractor_for(self.methods, length, self.model)
        if self.model and not extractor.model:
            raise UsageError(f"{self.model} is no trained method and no story model")
        if self.partition_size < 1:
            raise UsageError(f"partition_size must be 1 or more, not {self.partition_size}")
        if DIGEST not in fields_of(input_or_inputs.element_type):
            raise UsageError(
                f"GroupStories takes the rows of ExtractEvents(for_stories=True) with their {DIGEST}."
                " A step between the two may need .with_output_types(events.element_type)"
            )

        digests = (
            input_or_inputs
            | "Batch" >> beam.BatchElements(BATCH_SIZE, BATCH_SIZE)
            | "Pack" >> beam.Map(_packed)
            | "Settle batches" >> beam.GroupByKey()  # later steps must see the same rows in each
            | "Digests" >> beam.MapTuple(_digests)
        )
        assign = AssignStories(load_story_model(extractor.model), self.partition_size)
        assignments, articles = (digests,) | "Assign" >> assign
        rows = (
            (digests, assignments, articles)
            | "Gather" >> GatherMembers()
            | "Rows" >> beam.FlatMap(_rows, extractor).with_outputs("links", main="stories")
        )
        stories = rows.stories | "Stories" >> WithSchema(row_type(Story, ()))
        stories.links = rows.links | "Links" >> WithSchema(row_type(Link, ()))
        return stories


def _packed(events: list[Any]) -> tuple[int, bytes]:
    data = pack(pa.Table.from_pylist(list(map(digest_of_row, events)), schemas(())[DIGESTS]))
    return zlib.crc32(data), data


def _digests(number: int, pieces: Iterable[bytes]) -> tuple[int, Digests]:
    return number, Digests(partial(unpack, pack(pa.concat_tables(map(unpack, sorted(pieces))))))


def _rows(part: tuple[Any, Iterable[bytes]], extractor: Extractor) -> Iterator[Any]:
    stories, links = rows_of(by_story(part[1]), extractor)
    yield from (as_row(story, Story) for story in stories)
    yield from (TaggedOutput("links", as_row(link, Link)) for link in links)

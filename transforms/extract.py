"""Reads lanes of units, and splits and scores their articles."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import apache_beam as beam
from apache_beam.pvalue import PValue

from ..models.extractive.extractor import Extractor
from ..storage.input.articles import ArticleReader
from ..storage.input.units import Unit, read_lane
from .chunk import Chunk


@dataclass(eq=False)
class ReadAndExtract(beam.PTransform):
    """One step, since whole articles should never cross a shuffle."""

    reader: ArticleReader
    extractor: Extractor
    for_stories: bool

    def expand(self, input_or_inputs: PValue) -> PValue:
        return input_or_inputs | beam.FlatMap(
            _chunks, self.reader, self.extractor, self.for_stories
        )


def _chunks(
    lane: list[Unit], reader: ArticleReader, extractor: Extractor, for_stories: bool
) -> Iterator[Chunk]:
    started = time.perf_counter()
    for unit, records in read_lane(lane, reader):
        reading = time.perf_counter() - started
        chunk = Chunk.extract(unit.number, records, extractor, for_stories=for_stories)
        yield replace(chunk, seconds={"read": reading, **chunk.seconds})
        started = time.perf_counter()

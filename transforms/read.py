"""Reads lanes of units."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import apache_beam as beam
from apache_beam.pvalue import PValue

from ..storage.input.articles import Article, ArticleReader, Reject
from ..storage.input.units import Unit, read_lane


class UnitKey(NamedTuple):
    number: int
    read_seconds: float


@dataclass(eq=False)
class ReadUnits(beam.PTransform):
    """From lanes to `(UnitKey, records)`."""

    reader: ArticleReader

    def expand(self, input_or_inputs: PValue) -> PValue:
        return input_or_inputs | beam.FlatMap(_read, self.reader)


def _read(
    lane: list[Unit], reader: ArticleReader
) -> Iterator[tuple[UnitKey, list[Article | Reject]]]:
    started = time.perf_counter()
    for unit, records in read_lane(lane, reader):
        yield UnitKey(unit.number, time.perf_counter() - started), records
        started = time.perf_counter()

"""Reads units."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import apache_beam as beam

from ..storage.input.articles import Article, ArticleReader, Reject
from ..storage.input.units import Slice, Unit, read_unit
from ..storage.output.dataset import Dataset


class UnitKey(NamedTuple):
    number: int
    read_seconds: float
    unread: list[Slice]  # their files changed or vanished


@dataclass(eq=False)
class ReadUnits(beam.PTransform):
    """From units to `(UnitKey, records)`. On a runner's retry, finished units give nothing."""

    dataset: Dataset
    reader: ArticleReader

    def expand(self, input_or_inputs: Any) -> Any:
        return input_or_inputs | beam.FlatMap(_read, self.dataset, self.reader)


def _read(
    unit: Unit, dataset: Dataset, reader: ArticleReader
) -> Iterator[tuple[UnitKey, list[Article | Reject]]]:
    started = time.perf_counter()
    if not dataset.read_receipt(unit.number):
        records, unread = read_unit(unit, reader)
        yield UnitKey(unit.number, time.perf_counter() - started, unread), records

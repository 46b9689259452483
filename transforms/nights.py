"""Writes the index of articles that the next night is matched against."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
from apache_beam.pvalue import AsSingleton

from ..models.stories.nights import count_days, is_remembered, night_of
from ..storage.output.staging import StoryTask
from ..storage.output.tables import INDEX_ARTICLES
from .grouping import Digests
from .members import joined_batch


class FindNight(beam.PTransform):
    """From a `StoryTask` and its `(number, Digests)` to the day of the night, as an ordinal."""

    def expand(self, input_or_inputs: Any) -> Any:
        tasks, digests = input_or_inputs
        days = digests | "Count days" >> beam.MapTuple(_count_days) | beam.CombineGlobally(_add)
        return tasks | "Median" >> beam.Map(_night, AsSingleton(days))


class IndexArticles(beam.PTransform):
    """From the task, the night and the batches with their assignments to the staged files' names.

    Each batch writes its own file, so no signature crosses a shuffle for this.
    """

    def expand(self, input_or_inputs: Any) -> Any:
        tasks, night, digests, assignments = input_or_inputs
        return (
            (digests, assignments)
            | "Join" >> beam.CoGroupByKey()
            | "Write" >> beam.FlatMap(_index, AsSingleton(tasks), AsSingleton(night))
        )


def _count_days(_: int, digests: Digests) -> Counter[int]:
    return count_days([] if digests.are_earlier else digests.read(["published"])[0].to_pylist())


def _add(counts: Iterable[dict[int, int]]) -> Counter[int]:
    return sum(map(Counter, counts), Counter())


def _night(task: StoryTask, days: dict[int, int]) -> int:
    return night_of(days, task.previous.stories.night if task.previous else 0)


def _index(batch: tuple[int, Any], task: StoryTask, tonight: int) -> Iterator[str]:
    number, digests, assignments = joined_batch(batch)
    rows = digests.read(["id", "signature", *["night"] * digests.are_earlier])
    nights = rows["night"].to_numpy() if digests.are_earlier else np.full(len(rows), tonight)
    stories = assignments["story"].copy()
    table = pa.table(
        {"id": rows["id"], "signature": rows["signature"], "story": stories, "night": nights}
    ).filter(is_remembered(assignments, nights, tonight))
    if len(table):
        yield task.stage_index(INDEX_ARTICLES, number, table)

"""Writes the index of articles that the next night is matched against."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
from apache_beam.pvalue import AsList, AsSingleton, TaggedOutput

from ..models.stories.nights import count_days, fade, is_remembered, night_of
from ..models.stories.profiles import TermCounts
from ..storage.output.staging import StoryTask
from ..storage.output.tables import INDEX_ARTICLES, INDEX_TERMS
from .grouping import CountTerms, Digests, sum_counts
from .members import joined_batch


class FindNight(beam.PTransform):
    """From a `StoryTask` and its `(number, Digests)` to the day of the night, as an ordinal."""

    def expand(self, input_or_inputs: Any) -> Any:
        tasks, digests = input_or_inputs
        days = digests | "Count days" >> beam.MapTuple(_count_days) | beam.CombineGlobally(_add)
        return tasks | "Median" >> beam.Map(_night, AsSingleton(days))


class IndexArticles(beam.PTransform):
    """From the task, the night, the background and the assigned batches to the staged files' names.

    Each batch writes its own file, so no signature crosses a shuffle for this.
    """

    def expand(self, input_or_inputs: Any) -> Any:
        tasks, night, background, digests, assignments = input_or_inputs
        written = (
            (digests, assignments)
            | "Join" >> beam.CoGroupByKey()
            | "Write"
            >> beam.FlatMap(_index, AsSingleton(tasks), AsSingleton(night)).with_outputs(
                "forgotten", main="files"
            )
        )
        forgotten = written.forgotten | "Count forgotten" >> beam.CombineGlobally(CountTerms())
        terms = tasks | "Write terms" >> beam.Map(
            _write_terms, AsSingleton(forgotten), AsList(background)
        )
        return (written.files, terms) | beam.Flatten()


def read_background(task: StoryTask) -> Iterator[TermCounts]:
    for row in task.previous.rows(INDEX_TERMS) if task.previous else ():
        terms = TermCounts()
        terms.articles, terms.counts[row["places"]] = row["articles"], row["counts"]
        yield terms


def _write_terms(task: StoryTask, forgotten: TermCounts, background: list[TermCounts]) -> str:
    terms = fade(sum_counts(forgotten, background))
    places = np.flatnonzero(terms.counts)
    table = pa.table(
        {"articles": [terms.articles], "places": [places], "counts": [terms.counts[places]]}
    )
    return task.stage_index(INDEX_TERMS, 0, table)


def _count_days(_: int, digests: Digests) -> Counter[int]:
    return count_days([] if digests.are_earlier else digests.read(["published"])[0].to_pylist())


def _add(counts: Iterable[dict[int, int]]) -> Counter[int]:
    return sum(map(Counter, counts), Counter())


def _night(task: StoryTask, days: dict[int, int]) -> int:
    return night_of(days, task.previous.stories.night if task.previous else 0)


def _index(batch: tuple[int, Any], task: StoryTask, tonight: int) -> Iterator[Any]:
    number, digests, assignments = joined_batch(batch)
    rows = digests.read(
        ["id", "signature", "night"] if digests.are_earlier else ["id", "signature"]
    )
    nights = rows["night"].to_numpy() if digests.are_earlier else np.full(len(rows), tonight)
    stories, is_kept = assignments["story"].copy(), is_remembered(assignments, nights, tonight)
    table = pa.table(
        {"id": rows["id"], "signature": rows["signature"], "story": stories, "night": nights}
    )
    if is_kept.any():
        yield task.stage_index(INDEX_ARTICLES, number, table.filter(is_kept))
    yield TaggedOutput("forgotten", (number, Digests(table.filter(~is_kept).select)))

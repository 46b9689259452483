"""Groups all of an output's articles into stories, once its units are written."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import AsList, AsSingleton

from ..models.extractive.extractor import Extractor
from ..models.stories.assembly import Row, rows_of
from ..models.stories.weights import load_story_model
from ..storage.output.manifest import Stories
from ..storage.output.members import by_story, earlier_ids
from ..storage.output.staging import StoryTask
from ..storage.output.tables import LINKS, STORIES
from .grouping import ARTICLES_A_PARTITION, AssignStories, Digests
from .members import GatherMembers
from .spread import SpreadEach

# The local runner holds a whole shuffle in memory, and each further partition would add to it.
_ARTICLES_A_LOCAL_PARTITION = 500_000


@dataclass(frozen=True)
class _Staged:
    part: int
    parts: int
    stories: int
    copies: int


@dataclass(eq=False)
class WriteStories(beam.PTransform):
    """From a `StoryTask`, if there is one, to the `Stories` that it has staged."""

    extractor: Extractor
    is_local: bool

    def expand(self, input_or_inputs: Any) -> Any:
        tasks = input_or_inputs
        started = tasks | "Note the time" >> beam.Map(lambda task: (task, time.time()))
        digests = tasks | "Spread digests" >> SpreadEach(_digests)
        ids = tasks | "Spread links" >> SpreadEach(_links) | "Read ids" >> beam.Map(_read_ids)
        size = _ARTICLES_A_LOCAL_PARTITION if self.is_local else ARTICLES_A_PARTITION
        model = load_story_model(self.extractor.model)
        assignments, articles = (digests, ids) | "Assign" >> AssignStories(model, size)
        staged = (
            (digests, assignments, articles)
            | "Gather" >> GatherMembers()
            | "Write" >> beam.Map(_write, self.extractor, AsSingleton(tasks))
        )
        return started | "Result" >> beam.Map(_result, AsList(staged))


def _digests(task: StoryTask) -> Iterator[tuple[int, Digests]]:
    return enumerate(Digests(partial(task.dataset.read_part, name)) for name in task.digests)


def _links(task: StoryTask) -> list[Any]:
    return [partial(task.dataset.read_part, name) for name in task.earlier_links]


def _read_ids(read: Any) -> bytes:
    return earlier_ids(read(["shard", "record", "story_id"])).tobytes()


def _write(
    part: tuple[tuple[int, int], Iterable[bytes]], extractor: Extractor, task: StoryTask
) -> _Staged:
    key, pieces = part
    stories, links = rows_of(by_story(pieces), extractor)
    _stage(task, *key, stories, sorted(links, key=itemgetter("shard", "record")))
    return _Staged(*key, len(stories), sum(story["copies"] for story in stories))


def _stage(task: StoryTask, part: int, parts: int, stories: list[Row], links: list[Row]) -> None:
    for table, rows in ((STORIES, stories), (LINKS, links)):
        task.stage(task.part_names(table, parts)[part], task.dataset.table_of(table, rows))


def _result(start: tuple[StoryTask, float], staged: list[_Staged]) -> Stories:
    task, started = start
    parts = staged[0].parts if staged else 1
    for part in set(range(parts)) - {each.part for each in staged}:
        _stage(task, part, parts, [], [])
    seconds = time.time() - started
    Metrics.counter("mainevent", "stories_ms").inc(round(1000 * seconds))
    return task.result(
        [name for table in (STORIES, LINKS) for name in task.part_names(table, parts)],
        sum(each.stories for each in staged),
        sum(each.copies for each in staged),
        seconds,
    )

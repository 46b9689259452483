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
from ..models.stories.nights import continued
from ..models.stories.rows import Past
from ..models.stories.weights import load_story_model
from ..storage.output.manifest import Stories
from ..storage.output.members import by_story, earlier_ids, unpack
from ..storage.output.staging import StoryTask
from ..storage.output.tables import INDEX_ARTICLES, INDEX_PASTS, LINKS, STORIES
from .grouping import ARTICLES_A_PARTITION, AssignStories, Digests
from .languages import JoinLanguages
from .members import Extra, GatherMembers
from .nights import FindNight, IndexArticles, read_background
from .spread import SpreadEach


@dataclass(frozen=True)
class _Staged:
    part: int
    parts: int
    stories: int
    copies: int
    pasts: str  # the name of its part of the index


@dataclass(eq=False)
class WriteStories(beam.PTransform):
    """From a `StoryTask`, if there is one, to the `Stories` that it has staged."""

    extractor: Extractor
    across_languages: bool = False

    def expand(self, input_or_inputs: Any) -> Any:
        tasks = input_or_inputs
        started = tasks | "Note the time" >> beam.Map(lambda task: (task, time.time()))
        digests = tasks | "Spread digests" >> SpreadEach(_digests)
        ids = tasks | "Spread links" >> SpreadEach(_links) | "Read ids" >> beam.Map(_read_ids)
        model = load_story_model(self.extractor.model)
        background = tasks | "Read background" >> beam.FlatMap(read_background)
        assignments, articles = (digests, ids) | "Assign" >> AssignStories(
            model, ARTICLES_A_PARTITION, background
        )
        night = (tasks, digests) | "Night" >> FindNight()
        files = []
        if self.across_languages:
            inputs = tasks, night, digests, assignments, ids
            assignments, *files = inputs | "Languages" >> JoinLanguages()
        files.append((tasks, night, background, digests, assignments) | "Index" >> IndexArticles())
        pasts = tasks | "Spread pasts" >> SpreadEach(_pasts) | "Read pasts" >> beam.Map(_read_all)
        staged = (
            (digests, assignments, articles, pasts)
            | "Gather" >> GatherMembers()
            | "Write" >> beam.Map(_write, self.extractor, AsSingleton(tasks), AsSingleton(night))
        )
        index = AsList(files | "Index files" >> beam.Flatten())
        return started | "Result" >> beam.Map(_result, AsSingleton(night), AsList(staged), index)


def _digests(task: StoryTask) -> Iterator[tuple[int, Digests]]:
    own = [Digests(partial(task.dataset.read_part, name)) for name in task.digests]
    earlier = [Digests(read, are_earlier=True) for read in _index(task, INDEX_ARTICLES)]
    return enumerate(own + earlier)


def _pasts(task: StoryTask) -> list[Any]:
    return _index(task, INDEX_PASTS)


def _index(task: StoryTask, table: str) -> list[Any]:
    """A reader for each of the previous output's parts."""
    if not (previous := task.previous):
        return []
    return [partial(previous.dataset.read_part, name) for name in previous.stories.parts_of(table)]


def _read_all(read: Any) -> Any:
    return read(None)


def _links(task: StoryTask) -> list[Any]:
    return [partial(task.dataset.read_part, name) for name in task.earlier_links]


def _read_ids(read: Any) -> bytes:
    return earlier_ids(read(["shard", "record", "story_id"])).tobytes()


def _write(
    part: tuple[Any, Iterable[Any]], extractor: Extractor, task: StoryTask, night: int
) -> _Staged:
    (number, parts), pieces = part
    members, pasts = [], []
    for piece in pieces:
        if isinstance(piece, Extra):
            pasts += unpack(piece.table).to_pylist()
        else:
            members.append(piece)
    stories, links = rows_of(by_story(members) if members else [], extractor)
    stories, pasts = continued(stories, pasts, night)
    return _stage(
        task, number, parts, stories, sorted(links, key=itemgetter("shard", "record")), pasts
    )


def _stage(
    task: StoryTask, part: int, parts: int, stories: list[Row], links: list[Row], pasts: list[Past]
) -> _Staged:
    for table, rows in ((STORIES, stories), (LINKS, links)):
        task.stage(task.part_names(table, parts)[part], task.dataset.table_of(table, rows))
    name = task.stage_index(INDEX_PASTS, part, task.dataset.table_of(INDEX_PASTS, pasts))
    return _Staged(part, parts, len(stories), sum(story["copies"] for story in stories), name)


def _result(
    start: tuple[StoryTask, float], night: int, staged: list[_Staged], index: list[str]
) -> Stories:
    task, started = start
    parts = staged[0].parts if staged else 1
    empty = set(range(parts)) - {each.part for each in staged}
    staged = [*staged, *(_stage(task, part, parts, [], [], []) for part in empty)]
    tables = [name for table in (STORIES, LINKS) for name in task.part_names(table, parts)]
    seconds = time.time() - started
    Metrics.counter("mainevent", "stories_ms").inc(round(1000 * seconds))
    return task.result(
        tables + sorted([*index, *(each.pasts for each in staged)]),
        sum(each.stories for each in staged),
        sum(each.copies for each in staged),
        seconds,
        night,
    )

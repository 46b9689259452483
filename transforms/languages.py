"""Joins the stories of different languages, between their assignment and their rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.pvalue import AsIter, AsSingleton, TaggedOutput

from ..models.stories.assignment import ASSIGNMENT, joined
from ..models.stories.ids import EARLIER_ID
from ..models.stories.languages import LEAD_COLUMNS, Meaning, join_languages, meanings_of
from ..models.stories.nights import is_recent
from ..storage.output.staging import StoryTask
from ..storage.output.tables import INDEX_MEANINGS
from .members import joined_batch


class JoinLanguages(beam.PTransform):
    """From the task, the night, the batches, their assignments and this output's earlier ids.

    It gives the new assignments, and the name of the file of vectors that it has staged. Each
    batch embeds the stories that it has the leads of. One worker then holds a vector a story.
    """

    def expand(self, input_or_inputs: Any) -> Any:
        tasks, night, digests, assignments, ids = input_or_inputs
        meanings = (digests, assignments) | "Join" >> beam.CoGroupByKey() | beam.FlatMap(_embed)
        found = tasks | "Find" >> beam.FlatMap(
            _find, AsSingleton(night), AsIter(meanings), AsIter(ids)
        ).with_outputs("files", main="new_ids")
        return assignments | "Rename" >> beam.Map(_rename, AsSingleton(found.new_ids)), found.files


def _embed(batch: tuple[int, Any]) -> Iterator[Any]:
    _, digests, assignments = joined_batch(batch)
    if not digests.are_earlier:
        is_lead = assignments["rank"] == 0
        leads = digests.read(list(LEAD_COLUMNS)).filter(is_lead).to_pylist()
        yield meanings_of(assignments["story"][is_lead].tolist(), leads)


def _find(
    task: StoryTask, tonight: int, batches: Iterable[list[Meaning]], ids: Iterable[bytes]
) -> Iterator[Any]:
    meanings, nights, in_use = {}, {}, set()
    for own in ids:
        in_use.update(np.frombuffer(own, EARLIER_ID)["story"].tolist())
    if previous := task.previous:
        in_use.update(previous.story_ids())
        for row in previous.rows(INDEX_MEANINGS):
            nights[row["story"]] = row.pop("night")
            meanings[row["story"]] = Meaning(**row)
    stories = []
    for batch in batches:
        meanings |= {each.story: each for each in batch}
        stories += [each.story for each in batch]
    new_ids = join_languages(list(meanings.values()), in_use)
    yield new_ids

    nights |= {new_ids.get(story, story): tonight for story in stories}
    kept = [
        meanings[story]._asdict() | {"night": night}
        for story, night in sorted(nights.items())
        if is_recent(night, tonight)
    ]
    table = task.dataset.table_of(INDEX_MEANINGS, kept)
    yield TaggedOutput("files", task.stage_index(INDEX_MEANINGS, 0, table))


def _rename(batch: tuple[int, bytes], new_ids: dict[int, int]) -> tuple[int, bytes]:
    number, data = batch
    return number, joined(np.frombuffer(data, ASSIGNMENT), new_ids).tobytes()

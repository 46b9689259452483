"""Brings each story's articles together, once they are assigned."""

import math
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.pvalue import AsSingleton

from ..models.stories.arrays import rows_by_key
from ..models.stories.assignment import ASSIGNMENT
from ..storage.output.members import members_of, pack

_ARTICLES_A_PART, _MANY_PARTS, _MOST_ARTICLES_A_PART = 2500, 64, 50_000


class GatherMembers(beam.PTransform):
    """From `(number, Digests)` and the results of `AssignStories` to `((part, parts), tables)`.

    The tables are packed, and each story's members are in one part.
    """

    def expand(self, input_or_inputs: Any) -> Any:
        digests, assignments, articles = input_or_inputs
        return (
            (digests, assignments)
            | "Join" >> beam.CoGroupByKey()
            | "Split" >> beam.FlatMap(_split, AsSingleton(articles))
            | "To stories" >> beam.GroupByKey()
        )


def _split(batch: tuple[int, Any], articles: int) -> Iterator[tuple[tuple[int, int], bytes]]:
    number, ([digests], [data]) = batch
    assignments = np.frombuffer(data, ASSIGNMENT)
    assignments = assignments[np.argsort(assignments["row"])]
    members = members_of(digests.read(None), assignments)
    parts = max(
        min(math.ceil(articles / _ARTICLES_A_PART), _MANY_PARTS),
        math.ceil(articles / _MOST_ARTICLES_A_PART),
    )
    # A batch's lone articles stay together, since a large table packs better than many small ones.
    homes = np.where(assignments["is_alone"], number, assignments["story"]) % np.uint64(parts)
    for part, rows in rows_by_key(homes):
        yield (part, parts), pack(members.take(rows))

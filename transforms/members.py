"""Brings each story's articles together, once they are assigned."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import apache_beam as beam
import numpy as np
import pyarrow as pa
from apache_beam.pvalue import AsSingleton

from ..models.stories.arrays import rows_by_key
from ..models.stories.assignment import ASSIGNMENT, Assignments
from ..storage.output.members import members_of, pack, story_numbers
from .grouping import Digests

_ARTICLES_A_PART, _MANY_PARTS, _MOST_ARTICLES_A_PART = 2500, 64, 50_000


class GatherMembers(beam.PTransform):
    """From `(number, Digests)` and the results of `AssignStories` to `((part, parts), tables)`.

    The tables are packed, and each story's members are in one part. Any further input has tables
    with a `story_id`, whose rows go to their stories' parts as `Extra`.
    """

    def expand(self, input_or_inputs: Any) -> Any:
        digests, assignments, articles, *extras = input_or_inputs
        members = (
            (digests, assignments)
            | "Join" >> beam.CoGroupByKey()
            | "Split" >> beam.FlatMap(_split, AsSingleton(articles))
        )
        extras = (
            each | "Route" >> beam.FlatMap(_route, AsSingleton(articles, 0)) for each in extras
        )
        return (members, *extras) | beam.Flatten() | "To stories" >> beam.GroupByKey()


class Extra(NamedTuple):
    table: bytes


def joined_batch(batch: tuple[int, Any]) -> tuple[int, Digests, Assignments]:
    """From a join of batches and assignments. The assignments are then in the digests' order."""
    number, ([digests], [data]) = batch
    assignments = np.frombuffer(data, ASSIGNMENT)
    return number, digests, assignments[np.argsort(assignments["row"])]


def _split(batch: tuple[int, Any], articles: int) -> Iterator[Any]:
    number, digests, assignments = joined_batch(batch)
    members, parts = members_of(digests.read(None), assignments), _count_parts(articles)
    # A batch's lone articles stay together, since a large table packs better than many small ones.
    homes = np.where(assignments["is_alone"], number, assignments["story"]) % np.uint64(parts)
    for part, rows in rows_by_key(homes):
        yield (part, parts), pack(members.take(rows))


def _route(table: pa.Table, articles: int) -> Iterator[Any]:
    parts = _count_parts(articles)
    for part, rows in rows_by_key(story_numbers(table) % np.uint64(parts)):
        yield (part, parts), Extra(pack(table.take(rows)))


def _count_parts(articles: int) -> int:
    few = min(math.ceil(articles / _ARTICLES_A_PART), _MANY_PARTS)
    return max(1, few, math.ceil(articles / _MOST_ARTICLES_A_PART))

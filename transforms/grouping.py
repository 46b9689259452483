"""The shuffles that group articles into stories. `models/stories/grouping.py` names the steps.

Only arrays cross the first three, and the digests themselves cross the last one once.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
from apache_beam.pvalue import AsList, AsSingleton, TaggedOutput
from numpy.typing import NDArray

from ..models.stories.arrays import rows_by_key
from ..models.stories.assignment import assign
from ..models.stories.grouping import articles_of
from ..models.stories.ids import EARLIER_ID
from ..models.stories.matching import EDGE, match
from ..models.stories.neighbours import ARTICLE, NODE, nodes_of
from ..models.stories.profiles import PROFILE, TermCounts, by_partition, profiles_of
from ..models.stories.signature import Signatures, unpack
from ..models.stories.weights import StoryModel
from ..storage.output.members import row_keys

ARTICLES_A_PARTITION = 10_000
_ARTICLES_A_HOME = 20_000

Piece = tuple[int, bytes]  # a tag that says what the bytes are an array of
Records = NDArray[np.void]


@dataclass(frozen=True)
class Digests:
    """A batch of them, which is read anew for each use."""

    read: Callable[[list[str] | None], pa.Table]  # these columns, or all
    # Those of an earlier night need only `signature`, `id` and their story's id, `story`.
    are_earlier: bool = False

    def signatures(self) -> Signatures:
        return unpack(self.read(["signature"])[0].to_pylist())


@dataclass(eq=False)
class AssignStories(beam.PTransform):
    """From `(number, Digests)`, and any arrays of `EARLIER_ID`, to two results.

    They are `(number, that batch's array of ASSIGNMENT)` and the count of all articles. Arrays
    travel as bytes.
    """

    model: StoryModel
    articles_a_partition: int = ARTICLES_A_PARTITION
    background: Any = None  # a PCollection of `TermCounts`, of articles that are not matched

    def expand(self, input_or_inputs: Any) -> Any:
        digests, *earlier_ids = input_or_inputs
        counts = digests | "Count terms" >> beam.CombineGlobally(CountTerms()).without_defaults()
        articles = counts | "Count articles" >> beam.Map(lambda terms: terms.articles)
        if self.background is not None:
            counts |= "Add background" >> beam.Map(sum_counts, AsList(self.background))
        profiles = digests | "Profile" >> beam.FlatMap(
            _profile, AsSingleton(counts), self.articles_a_partition
        ).with_outputs("articles", main="profiles")
        edges = (
            profiles.profiles
            | "To blocks" >> beam.GroupByKey()
            | "Match" >> beam.FlatMap(_match, self.model)
        )
        nodes = (
            (profiles.articles, edges)
            | "Articles and edges" >> beam.Flatten()
            | "To articles" >> beam.GroupByKey()
            | "Weigh edges" >> beam.Map(_weigh, self.model)
        )
        assignments = (
            (nodes, *(ids | "Tag ids" >> beam.Map(_tag_ids) for ids in earlier_ids))
            | "Nodes and ids" >> beam.Flatten()
            | "To one worker" >> beam.GroupByKey()
            | "Assign" >> beam.FlatMap(_assign, self.model.threshold)
        )
        return assignments, articles


def sum_counts(first: TermCounts, others: Iterable[TermCounts]) -> TermCounts:
    """Beam's elements must stay as they are, so the sum is a new one."""
    return reduce(TermCounts.merge, [first, *others], TermCounts())


class CountTerms(beam.CombineFn):
    def create_accumulator(self) -> TermCounts:
        return TermCounts()

    def add_input(
        self, mutable_accumulator: TermCounts, element: Any, *_: Any, **__: Any
    ) -> TermCounts:
        return mutable_accumulator.add(element[1].signatures())

    def merge_accumulators(
        self, accumulators: Iterable[TermCounts], *_: Any, **__: Any
    ) -> TermCounts:
        return reduce(TermCounts.merge, accumulators)

    def extract_output(self, accumulator: TermCounts, *_: Any, **__: Any) -> TermCounts:
        return accumulator


def _profile(batch: tuple[int, Digests], terms: TermCounts, size: int) -> Iterator[Any]:
    """An article's home is where its edges meet."""
    (number, digests), signatures = batch, batch[1].signatures()
    partitions, homes = (math.ceil(terms.articles / each) for each in (size, _ARTICLES_A_HOME))
    for partition, own in by_partition(profiles_of(signatures, terms), partitions):
        yield (partition, partitions, homes), (0, own.tobytes())

    if digests.are_earlier:
        articles = articles_of(signatures, number, 0, digests.read(["story"])[0].to_numpy())
    else:
        articles = articles_of(signatures, number, row_keys(digests.read(["shard", "record"])), 0)
    for home, own in _split(articles, articles["digest"] % np.uint64(homes)):
        yield TaggedOutput("articles", (home, (0, own)))


def _match(blocks: tuple[Any, Iterable[Piece]], model: StoryModel) -> Iterator[Any]:
    (partition, partitions, homes), pieces = blocks
    [profiles] = _arrays(pieces, PROFILE)
    edges = match(profiles, model.pairs, partition, partitions)
    for home, own in _split(edges, edges["own"] % np.uint64(homes)):
        yield home, (1, own)


def _weigh(home: tuple[int, Iterable[Piece]], model: StoryModel) -> tuple[int, Piece]:
    articles, edges = _arrays(home[1], ARTICLE, EDGE)
    return 0, (0, nodes_of(articles, edges, model.crowding).tobytes())


def _tag_ids(ids: bytes) -> tuple[int, Piece]:
    return 0, (1, ids)


def _assign(whole: tuple[int, Iterable[Piece]], threshold: float) -> Iterator[tuple[int, bytes]]:
    nodes, earlier_ids = _arrays(whole[1], NODE, EARLIER_ID)
    assignments = assign(nodes, threshold, earlier_ids)
    return _split(assignments, assignments["batch"])


def _arrays(pieces: Iterable[Piece], *kinds: np.dtype[np.void]) -> list[Records]:
    """One for each tag. The pieces are read once, so that a runner can stream them."""
    buffers = [bytearray() for _ in kinds]
    for tag, data in pieces:
        buffers[tag] += data
    return [np.frombuffer(buffer, kind) for buffer, kind in zip(buffers, kinds, strict=True)]


def _split(records: Records, keys: NDArray[np.integer]) -> Iterator[tuple[int, bytes]]:
    return ((key, records[rows].tobytes()) for key, rows in rows_by_key(keys))

"""The end of the job. It is part of the graph, since a launcher need not wait."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import apache_beam as beam
import numpy as np

from ..storage.output.commit import commit, finish_swap
from ..storage.output.dataset import Dataset
from ..storage.output.layout import unit_parts
from ..storage.output.manifest import Stories
from ..storage.output.plan import needs_stories
from ..storage.output.staging import StoryTask
from ..storage.output.tables import EVENTS
from .spread import AwaitAll, SpreadEach

_FEWEST_BUCKETS, _PARTS_A_BUCKET = 8, 1000  # a bucket has about a million hashes at most


@dataclass(eq=False)
class Commit(beam.PTransform):
    """Takes one element as its signal that all units are written, and gives the exit status."""

    dataset: Dataset
    write_stories: beam.PTransform | None  # from a `StoryTask`, if there is one, to its `Stories`

    def expand(self, input_or_inputs: Any) -> Any:
        collected = input_or_inputs | "Collect receipts" >> beam.Map(_collect, self.dataset)
        results = [collected | "Count repeated ids" >> _CountRepeatedIds(self.dataset)]
        if self.write_stories:
            tasks = collected | "Story task" >> beam.FlatMap(_story_task, self.dataset)
            results.append(tasks | "Stories" >> self.write_stories)
        return (
            results
            | "Join" >> beam.Flatten()
            | "Await all" >> AwaitAll()
            | "Swap in" >> beam.Map(_commit, self.dataset)
        )


@dataclass(eq=False)
class _CountRepeatedIds(beam.PTransform):
    """From the names of the event parts. Equal ids have equal hashes, and so meet in one bucket."""

    dataset: Dataset

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | "Spread" >> SpreadEach(_with_bucket_count)
            | "Hash" >> beam.FlatMap(_hash_ids, self.dataset)
            | "Shuffle" >> beam.GroupByKey()
            | "Count" >> beam.MapTuple(_count_repeats)
        )


def _collect(_: object, dataset: Dataset) -> list[str]:
    manifest = dataset.own_manifest()
    dataset.collect_receipts(manifest)
    dataset.write_manifest(manifest)
    return [dataset.place(name) for name in unit_parts(manifest, EVENTS)]


def _story_task(_: object, dataset: Dataset) -> Iterator[StoryTask]:
    manifest, files = dataset.own_manifest(), set(dataset.folder.files())
    if needs_stories(manifest, files):
        yield StoryTask.of(dataset, manifest, files)


def _with_bucket_count(parts: list[str]) -> list[tuple[str, int]]:
    return [(name, _FEWEST_BUCKETS + len(parts) // _PARTS_A_BUCKET) for name in parts]


def _hash_ids(task: tuple[str, int], dataset: Dataset) -> Iterator[tuple[int, bytes]]:
    part, buckets = task
    ids = dataset.read_part(part, ["id"])[0].to_pylist()
    digests = (hashlib.blake2b(each.encode(), digest_size=8).digest() for each in ids)
    hashes = np.frombuffer(b"".join(digests), np.uint64)
    homes = hashes % np.uint64(buckets)
    return ((int(bucket), hashes[homes == bucket].tobytes()) for bucket in np.unique(homes))


def _count_repeats(_: int, pieces: Iterable[bytes]) -> int:
    hashes = np.frombuffer(b"".join(pieces), np.uint64)
    return len(hashes) - len(np.unique(hashes))


def _commit(results: list[int | Stories], dataset: Dataset) -> int:
    root = replace(dataset, is_staged=False)
    manifest = root.read_manifest()
    if manifest and manifest.run == dataset.folder.run and manifest.timings.finished:
        finish_swap(root, manifest)  # a runner's retry of this step
        return manifest.exit_status
    manifest = dataset.own_manifest()
    manifest.counts.repeated_ids = sum(each for each in results if isinstance(each, int))
    stories = next((each for each in results if isinstance(each, Stories)), None)
    return commit(dataset, manifest, stories).exit_status

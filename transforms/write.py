"""Writes each chunk's parts, and commits the dataset when all are written."""

import time
from collections import Counter
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.pvalue import PValue

from ..storage.dataset import Dataset
from ..storage.manifest import Counts, Receipt
from .chunk import Chunk


@dataclass(eq=False)
class WriteAndCommit(beam.PTransform):
    """The commit is a step of the graph, since a launcher need not wait for the job."""

    dataset: Dataset

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Write" >> beam.Map(_write, self.dataset)
            | "Await all" >> beam.combiners.Count.Globally()
            | "Commit" >> beam.Map(_commit, self.dataset)
        )


def _write(chunk: Chunk, dataset: Dataset) -> int:
    started = time.perf_counter()
    dataset.write_unit(chunk.unit, chunk.tables())
    counts = Counts(
        records=len(chunk.events) + len(chunk.rejects),
        events=len(chunk.events),
        rejects=len(chunk.rejects),
        unreadable_dates=chunk.unreadable_dates,
        reject_reasons=Counter(reject.reason for reject in chunk.rejects),
        abstract_statuses=chunk.tally("abstract_status"),
        languages=chunk.tally("language"),
    )
    by_shard = Counter(reject.shard for reject in chunk.rejects)
    dataset.write_receipt(
        chunk.unit, Receipt(counts, by_shard, chunk.timed("write", started).seconds, chunk.device)
    )
    return chunk.unit


def _commit(units: int, dataset: Dataset) -> int:
    return dataset.commit().exit_status

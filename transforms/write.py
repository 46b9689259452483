"""Writes each chunk's parts, and commits the dataset when all are written."""

import time
from collections import Counter
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import PValue

from ..models.abstractive.style import GENERATED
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
    receipt = Receipt(counts, by_shard, chunk.timed("write", started).seconds, chunk.device)
    dataset.write_receipt(chunk.unit, receipt)
    for name, amount in _counters(receipt).items():
        Metrics.counter("mainevent", name).inc(amount)
    return chunk.unit


def _counters(receipt: Receipt) -> dict[str, int]:
    counts = receipt.counts
    fallbacks = {
        status: count for status, count in counts.abstract_statuses.items() if status != GENERATED
    }
    return {
        "articles": counts.events,
        "rejects": counts.rejects,
        "fallbacks": sum(fallbacks.values()),
        **{f"rejects_{reason}": count for reason, count in counts.reject_reasons.items()},
        **{f"fallbacks_{status}": count for status, count in fallbacks.items()},
        **{f"{stage}_ms": round(1000 * seconds) for stage, seconds in receipt.seconds.items()},
    }


def _commit(units: int, dataset: Dataset) -> int:
    return dataset.commit().exit_status

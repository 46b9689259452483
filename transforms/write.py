"""Writes each batch's parts, and commits the dataset when all are written."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import PValue

from ..storage.output.batch import Batch
from ..storage.output.dataset import Dataset
from ..storage.output.manifest import Counts, Receipt, Stories
from ..storage.output.tables import DIGESTS, EVENTS, REJECTS
from .read import UnitKey


@dataclass(eq=False)
class WriteUnits(beam.PTransform):
    """Gives one element when all are written."""

    dataset: Dataset

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Write" >> beam.Map(_write, self.dataset)
            | "Await all" >> beam.combiners.Count.Globally()
        )


@dataclass(eq=False)
class Commit(beam.PTransform):
    """A step of the graph, since a launcher need not wait for the job."""

    dataset: Dataset
    stories: Stories | None
    are_new: bool  # if so, the input is their tally

    def expand(self, input_or_inputs: PValue) -> PValue:
        return input_or_inputs | beam.Map(_commit, self.dataset, self.stories, self.are_new)


def _write(keyed: tuple[UnitKey, Batch], dataset: Dataset) -> int:
    unit, batch = keyed
    started = time.perf_counter()
    dataset.write_unit(
        unit.number,
        {EVENTS: batch.events, REJECTS: list(map(asdict, batch.rejects)), DIGESTS: batch.digests},
    )
    counts = Counts(
        records=len(batch.events) + len(batch.rejects),
        events=len(batch.events),
        rejects=len(batch.rejects),
        unreadable_dates=batch.unreadable_dates,
        reject_reasons=Counter(reject.reason for reject in batch.rejects),
        abstract_statuses=batch.tally("abstract_status"),
        languages=batch.tally("language"),
        furniture=batch.furniture,
    )
    by_shard = Counter(reject.shard for reject in batch.rejects)
    seconds = {"read": unit.read_seconds, **batch.timed("write", started).seconds}
    receipt = Receipt(counts, by_shard, seconds, batch.device, len(batch.digests))
    dataset.write_receipt(unit.number, receipt)
    for name, amount in _counters(receipt).items():
        Metrics.counter("mainevent", name).inc(amount)
    return unit.number


def _counters(receipt: Receipt) -> dict[str, int]:
    counts = receipt.counts
    return {
        "articles": counts.events,
        "rejects": counts.rejects,
        "fallbacks": sum(counts.fallbacks.values()),
        **{f"rejects_{reason}": count for reason, count in counts.reject_reasons.items()},
        **{f"fallbacks_{status}": count for status, count in counts.fallbacks.items()},
        **{f"{stage}_ms": round(1000 * seconds) for stage, seconds in receipt.seconds.items()},
    }


def _commit(tally: Any, dataset: Dataset, stories: Stories | None, are_new: bool) -> int:
    if stories and are_new:
        stories = replace(
            stories,
            count=tally.stories,
            copies=tally.copies,
            seconds=round(tally.seconds, 3),
        )
    return dataset.commit(stories).exit_status

"""Writes each unit's parts."""

import time
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import apache_beam as beam
from apache_beam.metrics.metric import Metrics

from ..storage.output.batch import Batch
from ..storage.output.dataset import Dataset
from ..storage.output.manifest import Counts, Receipt
from ..storage.output.tables import DIGESTS, EVENTS, REJECTS
from .read import UnitKey
from .spread import AwaitAll


@dataclass(eq=False)
class WriteUnits(beam.PTransform):
    """Gives one element when all are written."""

    dataset: Dataset

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs | "Write" >> beam.Map(_write, self.dataset) | "Await all" >> AwaitAll()
        )


def _write(keyed: tuple[UnitKey, Batch], dataset: Dataset) -> int:
    unit, batch = keyed
    started = time.perf_counter()
    rows = {EVENTS: batch.events, REJECTS: list(map(asdict, batch.rejects)), DIGESTS: batch.digests}
    tables = {table: dataset.table_of(table, rows[table]) for table in rows}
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
    receipt = Receipt(counts, by_shard, seconds, batch.device, unit.unread)
    dataset.write_unit(unit.number, tables, receipt)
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

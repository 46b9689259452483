"""`_manifest.json`: what an output was made from, how, and how it went."""

from collections import Counter
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from ...models.abstractive.style import GENERATED
from ..input.units import Unit
from ..outcome import DONE, DONE_WITH_PROBLEMS, MOST_REJECTS, UNFINISHED, too_many_rejects

FORMAT_VERSION = 2


@dataclass
class Counts:
    records: int = 0
    events: int = 0
    rejects: int = 0
    repeated_ids: int = 0
    unreadable_dates: int = 0
    reject_reasons: Counter[str] = field(default_factory=Counter)
    abstract_statuses: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    furniture: Counter[str] = field(default_factory=Counter)  # sentences dropped, by rule

    @property
    def fallbacks(self) -> dict[str, int]:
        return {
            status: count for status, count in self.abstract_statuses.items() if status != GENERATED
        }

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            *(getattr(self, each.name) + getattr(other, each.name) for each in fields(self))
        )


@dataclass
class Receipt:
    """Written after a unit's parts, as the mark that it is finished."""

    counts: Counts
    rejects_by_shard: Counter[str]
    seconds: dict[str, float]  # by stage
    device: str | None
    digests: int = 0


@dataclass(frozen=True)
class Stories:
    """The `stories` and `links` tables, as one run wrote them."""

    turn: int
    parts: int
    units: int  # the checksum of those that they cover
    count: int = 0
    copies: int = 0
    seconds: float = 0


@dataclass
class ShardEntry:
    url: str
    stamp: str
    checksum: int
    records: int
    problem: str | None
    rejects: int = 0
    given: bool = True  # whether the latest run named it


@dataclass
class Timings:
    started: datetime
    finished: datetime | None = None
    stage_seconds: dict[str, float] = field(default_factory=dict)  # over all workers and runs


@dataclass(kw_only=True)
class Manifest:
    written_by: Literal["mainevent"]
    format_version: int = FORMAT_VERSION
    status: Literal["running", "done"] = "running"
    exit_status: int = UNFINISHED
    problems: list[str] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    timings: Timings
    device: str | None = None
    stories: Stories | None = None
    settings: dict[str, Any]
    shards: list[ShardEntry] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    next_unit: int = 0  # numbers are never used twice, so an old part cannot pass for a new one

    def close(
        self, receipts: list[Receipt], repeated_ids: int, stories: Stories | None, now: datetime
    ) -> None:
        """Adds up the units, and judges the run by the shards that it was given."""
        self.counts = sum(
            (receipt.counts for receipt in receipts), Counts(repeated_ids=repeated_ids)
        )
        self.stories = stories
        seconds: Counter[str] = Counter()
        rejects: Counter[str] = Counter()
        for receipt in receipts:
            seconds.update(receipt.seconds)
            rejects.update(receipt.rejects_by_shard)
        seconds.update({"stories": stories.seconds} if stories else {})
        for shard in self.shards:
            shard.rejects = rejects[shard.url]
        self.timings = Timings(
            self.timings.started, now, {stage: round(time, 3) for stage, time in seconds.items()}
        )
        self.device = (
            ", ".join(sorted({receipt.device for receipt in receipts if receipt.device})) or "cpu"
        )

        given = [shard for shard in self.shards if shard.given]
        self.problems = [f"{shard.url}: {shard.problem}" for shard in given if shard.problem]
        rejected, records = (
            sum(shard.rejects for shard in given),
            sum(shard.records for shard in given),
        )
        if too_many_rejects(rejected, records):
            self.problems.append(
                f"{rejected:,} of {records:,} records were rejected, more than {MOST_REJECTS:.0%}"
            )
        self.status, self.exit_status = "done", DONE_WITH_PROBLEMS if self.problems else DONE


MANIFEST_JSON = TypeAdapter(Manifest)
RECEIPT_JSON = TypeAdapter(Receipt)

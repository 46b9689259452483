"""`_manifest.json`: what an output was made from, how, and how it went."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from ...models.abstractive.style import GENERATED
from ..input.units import Slice
from ..outcome import DONE, DONE_WITH_PROBLEMS, MOST_REJECTS, UNFINISHED, too_many_rejects

FORMAT_VERSION = 3

Range = tuple[int, int]  # of records: the first, and the one after the last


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
    """What came of a unit. It is in the metadata of the last part that the unit writes."""

    counts: Counts
    rejects_by_shard: Counter[str]
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    device: str | None = None
    unread: list[Slice] = field(default_factory=list)  # their files changed or vanished


@dataclass
class UnitEntry:
    number: int
    slices: list[Slice]
    release: str  # of mainevent, and so of the weights that wrote its rows
    receipt: Receipt | None = None  # None until it is known to be finished

    @property
    def records(self) -> int:
        return sum(each.stop - each.start for each in self.slices)


@dataclass(frozen=True)
class Stories:
    """The `stories` and `links` tables, as one run wrote them."""

    files: list[str]
    units: int  # the checksum of those that they cover
    count: int = 0
    copies: int = 0
    seconds: float = 0
    night: int = 0  # its day as an ordinal, by which the index forgets stories

    def parts_of(self, table: str) -> list[str]:
        return [name for name in self.files if name.startswith(f"{table}/")]


@dataclass(frozen=True)
class Hashes:
    """Where the hashes of a file's records are stored."""

    first: str  # in hex
    name: str  # of a file in the output
    offset: int


@dataclass
class ShardEntry:
    """A series of records, under whatever file names it is seen."""

    url: str  # the `shard` of its rows: its first file's URL, with `#2` if that was taken
    records: int
    first_records: int  # how many it had when it was first seen
    hashes: Hashes | None = None
    checksum: int | None = None  # instead of the hashes, if format 1 or 2 wrote it
    shared: list[Range] = field(default_factory=list)  # these have their rows in another shard
    is_damaged: bool = False
    fragments: int = 0  # as in `Scan`
    rejects: int = 0
    is_given_up: bool = False  # whether a run has reported that some records are beyond reach

    @property
    def whole_records(self) -> int:
        return self.records - self.fragments


@dataclass
class FileEntry:
    """An input file, as it was last read."""

    url: str
    stamp: str
    shard: str | None = None  # None if it has no records
    records: int = 0  # without any fragments
    problem: str | None = None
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
    run: str  # the id of the latest
    status: Literal["running", "done"] = "running"
    exit_status: int = UNFINISHED
    problems: list[str] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    timings: Timings
    device: str | None = None
    stories: Stories | None = None
    settings: dict[str, Any]
    given: int = 0  # a checksum of the latest run's listing
    files: list[FileEntry] = field(default_factory=list)
    shards: list[ShardEntry] = field(default_factory=list)
    units: list[UnitEntry] = field(default_factory=list)
    next_unit: int = 0  # numbers are never used twice, so an old part cannot pass for a new one
    outdated: list[str] = field(default_factory=list)  # parts that are still in an older format
    incoming: list[str] = field(default_factory=list)  # staged files that a commit is swapping in

    @property
    def finished_units(self) -> list[UnitEntry]:
        return [unit for unit in self.units if unit.receipt]

    @property
    def units_checksum(self) -> int:
        units = [(unit.number, unit.records) for unit in self.finished_units]
        return zlib.crc32(str(units).encode())

    def missing(self) -> dict[str, list[Range]]:
        """The records that have no row yet, by shard."""
        done: dict[str, list[Range]] = defaultdict(list)
        for unit in self.finished_units:
            for each in unit.slices:
                done[each.shard].append((each.start, each.stop))
        return {
            shard.url: gaps
            for shard in self.shards
            if (gaps := without((0, shard.records), [*shard.shared, *done[shard.url]]))
        }

    def close(self, now: datetime) -> None:
        """Adds up the receipts, and judges the run by the files that it was given."""
        self.units = self.finished_units
        receipts = [unit.receipt for unit in self.units if unit.receipt]
        self.counts = sum(
            (receipt.counts for receipt in receipts), Counts(repeated_ids=self.counts.repeated_ids)
        )
        seconds: Counter[str] = Counter()
        rejects: Counter[str] = Counter()
        for receipt in receipts:
            seconds.update(receipt.seconds)
            rejects.update(receipt.rejects_by_shard)
        seconds.update({"stories": self.stories.seconds} if self.stories else {})
        for shard in self.shards:
            shard.rejects = rejects[shard.url]
        self.timings = Timings(
            self.timings.started, now, {stage: round(time, 3) for stage, time in seconds.items()}
        )
        self.device = (
            ", ".join(sorted({receipt.device for receipt in receipts if receipt.device})) or "cpu"
        )
        self.problems += self._give_up_missing() + self._problems_of_given_files()

    def mark_done(self) -> None:
        self.incoming = []
        self.status, self.exit_status = "done", DONE_WITH_PROBLEMS if self.problems else DONE

    def _give_up_missing(self) -> list[str]:
        missing, problems = self.missing(), []
        for shard in self.shards:
            count = sum(stop - start for start, stop in missing.get(shard.url, []))
            if count and not shard.is_given_up:
                problems.append(
                    f"{shard.url}: {count:,} of its {shard.records:,} records could not be read,"
                    " since the file changed or vanished"
                )
            shard.is_given_up = bool(count)
        return problems

    def _problems_of_given_files(self) -> list[str]:
        files = [file for file in self.files if file.given]
        problems = [f"{file.url}: {file.problem}" for file in files if file.problem]
        names = {file.shard for file in files}
        shards = [shard for shard in self.shards if shard.url in names]
        rejected = sum(shard.rejects for shard in shards)
        records = sum(shard.records for shard in shards)
        if too_many_rejects(rejected, records):
            problems.append(
                f"{rejected:,} of {records:,} records were rejected, more than {MOST_REJECTS:.0%}"
            )
        return problems


def without(whole: Range, parts: Iterable[Range]) -> list[Range]:
    """What is left of a range when others are taken out."""
    (place, end), left = whole, []
    for start, stop in [*sorted(parts), (end, end)]:
        if place < min(start, end):
            left.append((place, min(start, end)))
        place = max(place, stop)
    return left


MANIFEST_JSON = TypeAdapter(Manifest)
RECEIPT_JSON = TypeAdapter(Receipt)

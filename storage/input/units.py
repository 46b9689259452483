"""Units: the ranges of records that are worked on, written and resumed as one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...models.errors import MainEventError
from .articles import Article, ArticleReader, Reject
from .formats import Hints, format_of
from .shards import current_stamp, read_records, side_by_side
from .survey import Survey

MOST_RECORDS = 1000
_FEWEST_RECORDS = 64
_MOST_BYTES = 8 * 2**20
_UNITS_A_WORKER = 8


@dataclass(frozen=True)
class Slice:
    """Records `start` up to `stop` of one shard."""

    shard: str
    stamp: str
    start: int
    stop: int


@dataclass(frozen=True)
class Unit:
    number: int
    slices: tuple[Slice, ...]

    @property
    def records(self) -> int:
        return sum(piece.stop - piece.start for piece in self.slices)


def plan_units(surveys: Sequence[Survey], first_number: int, workers: int) -> list[Unit]:
    """Cuts large shards and packs small ones. A damaged shard stays apart, to be redone alone."""
    total = sum(len(survey.sizes) for survey in surveys)
    most = min(MOST_RECORDS, max(_FEWEST_RECORDS, -(-total // (workers * _UNITS_A_WORKER))))
    groups = [[survey for survey in surveys if not survey.problem]]
    groups += [[survey] for survey in surveys if survey.problem]
    packed = (slices for group in groups for slices in _pack(group, most))
    return [Unit(number, slices) for number, slices in enumerate(packed, first_number)]


def _pack(surveys: Iterable[Survey], most: int) -> Iterator[tuple[Slice, ...]]:
    slices: list[Slice] = []
    records = size = 0
    for survey in surveys:
        start = 0
        for stop, record_size in enumerate(survey.sizes, 1):
            records, size = records + 1, size + record_size
            is_full = records == most or size >= _MOST_BYTES
            if is_full or stop == len(survey.sizes):
                slices.append(Slice(survey.shard.url, survey.shard.stamp, start, stop))
                start = stop
            if is_full:
                yield tuple(slices)
                slices, records, size = [], 0, 0
    if slices:
        yield tuple(slices)


def into_lanes(units: Sequence[Unit], count: int) -> list[list[Unit]]:
    """Up to `count` runs of neighbouring units with about as many records each.

    A compressed shard can only be read from its start, so one reader takes a whole run.
    """
    total, done = sum(unit.records for unit in units), 0
    lanes: list[list[Unit]] = [[] for _ in range(count)]
    for unit in units:
        lanes[min(count - 1, (2 * done + unit.records) * count // max(2 * total, 1))].append(unit)
        done += unit.records
    return [lane for lane in lanes if lane]


def read_lane(
    lane: Iterable[Unit], reader: ArticleReader
) -> Iterator[tuple[Unit, list[Article | Reject]]]:
    cursor = _Cursor(reader.hints)
    for unit in lane:
        # Only a unit's first and last shards can be shared with its neighbours.
        first, *others = unit.slices
        taken = [cursor.take(first)]
        taken += side_by_side(
            lambda piece: _Cursor(reader.hints).take(piece), others[:-1], first.shard
        )
        taken += map(cursor.take, others[-1:])
        results: list[Article | Reject] = []
        for piece, records in zip(unit.slices, taken, strict=True):
            kind = format_of(piece.shard)
            results += (
                reader.read(piece.shard, number, data, kind)
                for number, data in enumerate(records, piece.start)
            )
        yield unit, results


class _Cursor:
    """Keeps its place in a shard from one slice to the next."""

    def __init__(self, hints: Hints) -> None:
        self._hints, self._shard, self._position, self._records = hints, "", 0, iter(())

    def take(self, piece: Slice) -> list[bytes]:
        if piece.shard != self._shard:
            self._shard, self._position = piece.shard, 0
            self._records = read_records(piece.shard, self._hints)
        wanted = list(
            islice(self._records, piece.start - self._position, piece.stop - self._position)
        )
        self._position = piece.stop
        if len(wanted) != piece.stop - piece.start or current_stamp(piece.shard) != piece.stamp:
            raise MainEventError(f"{piece.shard} changed while the job was running")
        return wanted

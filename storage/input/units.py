"""Units: the records that are read, worked on, written and resumed as one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .articles import Article, ArticleReader, Reject
from .formats import codec_of, format_of
from .pieces import Piece, read_piece
from .shards import InputFile, side_by_side

MOST_RECORDS = 1000
_FEWEST_RECORDS = 64
_MOST_BYTES = 8 * 2**20
_UNITS_A_WORKER = 8
_USUAL_PACKING = 3  # of compressed news


@dataclass(frozen=True)
class Slice:
    """Records `start` up to `stop` of one shard."""

    shard: str
    start: int
    stop: int


@dataclass(frozen=True)
class Unit:
    number: int
    slices: list[tuple[Slice, Piece]]  # each with the piece that holds it


@dataclass(frozen=True)
class UnitSize:
    """Units are large, to keep the output's files few, unless that would leave workers idle."""

    share: int  # bytes of input a unit, if each worker is to get several

    @classmethod
    def for_files(cls, files: Sequence[InputFile], workers: int) -> "UnitSize":
        return cls(unpacked_size(files) // (workers * _UNITS_A_WORKER))

    def is_full(self, records: int, size: int) -> bool:
        is_enough = records >= _FEWEST_RECORDS and size >= self.share
        return is_enough or records >= MOST_RECORDS or size >= _MOST_BYTES

    def admits_row_group(self, records: int, size: int) -> bool:
        """A row group can only be read whole, so it may make a unit some times larger."""
        is_fair = records <= _FEWEST_RECORDS or size <= 2 * self.share
        return is_fair and records <= 10 * MOST_RECORDS and size <= 6 * _MOST_BYTES


def unpacked_size(files: Iterable[InputFile]) -> int:
    """An estimate, from the listing alone."""
    return sum(
        file.size * (_USUAL_PACKING if codec_of(file.url) or file.url.endswith(".parquet") else 1)
        for file in files
    )


def pack(
    slices: Iterable[tuple[Slice, Piece]], unit_size: UnitSize
) -> Iterator[list[tuple[Slice, Piece]]]:
    """Joins small slices into units, in their order."""
    joined: list[tuple[Slice, Piece]] = []
    records = size = 0
    for own, piece in slices:
        count = own.stop - own.start
        if joined and (unit_size.is_full(records, size) or records + count > MOST_RECORDS):
            yield joined
            joined, records, size = [], 0, 0
        joined.append((own, piece))
        records, size = records + count, size + piece.size
    if joined:
        yield joined


def read_unit(unit: Unit, reader: ArticleReader) -> tuple[list[Article | Reject], list[Slice]]:
    """Its records, and the slices whose files have changed or vanished since the scan."""
    pieces = [piece for _, piece in unit.slices]
    contents = side_by_side(lambda each: read_piece(each, reader.hints), pieces, pieces[0].file.url)
    results: list[Article | Reject] = []
    unread = []
    for (own, piece), records in zip(unit.slices, contents, strict=True):
        if records is None:
            unread.append(own)
            continue
        kind = format_of(piece.file.url)
        results += (
            reader.read(own.shard, number, records[number - piece.start], kind)
            for number in range(own.start, own.stop)
        )
    return results, unread

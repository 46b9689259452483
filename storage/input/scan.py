"""One quick pass over a file: it hashes the records, cuts them into pieces, and finds any damage."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile

from ...models.errors import UsageError
from .articles import Article, ArticleReader, Reject
from .formats import JSON, JSON_LINES, format_of
from .formats.parquet import PARQUET
from .pieces import Piece, checksum_of, footer_of, hash_of, spooled
from .reading import read_stream, requiring_text
from .shards import InputFile, opened, side_by_side
from .units import UnitSize

_MOST_FILES, _MOST_BYTES = 500, 64 * 2**20  # that one worker scans in a row
_TASKS_A_WORKER = 4


@dataclass(frozen=True)
class OldChecksums:
    """Formats 1 and 2 knew a file only by the CRC-32 of its records."""

    counts: frozenset[int] = frozenset()  # of the records in those files
    of_damaged: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # count and CRC, by URL


@dataclass
class Scan:
    file: InputFile
    pieces: list[Piece] = field(default_factory=list)
    hashes: bytearray = field(default_factory=bytearray)  # of each record
    problem: str | None = None  # why the file could not be read to its end
    fragments: int = 0  # bad records at a damaged file's end, which may be half written
    lacks_text: str | None = None  # the error, if no record has a text field
    checksums: dict[int, int] = field(default_factory=dict)  # of the first records, by their count
    completes_old: bool = False  # whether it has the whole of a record that an old format saw cut

    @property
    def records(self) -> int:
        return self.pieces[-1].stop if self.pieces else 0


def into_tasks(files: Sequence[InputFile], workers: int) -> list[list[InputFile]]:
    """Small files are scanned together, since each task has a cost of its own."""
    tasks: list[list[InputFile]] = []
    wanted, size = workers * _TASKS_A_WORKER, 0
    most_files = min(_MOST_FILES, -(-len(files) // wanted))
    for file in files:
        if not tasks or len(tasks[-1]) == most_files or size + file.size > _MOST_BYTES:
            tasks.append([])
            size = 0
        tasks[-1].append(file)
        size += file.size
    return tasks


@dataclass(frozen=True)
class Scanner:
    reader: ArticleReader
    unit_size: UnitSize
    spool: Callable[[bytes], str]  # stores a piece that no offset reaches, and returns its URL
    old: OldChecksums = field(default_factory=OldChecksums)

    def __call__(self, files: Sequence[InputFile]) -> list[Scan]:
        scans = [self._scan(file, checks_text=True) for file in files[:1]]
        # Once one file has a text field, the run will not be refused, and no other need be parsed.
        checks_text = not any(scan.pieces and not scan.lacks_text for scan in scans)
        return scans + side_by_side(
            lambda file: self._scan(file, checks_text), files[1:], files[0].url if files else ""
        )

    def _scan(self, file: InputFile, checks_text: bool, by_row_group: bool = True) -> Scan:
        cutter = _Cutter(self, Scan(file), by_row_group)
        scan, records = cutter.scan, cutter.records()
        with suppress(ValueError):  # an unknown kind of file, which `records` reports
            if checks_text and (kind := format_of(file.url)).has_named_fields:
                scan.lacks_text = _text_error(read_stream(file.url, records, kind, self.reader))
        for _ in records:
            pass
        if cutter.failure:
            raise cutter.failure
        if scan.problem and cutter.row_groups:  # after a lost row group, the others' rows shift
            return self._scan(file, checks_text, by_row_group=False)
        return scan


def _text_error(results: Iterator[Article | Reject]) -> str | None:
    try:
        for result in requiring_text(results):
            if not isinstance(result, Reject) or result.reason == "empty_text":
                break
    except UsageError as error:
        return str(error)
    return None


class _Cutter:
    """Fills in the scan of one file as its records pass."""

    def __init__(self, scanner: Scanner, scan: Scan, by_row_group: bool) -> None:
        self.scan = scan
        self.row_groups: dict[int, int] = {}  # how many have ended, by the count of records
        self.failure: Exception | None = None  # of the spool, which is no fault of the file
        self._scanner, self._by_row_group = scanner, by_row_group
        self._held: list[bytes] = []  # the records of the next piece
        self._size = self._crc = 0
        self._first_byte = self._end_byte = 0  # of those records, if offsets are known

    def records(self) -> Iterator[bytes]:
        try:
            for record, end_byte in self._read():
                if self._is_full():
                    self._cut()
                if self._scanner.old.counts:
                    self._note_checksum(record)
                self._held.append(record)
                self._size, self._end_byte = self._size + len(record), end_byte
                yield record
            if self._held:
                self.scan.fragments = self._count_fragments() if self.scan.problem else 0
                self._cut(is_last=True)
        except Exception as error:
            self.failure = error

    def _read(self) -> Iterator[tuple[bytes, int]]:
        """Each record, with the offset after it, or 0. Damage ends them, and is noted."""
        file, hints = self.scan.file, self._scanner.reader.hints
        try:
            kind = format_of(file.url)
            with opened(file.url) as (stream, is_plain):
                if is_plain and kind is PARQUET and self._by_row_group:
                    self._find_row_groups()
                has_lines = is_plain and kind in (JSON, JSON_LINES) and not hints.encoding
                for record in kind.split(stream, hints):
                    yield record, stream.tell() if has_lines else 0
        except Exception as error:  # each store, codec and format has its own
            self.scan.problem = str(error) or type(error).__name__

    def _find_row_groups(self) -> None:
        footer = footer_of(self.scan.file)
        groups = [footer.row_group(number) for number in range(footer.num_row_groups)]
        admits = self._scanner.unit_size.admits_row_group
        if all(admits(group.num_rows, group.total_byte_size) for group in groups):
            ends = accumulate((group.num_rows for group in groups), initial=0)
            self.row_groups = {end: number for number, end in enumerate(ends)}

    def _is_full(self) -> bool:
        return self._scanner.unit_size.is_full(len(self._held), self._size) and (
            not self.row_groups or self.scan.records + len(self._held) in self.row_groups
        )

    def _cut(self, is_last: bool = False) -> None:
        scan, records, hashes = self.scan, self._held, list(map(hash_of, self._held))
        start, stop = scan.records, scan.records + len(records)
        piece = Piece(scan.file, start, stop, self._size, checksum_of(hashes), "whole")
        if self._end_byte - self._first_byte == self._size and all(map(_is_line, records)):
            piece = replace(piece, kind="lines", span=(self._first_byte, self._end_byte))
        elif start in self.row_groups and stop in self.row_groups:
            span = self.row_groups[start], self.row_groups[stop]
            piece = replace(piece, kind="row_groups", span=span)
        elif start or not is_last:
            piece = replace(piece, kind="spooled", spool=self._scanner.spool(spooled(records)))
        scan.pieces.append(piece)
        scan.hashes += b"".join(hashes)
        self._held, self._size, self._first_byte = [], 0, self._end_byte

    def _count_fragments(self) -> int:
        url, read = self.scan.file.url, self._scanner.reader.read
        results = (read(url, 0, record, format_of(url)) for record in reversed(self._held))
        return sum(1 for _ in takewhile(lambda result: isinstance(result, Reject), results))

    def _note_checksum(self, record: bytes) -> None:
        old, count = self._scanner.old, self.scan.records + len(self._held) + 1
        cut_count, cut_crc = old.of_damaged.get(self.scan.file.url, (0, 0))
        if count == cut_count:
            crcs = accumulate(
                record, lambda crc, byte: zlib.crc32(bytes([byte]), crc), initial=self._crc
            )
            self.scan.completes_old = cut_crc in crcs
        self._crc = zlib.crc32(record, self._crc)
        if count in old.counts:
            self.scan.checksums[count] = self._crc


def _is_line(record: bytes) -> bool:
    return record.endswith(b"\n")

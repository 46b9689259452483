"""CSV and TSV, as spreadsheets and databases save them."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile

from ....models.errors import RejectedError
from .damage import DamageError, hole_in, reads_past_damage
from .format import ENCODING_ADVICE, LARGEST_RECORD, Format, Hints, pack, text_stream, unpack
from .table import HEADER_REACH, SEPARATORS, Columns, find_header

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_CODE = re.compile(r'[^\s\d"]*+\d')  # as an id, a date or a URL starts, and prose seldom does
_COMMA_IN_PROSE = re.compile(r"[^,]*+,[ \d]")
_COMMA_BETWEEN_CELLS = re.compile(r",(?! |\d{3}[ .])")
_MOSTLY = 0.8
_LINE_ENDS = "\r\n"


class _Lines(Iterator[str]):
    """Remembers the lines of the present row, so that a stray quote can give them back."""

    def __init__(self, stream: io.BufferedReader) -> None:
        csv.field_size_limit(LARGEST_RECORD + 1)
        self._text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
        self._size = 0
        self._given_back: deque[str] = deque()
        self._allowance = 1000  # of lines to give back, which keeps the time linear
        self.row: list[str] = []
        self.has_ended = False

    def __next__(self) -> str:
        self._allowance += 0 if self._given_back else 20
        line = (
            self._given_back.popleft()
            if self._given_back
            else self._text.readline(LARGEST_RECORD + 1)
        )
        self.has_ended = not line
        if self.has_ended:
            raise StopIteration
        self._size = len(line) + (self._size if self.row else 0)
        if self._size > LARGEST_RECORD:
            raise DamageError(
                f"a row exceeds {LARGEST_RECORD // 2**20} MB, or a quote is never closed"
            )
        self.row.append(line.removeprefix("\ufeff"))
        return self.row[-1]

    def keep(self, count: int) -> None:
        """Gives back all but the first lines of the row."""
        self._given_back.extendleft(reversed(self.row[count:]))
        self._allowance -= len(self.row[count:])
        if self._allowance < 0:
            raise DamageError("quotes are out of place throughout the file")
        del self.row[count:]


@reads_past_damage
def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes | DamageError]:
    lines = _Lines(text_stream(stream, hints))
    header, separator = _read_header(lines, hints)
    columns = Columns(header, hints)
    for cells in _rows(lines, separator, len(header)):
        if isinstance(cells, DamageError):
            yield cells
        elif "\0" in (row := "".join(lines.row)) and (
            hole := hole_in(row.encode(errors="replace"))
        ):
            yield hole
        elif isinstance(cells, str):
            yield pack(RejectedError("invalid_row", cells))
            if _may_hold_two_rows(row, separator, len(header)):
                yield DamageError(f"rows may have run together: {cells}")
        elif any(map(str.strip, cells)) and cells != header:
            yield pack(columns.fields(cells))
            if len(cells) < len(header) and row[-1:] not in _LINE_ENDS:
                yield DamageError("the file ends in the middle of a row")


def _read_header(lines: _Lines, hints: Hints) -> tuple[list[str], str]:
    tried: list[tuple[int, str]] = []  # the lines read so far, and the separator

    def readings() -> Iterator[list[str]]:
        for line in islice(filter(str.strip, lines), HEADER_REACH):
            first, *others = sorted(SEPARATORS, key=line.count, reverse=True)
            for separator in (first, *(other for other in others if other in line)):
                tried.append((len(lines.row), separator))
                yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))

    header = find_header(readings(), hints)
    count, separator = tried[header.place] if tried else (0, ",")
    lines.keep(count)
    if not header.has_text and _UNDECODED.search("".join(lines.row)):
        raise DamageError(f"the header is not {hints.encoding or 'UTF-8'}: {ENCODING_ADVICE}")
    return header.cells, separator


def _rows(lines: _Lines, separator: str, width: int) -> Iterator[list[str] | str | DamageError]:
    """Each row's cells, or what is wrong with it."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    broken: list[int] = []  # where a bad row has ids, until a row without prose there follows
    while True:
        lines.row = []
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is None or (len(lines.row) > 1 and _are_rows(lines.row, separator, width)):
            has_ended = lines.has_ended
            lines.keep(1)
            cells = lines.row[0].rstrip(_LINE_ENDS).split(separator)
            if separator != "\t" or len(cells) != width:  # many TSV writers never quote
                broken = broken or [n for n in _code_columns(cells) if " " not in cells[n]]
                yield f"a quote is {'never closed' if has_ended else 'out of place'}"
                if has_ended:
                    yield DamageError("the file ends inside a quoted cell")
                continue
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield f"{len(cells)} cells under {width} names: a cell with {separator!r} needs quotes"
        elif broken and cells and all(n >= len(cells) or " " in cells[n].strip() for n in broken):
            yield "the line is part of a row in which a quote is out of place"
        else:
            broken = [] if cells else broken
            yield cells


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of a quoted cell are really rows, between two stray quotes."""
    if width < 2 or lines[-1].count(separator) < width - 1:
        return False
    first, *rest = (line.rstrip(_LINE_ENDS).split(separator) for line in lines if line.strip())
    others = [cells for cells in rest if len(cells) == width]
    if len(first) != width or not others or len(others) < _MOSTLY * len(rest):
        return False
    if separator == "," and all(map(_COMMA_IN_PROSE.match, lines[1:])) and len(others) < 3:
        return False
    if codes := set(_code_columns(first)):
        return all(codes.intersection(_code_columns(cells)) for cells in others)
    is_prose = len(others) < 2 or any(f"{separator} " in line for line in lines)
    return all(cells[0] for cells in others) and (separator == "\t" or not is_prose)


def _may_hold_two_rows(line: str, separator: str, width: int) -> bool:
    """Whether a line break seems lost: there are cells to spare, and a second row could start."""
    cells = _COMMA_BETWEEN_CELLS.split(line) if separator == "," else line.split(separator)
    joints = [cell.rstrip('"') for cell in cells[1 : max(0, len(cells) - width) + 1]]
    if _CODE.match(line.lstrip('"')):
        return any(_CODE.match(joint.rpartition(" ")[2].rpartition('"')[2]) for joint in joints)
    return bool(joints)


def _code_columns(cells: list[str]) -> list[int]:
    """Up to any quote, after which the cells are in doubt."""
    sure = takewhile(lambda cell: not cell.startswith('"'), cells)
    return [column for column, cell in enumerate(sure) if _CODE.match(cell)]


DELIMITED = Format(split, unpack)

"""CSV and TSV, as spreadsheets and databases save them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from ...models.errors import RejectedError
from ..fields import Fields, plain_name
from .format import ENCODING_ADVICE, LARGEST_RECORD, Format, Hints, pack, unpack

_SEPARATORS = ",\t;|"
_HEADER_REACH = 30  # lines
_LONGEST_NAME = 40
_NULLS = frozenset(("", "NULL", "null", "\\N", "NA", "N/A", "#N/A", "NaN", "nan"))
_UNDECODED = re.compile("[\0\udc80-\udcff]")


class _Lines(Iterator[str]):
    """Remembers the lines of the present row, so that a stray quote can give them back."""

    def __init__(self, stream: io.BufferedReader, encoding: str | None) -> None:
        csv.field_size_limit(LARGEST_RECORD + 1)
        self._text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape")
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
            raise ValueError(
                f"a row exceeds {LARGEST_RECORD // 2**20} MB, or a quote is never closed"
            )
        self.row.append(line.removeprefix("\ufeff"))
        return self.row[-1]

    def keep(self, count: int) -> None:
        """Gives back all but the first lines of the row."""
        self._given_back.extendleft(reversed(self.row[count:]))
        self._allowance -= len(self.row[count:])
        if self._allowance < 0:
            raise ValueError("quotes are out of place throughout the file")
        del self.row[count:]


def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes]:
    lines = _Lines(stream, hints.encoding)
    header, separator = _read_header(lines, hints)
    for cells in _rows(lines, separator, len(header)):
        if isinstance(cells, RejectedError):
            yield pack(cells)
        elif any(map(str.strip, cells)) and cells != header:
            yield pack(_fields(header, cells, separator))
            if len(cells) < len(header) and not lines.row[-1].endswith("\n"):
                raise EOFError("the file ends in the middle of a row")


def has_text_column(stream: io.BufferedReader, hints: Hints) -> bool:
    header, _ = _read_header(_Lines(stream, hints.encoding), hints)
    return _likeness(header, hints)[0]


def is_header(line: str, hints: Hints) -> bool:
    """Whether a line is surely no prose. Each known name, a text column and tabs count as signs."""
    cells = [plain_name(cell.strip('"')) for cell in re.split(f"[{_SEPARATORS}]", line.strip())]
    signs = sum(_likeness(cells, hints)) + ("\t" in line.strip())
    return signs >= 3 and max(map(len, cells)) <= _LONGEST_NAME


def _likeness(cells: list[str], hints: Hints) -> tuple[bool, int]:
    """To a header: whether the cells name the text, and how many of our fields they name."""
    names = set(map(plain_name, cells))
    return not names.isdisjoint(hints.text_names), len(names & hints.names)


def _read_header(lines: _Lines, hints: Hints) -> tuple[list[str], str]:
    """Of the first lines, the one that names the text and the most other fields."""
    best, count, header, separator = (False, -1), 0, [], ","
    for line in islice(filter(str.strip, lines), _HEADER_REACH):
        for candidate in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=candidate, skipinitialspace=True))
            if (likeness := _likeness(cells, hints)) > best:
                best, count, header, separator = likeness, len(lines.row), cells, candidate
        if best > (True, 1):
            break
    lines.keep(count)
    if not best[0] and _UNDECODED.search("".join(lines.row)):
        raise ValueError(f"the header is not {hints.encoding or 'UTF-8'}: {ENCODING_ADVICE}")
    for name, times in Counter(map(plain_name, header)).items():
        if times > 1 and name in hints.names:
            raise ValueError(f"{times} columns are named {name!r}: rename all but one")
    return header, separator


def _rows(lines: _Lines, separator: str, width: int) -> Iterator[list[str] | RejectedError]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    while True:
        lines.row = []
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            literal = lines.row[0].removesuffix("\n").split(separator)
            if separator == "\t" and len(literal) == width:  # many TSV writers never quote
                yield literal
            elif lines.has_ended:
                yield RejectedError("invalid_row", "a quote is never closed")
                raise EOFError("the file ends inside a quoted cell") from None
            else:
                yield RejectedError("invalid_row", "a quote is out of place")
            lines.keep(1)


def _fields(header: list[str], cells: list[str], separator: str) -> Fields | RejectedError:
    if any(map(str.strip, cells[len(header) :])):
        return RejectedError(
            "invalid_row",
            f"{len(cells)} cells under {len(header)} names: a cell with {separator!r} needs quotes",
        )
    values = [None if cell.strip() in _NULLS else cell for cell in cells]
    values += [None] * (len(header) - len(cells))
    return {
        name.strip(): value for name, value in zip(header, values, strict=False) if name.strip()
    }


DELIMITED = Format(split, unpack)

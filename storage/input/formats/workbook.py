"""An Excel workbook: each sheet is a table. openpyxl streams its rows.

calamine is faster, but holds a sheet as a full grid, so one far-off cell can exhaust the memory.
"""

import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any
from zipfile import ZipFile

from ..fields import plain_name
from ..streams import BLOCK, Expansion
from .damage import DamageError
from .format import Format, Hints, pack, unpack
from .table import HEADER_REACH, Columns, Header, find_header

_LARGEST_WORKBOOK = 256 * 2**20  # unpacked; its strings must all be in memory
_MOST_ROWS = 2**20  # as in Excel
_TAG_SIZE = 100  # bytes that a parsed XML tag takes
_ROW_NUMBER = re.compile(rb'<row r="(\d{1,9})"')
_DAYS_1900_TO_1904 = 1462
_LARGEST_DAY_COUNT = 100_000  # above it are Unix times and dates like 20260309


def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes]:
    from openpyxl import load_workbook

    try:
        expansion = _check_archive(ZipFile(stream))
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        tables = [(sheet, _header(sheet, hints, expansion)) for sheet in book.worksheets]
        for sheet, header in _with_articles(tables):
            rows = _rows(sheet, len(header.cells), expansion)
            yield from _records(rows, header.cells, hints, is_1904=book.epoch.year == 1904)
    except DamageError:
        raise
    except Exception as error:  # openpyxl passes on whatever goes wrong inside it
        raise DamageError(f"the workbook cannot be read: {error.__cause__ or error}") from error


def _with_articles(tables: list[tuple[Any, Header]]) -> list[tuple[Any, Header]]:
    """The others hold notes and charts. If none has a text, rejects name the widest's columns."""
    if not tables:
        raise DamageError("the workbook has no sheet that can be read")
    if surest := max(header.has_text for _, header in tables):
        return [table for table in tables if table[1].has_text == surest]
    return [max(tables, key=lambda table: len(table[1].cells))]


def _records(
    rows: Iterator[list[str]], header: list[str], hints: Hints, *, is_1904: bool
) -> Iterator[bytes]:
    columns = Columns(header, hints)
    dates = [place for place, name in enumerate(header) if plain_name(name) in hints.date_names]
    for cells in dropwhile(header.__ne__, rows):  # past any titles and notes
        if cells != header and any(map(str.strip, cells)):
            for place in dates if is_1904 else ():
                cells[place] = _counted_from_1900(cells[place])
            yield pack(columns.fields(cells))


def _check_archive(archive: ZipFile) -> Expansion:
    """Unpacking it all first also checks each part's checksum, before any row is believed."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > _LARGEST_WORKBOOK:
        raise DamageError(f"the workbook exceeds {_LARGEST_WORKBOOK // 2**20} MB: save it as CSV")
    expansion = Expansion(sum(part.compress_size for part in parts))
    for part in parts:
        with archive.open(part) as file:
            last = -1
            while block := file.read(BLOCK):
                expansion.add(len(block) + _TAG_SIZE * block.count(b"<"))
                for number in map(int, _ROW_NUMBER.findall(block)):
                    if number <= last:  # openpyxl would skip it without a word
                        raise DamageError(f"in {part.filename}, row {number} follows row {last}")
                    last = number
    return expansion


def _header(sheet: Any, hints: Hints, expansion: Expansion) -> Header:
    sheet.reset_dimensions()  # some writers state too few rows
    header = find_header(islice(_rows(sheet, None, expansion), HEADER_REACH), hints)
    while header.cells and not header.cells[-1]:
        header.cells.pop()
    return header


def _rows(sheet: Any, width: int | None, expansion: Expansion) -> Iterator[list[str]]:
    """Those that are not empty. Without a `width`, each reaches to its last cell."""
    for number, row in enumerate(sheet.iter_rows(max_col=width, values_only=True)):
        if number == _MOST_ROWS:
            raise DamageError(f"a sheet has more than {_MOST_ROWS:,} rows")
        expansion.add(len(row))
        if row.count(None) < len(row):
            cells = ["" if cell is None else _text(str(cell)) for cell in row]
            expansion.add(sum(map(len, cells)))
            yield cells


def _text(cell: str) -> str:
    if "_x" not in cell:
        return cell
    from openpyxl.utils.escape import unescape

    # An emoji is escaped as two halves.
    return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _counted_from_1900(cell: str) -> str:
    """A date cell that has lost its format is a count of days from the workbook's epoch."""
    is_day_count = (
        cell.replace(".", "", 1).isdecimal() and 10_000 < float(cell) < _LARGEST_DAY_COUNT
    )
    return f"{float(cell) + _DAYS_1900_TO_1904:.8f}" if is_day_count else cell


WORKBOOK = Format(split, unpack)

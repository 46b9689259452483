"""An Excel workbook: each sheet is a table. openpyxl streams its rows.

calamine is faster, but holds a sheet as a full grid, so one far-off cell can exhaust the memory.
"""

import io
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ..fields import plain_name
from ..streams import BLOCK, Expansion
from .damage import DamageError
from .format import Format, Hints, pack, unpack
from .table import HEADER_REACH, Header, find_header, named_cells

_LARGEST_WORKBOOK = 256 * 2**20  # unpacked; its strings must all be in memory
_MOST_ROWS = 2**20  # as in Excel
_TAG_SIZE = 100  # bytes that a parsed XML tag takes
_DAYS_1900_TO_1904 = 1462
_LARGEST_DAY_COUNT = 100_000  # above it are Unix times and dates like 20260309


def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes]:
    from openpyxl import load_workbook

    expansion = _check_archive(ZipFile(stream))
    book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    tables = [(sheet, _header(sheet, hints, expansion)) for sheet in book.worksheets]
    # The others hold notes and charts. If none has a text, the rejects name the widest's columns.
    surest = max((header.has_text for _, header in tables), default=0)
    with_text = [table for table in tables if table[1].has_text == surest > 0]
    for sheet, header in with_text or sorted(tables, key=lambda table: len(table[1].cells))[-1:]:
        dates = [n for n, name in enumerate(header.cells) if plain_name(name) in hints.date_names]
        rows = _rows(sheet, len(header.cells), expansion)
        next((cells for cells in rows if cells == header.cells), None)  # skips titles and notes
        for cells in rows:
            if cells != header.cells and any(map(str.strip, cells)):
                for column in dates if book.epoch == datetime(1904, 1, 1) else ():
                    cells[column] = _counted_from_1900(cells[column])
                yield pack(named_cells(header.cells, cells))


def _check_archive(archive: ZipFile) -> Expansion:
    """Unpacking it all first also checks each part's checksum, before any row is believed."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > _LARGEST_WORKBOOK:
        raise DamageError(f"the workbook exceeds {_LARGEST_WORKBOOK // 2**20} MB: save it as CSV")
    expansion = Expansion(sum(part.compress_size for part in parts))
    for part in parts:
        with archive.open(part) as file:
            while block := file.read(BLOCK):
                expansion.add(len(block) + _TAG_SIZE * block.count(b"<"))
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

"""An Excel workbook. Each sheet is read as the CSV that it would be saved as."""

import csv
import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from ..streams import check_expansion, unpacked
from . import delimited
from .format import Format, Hints, unpack

_LARGEST_WORKBOOK = 256 * 2**20  # unpacked; its strings must all be in memory


def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes]:
    from openpyxl import load_workbook

    parts = ZipFile(stream).infolist()
    size = sum(part.file_size for part in parts)
    check_expansion(sum(part.compress_size for part in parts), size)
    if size > _LARGEST_WORKBOOK:
        raise ValueError(f"the workbook exceeds {_LARGEST_WORKBOOK // 2**20} MB: save it as CSV")
    hints = hints._replace(encoding=None)
    sheets = list(map(_as_csv, load_workbook(stream, read_only=True, data_only=True).worksheets))
    # The others hold notes and charts. If none has a text, the rejects name the largest's columns.
    with_text = [sheet for sheet in sheets if delimited.has_text_column(_opened(sheet), hints)]
    for sheet in with_text or sorted(sheets, key=len)[-1:]:
        yield from delimited.split(_opened(sheet), hints)


def _as_csv(sheet: Any) -> bytes:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some writers state too few rows
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in sheet.values
    )
    return text.getvalue().encode(errors="replace")


def _opened(sheet: bytes) -> io.BufferedReader:
    return unpacked(io.BytesIO(sheet))


WORKBOOK = Format(split, unpack)

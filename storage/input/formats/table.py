"""What CSV files and workbooks share: finding the header, and naming a row's cells."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..fields import Fields, plain_name
from .damage import DamageError
from .format import Hints

SEPARATORS = ",\t;|"
HEADER_REACH = 30  # rows that are not blank
_LONGEST_NAME = 40
_NULLS = frozenset(("", "NULL", "null", "\\N", "NA", "N/A", "#N/A", "NaN", "nan"))


class Header(NamedTuple):
    cells: list[str]
    place: int  # among the rows that were offered
    has_text: int  # 0 for no, 1 for a description alone, 2 for yes


def find_header(rows: Iterable[list[str]], hints: Hints) -> Header:
    """The row that names the text and the most other fields. Titles and notes may precede it."""
    best, header, width = (0, -1), Header([], 0, 0), 0
    for place, cells in enumerate(rows):
        filled = sum(map(bool, map(str.strip, cells)))
        likeness = _likeness(cells, hints)
        if not any(map(_is_value, cells)):
            width = max(width, filled)
        elif width >= max(2, filled - 1) and likeness[1] < 3:
            continue  # under a full row of names, a cell such as "article" is a value
        if likeness > best:
            best, header = likeness, Header(cells, place, likeness[0])
        if best > (2, 1):
            break
    for name, times in Counter(map(plain_name, header.cells)).items():
        if times > 1 and name in hints.names:
            raise DamageError(f"{times} columns are named {name!r}: rename all but one")
    return header


def is_header(line: str, hints: Hints) -> bool:
    """Whether a line is surely no prose. Each known name, a text column and tabs count as signs."""
    cells = [plain_name(cell.strip('"')) for cell in re.split(f"[{SEPARATORS}]", line.strip())]
    has_text, known = _likeness(cells, hints)
    signs = bool(has_text) + known + ("\t" in line.strip())
    return signs >= 3 and max(map(len, cells)) <= _LONGEST_NAME


class Columns:
    def __init__(self, header: list[str], hints: Hints) -> None:
        self._names = [name.strip() for name in header]
        self._texts = [name for name in self._names if plain_name(name) in hints.text_names]

    def fields(self, cells: list[str]) -> Fields:
        fields: Fields = {
            name: None if len(cell) <= _LONGEST_NAME and cell.strip() in _NULLS else cell
            for name, cell in zip(self._names, cells, strict=False)
            if name
        }
        for name in self._texts:  # a short row has an empty text, rather than no such field
            fields.setdefault(name, None)
        return fields


def _likeness(cells: list[str], hints: Hints) -> tuple[int, int]:
    """To a header: whether the cells name the text, and how many of our fields they name."""
    names = set(map(plain_name, cells))
    has_text = bool(names & {*hints.text_names}) + bool(names & {*hints.sure_text_names})
    return has_text, len(names & hints.names)


def _is_value(cell: str) -> bool:
    return len(cell) > _LONGEST_NAME or cell[:1].isdigit() or (cell.endswith(".") and " " in cell)

"""Publication dates in their usual spellings, as UTC."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from dateutil import parser

from ..models.text.words import fold

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
_HOURS = {
    "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "BRT": -3, "JST": 9, "SGT": 8,
}  # fmt: skip
_ZONES = {name: hours * 3600 for name, hours in _HOURS.items()}
_WEEKDAY = re.compile(r"^[^\W\d][^\d\s,]*, *(?=\d\d?\.? +[^\W\d])")  # "mar" may be a Tuesday
# Portuguese, Spanish, French, Italian and German, without accents.
_OTHER_MONTHS = (
    "janeiro enero ene janvier janv gennaio gen januar",
    "fevereiro fev febrero fevrier fevr febbraio februar",
    "marco marzo mars marz mrz",
    "abril abr avril avr aprile",
    "maio mai mayo maggio mag",
    "junho junio juin giugno giu juni",
    "julho julio juillet juil luglio lug juli",
    "agosto ago aout",
    "setembro set septiembre septembre settembre",
    "outubro out octubre octobre ottobre ott oktober okt",
    "novembro noviembre novembre",
    "dezembro dez diciembre dic decembre dicembre dezember",
)


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "as", "um", "uhr"]  # noqa: RUF012
    MONTHS: list[Any] = [  # noqa: RUF012
        (*english, *others.split())
        for english, others in zip(parser.parserinfo.MONTHS, _OTHER_MONTHS, strict=True)
    ]

    def jump(self, name: str) -> bool:
        return super().jump(fold(name))

    def month(self, name: str) -> int | None:
        return super().month(fold(name))


_PARSER = parser.parser(_Words())


def parse_date(text: str, order: str | None = None) -> datetime | None:
    """None for what is no date, or could be two, like 01/02/2024 without `order`. A time without a zone is UTC."""
    text = text.strip()
    for read in (
        _from_spreadsheet,
        _from_epoch,
        datetime.fromisoformat,
        partial(_from_prose, order=order),
    ):
        with suppress(ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
            date = read(text)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _from_spreadsheet(text: str) -> datetime:
    """A count of days, as a date cell shows it without its format: from 1954 to 2064."""
    if not 20_000 < float(text) < 60_000:
        raise ValueError(text)
    return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))


def _from_epoch(text: str) -> datetime:
    digits = len(text.partition(".")[0])
    if digits not in (9, 10, 12, 13, 16, 19):
        raise ValueError(text)
    return datetime.fromtimestamp(float(text) / 1000 ** ((digits - 8) // 3), UTC)


def _from_prose(text: str, order: str | None) -> datetime:
    """Reads the text under two sets of assumptions, and accepts it only if neither mattered."""
    text, year_first = _WEEKDAY.sub("", text[:80]), text[:4].isdigit()
    read = partial(_PARSER.parse, text, tzinfos=_ZONES)
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        one = read(default=datetime(2000, 1, 1), dayfirst=order == DAY_FIRST and not year_first)
        other = read(default=datetime(2004, 3, 3), dayfirst=order != MONTH_FIRST and not year_first)
    if one != other:
        raise ValueError(text)
    return one

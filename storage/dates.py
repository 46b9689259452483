"""Publication dates in their usual spellings, as UTC."""

import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from dateutil import parser

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
_HOURS = {
    "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "BRT": -3, "JST": 9, "SGT": 8,
}  # fmt: skip
_ZONES = {name: hours * 3600 for name, hours in _HOURS.items()}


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
    year_first = text[:4].isdigit()
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        one = parser.parse(
            text[:80],
            default=datetime(2000, 1, 1),
            tzinfos=_ZONES,
            dayfirst=order == DAY_FIRST and not year_first,
        )
        other = parser.parse(
            text[:80],
            default=datetime(2004, 3, 3),
            tzinfos=_ZONES,
            dayfirst=order != MONTH_FIRST and not year_first,
        )
    if one != other:
        raise ValueError(text)
    return one

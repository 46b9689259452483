"""Finds the words that name a day, such as "last night" or "19 July", and works out the date."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..text.timestamp import Timestamp

_WEEKDAYS: Sequence[str] = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS: Sequence[str] = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_DAYS_FROM_TODAY = {"yesterday": -1, "last night": -1, "tomorrow": 1}

_WEEKDAY = "|".join(_WEEKDAYS)
_MONTH = (
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
)
_DAY = re.compile(
    rf"\b(?=[A-Z0-9tlnoyfs])(?:(?:(?:{_WEEKDAY}),? \(?)?"
    rf"(?:(?P<month>{_MONTH}) (?P<day>\d\d?)(?:st|nd|rd|th)?(?![,.:]\d)"
    rf"|(?P<day_first>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month_last>{_MONTH}))"
    r"(?:,? (?P<year>[12]\d{3})|,? (?P<which_year>last|this|next) year)?"
    r"|(?P<iso>[12]\d{3}-\d\d-\d\d)"
    rf"|(?:(?P<which>[Ll]ast|[Nn]ext|[Tt]his(?: past| coming)?) )?(?P<weekday>{_WEEKDAY})"
    r"(?: (?:of )?(?P<week>last|next) week)?"
    r"|(?P<near>[Tt]oday|[Tt]onight|[Yy]esterday|[Tt]omorrow|[Ll]ast night|[Oo]vernight"
    r"|[Tt]his (?:morning|afternoon|evening))"
    rf"|(?P<ago>(?i:{'|'.join(_COUNTS)})) days ago)(?!\w)"
)
# Each day has one of these, which are far quicker to look for.
_HINTS = ("day", "night", "morrow", "his mor", "his aft", "his eve")
_DIGIT = re.compile("[0-9]")
_MONTH_OR_ISO = re.compile("|".join([*_MONTHS, r"-\d\d-"]))
_FUTURE = re.compile(
    r" (?:will|shall|until|ahead of|upcoming|plans to|takes? (?:place|effect)"
    r"|(?:is|are) (?:to|due)|(?:due|set|scheduled|slated|expected|planned|going) (?:to|for)"
    r"|(?:opens|begins|starts|resumes|meets|votes|arrives|expires)(?= on | next | [A-Z][a-z]{2,5}day))\b"
)
_PAST = re.compile(
    r" (?<! be )(?<! the )(?<! a )(?<! an )(?:[a-z]{2,20}(?<!e)ed|agreed|said|told|was|were|had"
    r"|shot|won|lost|took|began|fell|struck|met|made|left|found|came|went|broke|since)\b"
)
_LONGEST_CLAUSE = 300  # characters in which to look for the tense
_BEFORE_HINT = 20  # characters, as in "this coming Wednes"
_SMALL_HOURS = 5  # until then, "tonight" in the past tense is the evening before
_SOON = timedelta(60)


class Today(NamedTuple):
    """The day on which an article was written."""

    day: date | None  # None if that hangs on a zone that is not known
    earliest: date
    latest: date
    is_small_hours: bool = False

    @classmethod
    def of(cls, published: Timestamp, zone: str | None) -> "Today":
        """`zone` is that of the article's place. Feeds turn local times into UTC."""
        utc = published.utc
        stated = utc + (published.offset or timedelta())
        if not published.has_time:
            return cls(stated.date(), stated.date(), stated.date())
        if not (zone or published.offset):
            # From 8:00 UTC, the Americas have the same date.
            west, east = utc - timedelta(hours=8), utc + timedelta(hours=9)
            return cls(utc.date() if west.date() == utc.date() else None, west.date(), east.date())
        there = utc.astimezone(ZoneInfo(zone)) if zone else stated
        local = stated if published.offset else there
        earliest, latest = sorted([local.date(), there.date()])
        return cls(local.date(), earliest, latest, local.hour < _SMALL_HOURS)


class Day(NamedTuple):
    start: int
    end: int
    date: date
    form: str  # "full", "month", "weekday" or "near"
    is_future: bool  # by the sentence's tense


def days_in(sentence: str, today: Today | None) -> Iterator[Day]:
    """Without `today`, only a full date counts."""
    hints = [place for hint in _HINTS if (place := sentence.find(hint)) >= 0]
    if month := _DIGIT.search(sentence) and _MONTH_OR_ISO.search(sentence):
        hints.append(month.start())
    if not hints:
        return
    for found in _DAY.finditer(sentence, max(min(hints) - _BEFORE_HINT, 0)):
        is_future = _is_future(sentence, *found.span())
        with suppress(ValueError):  # 31 June
            form, day = _resolve(found, today, is_future)
            if day:
                yield Day(*found.span(), day, form, is_future)


def _resolve(found: re.Match[str], today: Today | None, is_future: bool) -> tuple[str, date | None]:
    if found["iso"]:
        return "full", date.fromisoformat(found["iso"])
    if name := found["month"] or found["month_last"]:
        month, day = _MONTHS.index(name[:3]) + 1, int(found["day"] or found["day_first"])
        if found["year"]:
            return "full", date(int(found["year"]), month, day)
        return "month", today and _in_year(month, day, found["which_year"], today, is_future)
    if found["weekday"]:
        return "weekday", today and _weekday(found, today, is_future)
    return "near", today and _near(found, today, is_future)


def _in_year(month: int, day: int, which: str | None, today: Today, is_future: bool) -> date | None:
    if which:
        return date(today.latest.year + ("last", "this", "next").index(which) - 1, month, day)
    # "Called a June 8 election" is in the past tense too, so what comes soon is not a year ago.
    first = today.earliest - _SOON if is_future else today.latest + _SOON - timedelta(365)
    return date(first.year + ((month, day) <= (first.month, first.day)), month, day)


def _weekday(found: re.Match[str], today: Today, is_future: bool) -> date:
    weekday, which = _WEEKDAYS.index(found["weekday"]), (found["which"] or "").lower()
    day = today.day or today.earliest
    if found["week"]:
        return day + timedelta(weekday - day.weekday() + (7 if found["week"] == "next" else -7))
    if which in ("next", "this coming"):
        return day + timedelta((weekday - day.weekday() - 1) % 7 + 1)
    if which in ("last", "this past"):
        return day - timedelta((day.weekday() - weekday - 1) % 7 + 1)
    if is_future:
        return today.earliest + timedelta((weekday - today.earliest.weekday()) % 7)
    return today.latest - timedelta((today.latest.weekday() - weekday) % 7)


def _near(found: re.Match[str], today: Today, is_future: bool) -> date | None:
    if not today.day:
        return None
    if found["ago"]:
        return today.day - timedelta(_COUNTS[found["ago"].lower()])
    words = found["near"].lower()
    is_late = words in ("tonight", "this evening", "this afternoon")
    if is_late and today.is_small_hours and not is_future:
        return today.day - timedelta(1)
    return today.day + timedelta(_DAYS_FROM_TODAY.get(words, 0))


def _is_future(sentence: str, start: int, end: int) -> bool:
    """By the last verb before the words, or else the first after them."""
    first, last = max(start - _LONGEST_CLAUSE, 0), end + _LONGEST_CLAUSE
    futures = [found.span() for found in _FUTURE.finditer(sentence, first, last)]
    if before := [own_end for own_start, own_end in futures if own_start < start]:
        return not _PAST.search(sentence, before[-1], start)
    return bool(futures) and not _PAST.search(sentence, first, futures[0][0])

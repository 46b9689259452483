"""Publication dates in their usual spellings. Every format's dates are read here.

The zone is read here too, since libraries guess at names such as IST or turn the sign of GMT+2.
dateutil reads the rest if it is in digits or English, and the slower dateparser if it is not.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from ...models.text.timestamp import Timestamp

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
_LONGEST = 100  # characters
_YEARS = range(1600, 2200)  # others are placeholders, or of another calendar
_UNIX_ZERO = datetime(1970, 1, 1, tzinfo=UTC)

# By hours from UTC. Names of several zones, such as IST, are left out, unless mail defines them.
_ZONE_NAMES = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET",
    -4: "EDT CLT VET BOT", -3.5: "NST", -3: "ADT ART BRT CLST UYT", -2.5: "NDT", -2: "BRST",
    0: "Z UT UTC GMT WET", 1: "BST CET MET MEZ WAT WEST", 2: "CAT CEST EET MESZ MEST SAST",
    3: "EAT EEST IDT MSK МСК TRT", 3.5: "IRST", 4.5: "AFT", 5: "PKT", 5.75: "NPT", 7: "ICT WIB",
    8: "AWST HKT MYT PHT SGT WITA", 9: "JST KST WIT", 9.5: "ACST", 10: "AEST", 10.5: "ACDT",
    11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_HOURS = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
_REGIONS = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}  # fmt: skip
# Without a list dateparser tries 200 languages, which takes seconds and lets rare ones claim words.
_IN_LATIN_SCRIPT = (
    "en es pt fr de it nl pl cs sk sl hr sr ro hu tr sv da nb fi et lv lt ca id ms vi tl sw af"
)
_IN_OTHER_SCRIPTS = "zh ja ko ru uk bg sr el ar he fa ur hi bn ta th"
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3000-\ud7ff]")

_NUMBER = re.compile(r"\d{1,19}(?:\.\d{1,20})?")
_DIGITS_ONLY = re.compile(r"(?:1[89]|20)\d{6}(?:\d{4}|\d{6})?")  # 202403051030
_HOUR_OR_UNIX_TIME = re.compile(r"20[0-2]\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d")  # 2024030510
_ISO = re.compile(r"\d{4}-?(?:W|\d\d-?\d\d(?:$|[Tt ]\d\d))")
_OFFSET = re.compile(
    r"(?:(?:GMT|UTC?) ?|(?<=[\d M.]))([-+−])(\d\d?)(?::?(\d\d))?"
    r"(?: ?[(\[][^()]{1,50}[)\]]| [A-Z]{2,5})?\)?(?=$| \d{4}$)",  # the zone's name may follow
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{1,20}(?:/[A-Za-z_/-]{1,30})?")
_CLOCK = re.compile(
    r"(?<![\d:])(\d\d?)(?:[:h]|\.(?=\d\d ?(?i:[ap]\.?m|uhr)))(\d\d)(?::(\d\d))?(?!\d)"
)
_ENDS_IN_TIME = re.compile(r"(?:[:h]\d\d(?:[.,]\d{1,9})?|[AaPp]\.?[Mm]\.?) ?$")
_LABEL = re.compile(r"^(?:first |last )?(?:published|posted|updated)(?: on| at)?:? ", re.IGNORECASE)
_WEEKDAY = re.compile(r"^[^\W\d][^\d\s,]{0,20}, ?(?=\d\d?\.? [^\W\d])")  # "mar" may be a Tuesday
_DAY_IN_DIGITS = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?(?!\d)")


def parse_date(text: str, order: str | None = None) -> Timestamp | None:
    """None for what is no date, or could be two, like 01/02/2024 without `order`.

    A time without a zone is taken for UTC.
    """
    try:
        date = _read(text.strip(), order)
        utc = date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, LookupError, OSError):
        return None
    if utc.year not in _YEARS or utc == _UNIX_ZERO:
        return None
    return Timestamp(utc, date.time() != time.min, date.utcoffset())


def _read(text: str, order: str | None) -> datetime:
    if len(text) > _LONGEST:
        raise ValueError(text)
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    if _ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    text, zone = _split_zone(_WEEKDAY.sub("", _LABEL.sub("", text)))
    return _from_words(text, order).replace(tzinfo=zone)


def _from_number(text: str) -> datetime:
    whole = text.partition(".")[0]
    if 20_000 < float(text) < 60_000:  # a spreadsheet's count of days, from 1954 to 2064
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    if _DIGITS_ONLY.fullmatch(whole):
        return datetime.fromisoformat(f"{whole[:8]}T{whole[8:] or '00'}")
    if _HOUR_OR_UNIX_TIME.fullmatch(text):
        raise ValueError(text)
    if len(whole) in (9, 10, 12, 13, 16, 19):  # Unix time, in seconds or a thousandth part
        return datetime(1970, 1, 1) + timedelta(
            seconds=float(text) / 1000 ** ((len(whole) - 8) // 3)
        )
    raise ValueError(text)


def _split_zone(text: str) -> tuple[str, tzinfo | None]:
    """The text without its zone, and the zone. A stated offset beats a name."""
    zone = None
    offset = _OFFSET.search(text)
    # Without a time before it, "-2024" is the end of a day.
    if offset and (offset[0][0] != "-" or _ENDS_IN_TIME.search(text, 0, offset.start())):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        if size > timedelta(hours=14):
            raise ValueError(text)
        text, zone = _without(offset), timezone(size if offset[1] == "+" else -size)
    for word in _WORD.finditer(text):
        if named := _named_zone(word[0]):
            text, zone = _without(word), zone or named
            break
    return " ".join(re.sub(r"[][()|·•@]| [-–—] ", " ", text).split()), zone


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}"


def _named_zone(name: str) -> tzinfo | None:
    if "/" in name or name in _REGIONS:
        return ZoneInfo(_REGIONS.get(name, name))
    hours = _HOURS.get(name.upper())
    return None if hours is None else timezone(timedelta(hours=hours))


def _from_words(text: str, order: str | None) -> datetime:
    """Minutes and seconds are set aside, so that a night has few texts to read."""
    clock = _CLOCK.search(text)
    if not clock:
        date = _day_and_hour(text, order)
    elif date := _day_and_hour(f"{text[: clock.end(1)]}:00:00{text[clock.end() :]}", order):
        date = date.replace(minute=int(clock[2]), second=int(clock[3] or 0))
    if date is None:
        raise ValueError(text)
    return date


@lru_cache(maxsize=4096)
def _day_and_hour(text: str, order: str | None) -> datetime | None:
    """Reads the text under each order that it may have, and accepts it only if they agree."""
    if text[:4].isdigit():
        orders = ["YMD"]
    else:
        orders = {DAY_FIRST: ["DMY"], MONTH_FIRST: ["MDY"]}.get(order or "", ["DMY", "MDY"])
    try:
        readings = _in_english(text, orders)
    except ValueError:
        readings = _in_any_language(text, orders)
    date = readings.pop() if len(readings) == 1 else None
    return None if date is None or date.tzinfo else date  # a zone that is not known here


def _in_english(text: str, orders: list[str]) -> set[datetime]:
    from dateutil.parser import parse

    # Under two defaults, a text that lacks its day, month or year has two readings.
    return {
        parse(text, default=default, dayfirst=order == "DMY", tzinfos=_any_zone)
        for default, order in (
            (datetime(2000, 1, 1), orders[0]),
            (datetime(2004, 3, 3), orders[-1]),
        )
    }


def _any_zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Marks a zone that dateutil would drop with a warning."""
    return None if name is None and offset is None else UTC


def _in_any_language(text: str, orders: list[str]) -> set[datetime]:
    if not (_DAY_IN_DIGITS.search(text) or re.search(r"\d{4}", text)):
        return set()  # no year
    orders = orders if _DAY_IN_DIGITS.search(text) else orders[:1]
    languages = _IN_OTHER_SCRIPTS if _OTHER_SCRIPT.search(text) else _IN_LATIN_SCRIPT
    readings = (_parser(languages, order).get_date_data(text).date_obj for order in orders)
    return set(filter(None, readings))


@cache
def _parser(languages: str, order: str) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    # A date's reading must not depend on the dates before it.
    return DateDataParser(
        languages.split(), try_previous_locales=False, use_given_order=True, settings=settings
    )

"""Places by name, from GeoNames (geonames.org, CC BY 4.0). `labels/gazetteer.py` builds the table."""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..text.memo import Memo
from ..text.words import fold

TABLE = Path(__file__).parent / "gazetteer.tsv.gz"
TOWN, COUNTY, REGION, COUNTRY = "town", "county", "region", "country"
NAMES_KEPT = 10_000  # in each memo of names

_PLAIN = str.maketrans("-–", "  ", ".'’‘`")
_SHORT_FORMS = {"saint": "st", "mount": "mt", "fort": "ft", "co": "county"}


class Location(NamedTuple):
    kind: str
    country: str  # ISO 3166-1 alpha-2
    region: str  # GeoNames' code for the state or province; empty for a country
    latitude: float  # an area has those of its most central town
    longitude: float
    weight: int  # how likely the name is to mean this place: its population, or less for an alias
    zone: str  # of time


def key_of(name: str) -> str:
    """Case, accents and full stops do not count, and "Saint" is "St"."""
    words = (name.lower() if name.isascii() else fold(name)).translate(_PLAIN).split()
    return " ".join(map(_SHORT_FORMS.get, words, words)).removeprefix("the ")


def locations_named(name: str) -> tuple[Location, ...]:
    """The most likely first. A state's abbreviation is found only with its comma: ", Calif."."""
    return _LOCATIONS[name]


def _look_up(name: str) -> tuple[Location, ...]:
    lines, key = _lines(), key_of(name).encode()
    first = bisect_left(lines, key + b"\t")
    if first == len(lines) or not lines[first].startswith(key + b"\t"):
        return ()
    rows = lines[first : bisect_left(lines, key + b"\n", first)]
    return tuple(
        Location(kind, country, region, float(latitude), float(longitude), int(weight), zone)
        for _, kind, country, region, latitude, longitude, weight, zone in (
            row.decode().split("\t") for row in rows
        )
    )


@cache
def _lines() -> list[bytes]:
    """Sorted by key, so they need no parsing until a name is looked up."""
    return gzip.decompress(TABLE.read_bytes()).split(b"\n")


_LOCATIONS = Memo(_look_up, NAMES_KEPT)

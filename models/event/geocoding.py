"""Which of its namesakes a place's name means, judged by size and by the article's other places."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text.memo import Memo
from .gazetteer import COUNTRY, NAMES_KEPT, TOWN, Location, locations_named

_SURE = 0.8  # the share of the odds from which a reading is taken
# How many times likelier a reading is if all the other places lie in its area.
_SAME_REGION, _SAME_COUNTRY = 500, 10
_NAMED_COUNTRY = 0.3  # what naming a country counts for each of its regions
_UNLISTED = 2000  # the weight of a name's readings that the gazetteer lacks, such as a district
WELL_KNOWN = 300_000  # the weight from which a name needs no other place to bear it out
_STRAY = 0.05  # of the best support, below which a country has nothing to do with the article
_NEAR = 1.0  # degrees, within which two readings are one place


class Geocode(NamedTuple):
    country: str | None = None  # may be known alone, as for "Springfield"
    location: Location | None = None


def geocode(name: str, others: Iterable[str], within: Sequence[Location] = ()) -> Geocode:
    """`within` has the readings of the area that follows the name, as in "Paris, Texas"."""
    readings = locations_named(name)
    if within:
        readings = [place for place in readings if any(lies_in(place, area) for area in within)]
        if not readings:  # a village that the gazetteer lacks
            countries = {area.country for area in within}
            return Geocode(countries.pop() if len(countries) == 1 else None)
    if not readings:
        return Geocode()
    support = _support(others)
    odds = {place: _odds(place, support) for place in readings}
    best = max(odds, key=odds.__getitem__)
    enough = _SURE * (sum(odds.values()) + (0 if within else _UNLISTED))
    is_out_of_place = not within and support[best.country] < _STRAY * max(
        support.values(), default=0
    )
    if is_out_of_place and best.kind == TOWN and best.weight < WELL_KNOWN:
        return Geocode()
    if sum(odds[place] for place in odds if place.country == best.country) < enough:
        return Geocode()
    alike = [place for place in odds if _are_alike(place, best)]
    if sum(odds[place] for place in alike) < enough:
        return Geocode(best.country)
    # "Madrid" is the city rather than its region, but a region's village does not stand for it.
    towns = (place for place in alike if place.kind == TOWN and place.weight > best.weight / 10)
    return Geocode(best.country, next(towns, best))


def lies_in(place: Location, area: Location) -> bool:
    return place.country == area.country and (area.kind == COUNTRY or place.region == area.region)


def _odds(place: Location, support: dict[str, float]) -> float:
    in_country = support[place.country]
    in_region = in_country if place.kind == COUNTRY else support[_region(place)]
    if place.country != "US":  # which half of all news names, wherever it happens
        in_region += _NAMED_COUNTRY * support[f"{place.country} "]
    return place.weight * (1 + _SAME_COUNTRY * in_country) * (1 + _SAME_REGION * in_region)


def _support(others: Iterable[str]) -> dict[str, float]:
    """The share of the other places that lies in each country and region."""
    known = [areas for other in others if (areas := _AREAS[other])]
    support: dict[str, float] = defaultdict(float)
    for areas in known:
        for area, share in areas.items():
            support[area] += share / len(known)
    return support


def _are_alike(one: Location, other: Location) -> bool:
    distance = abs(one.latitude - other.latitude) + abs(one.longitude - other.longitude)
    return lies_in(one, other) or lies_in(other, one) or distance < _NEAR


def _region(place: Location) -> str:
    return f"{place.country} {place.region}"


def _areas(name: str) -> dict[str, float]:
    """The chance that the name lies in each country and region."""
    readings, shares = locations_named(name), defaultdict(float)
    total = sum(place.weight for place in readings) + _UNLISTED
    for place in readings:
        shares[place.country] += place.weight / total
        shares[_region(place)] += place.weight / total
    return shares


_AREAS = Memo(_areas, NAMES_KEPT)

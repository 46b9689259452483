"""Which of its namesakes a place's name means, judged by size and by the article's other places."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text.memo import Memo
from .gazetteer import COUNTRY, TOWN, Location, locations_named

_SURE = 0.8  # the share of the odds from which a reading is taken
# How many times likelier a reading is if another place of the article surely lies in its area.
_SAME_REGION, _SAME_COUNTRY = 300, 10
_NAMED_COUNTRY = 0.3  # what naming a country counts for each of its regions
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
    support: dict[str, float] = defaultdict(float)
    for other in others if len(readings) > 1 else ():
        for area, share in _AREAS[other].items():
            support[area] += share
    odds = {place: _odds(place, support) for place in readings}
    best, enough = max(odds, key=odds.__getitem__), _SURE * sum(odds.values())
    if sum(odds[place] for place in odds if place.country == best.country) < enough:
        return Geocode()
    alike = [place for place in odds if _are_alike(place, best)]
    if sum(odds[place] for place in alike) < enough:
        return Geocode(best.country)
    # "Madrid" is the city rather than its region, but "Texas" is not the village of that name.
    towns = (place for place in alike if place.kind == TOWN and place.weight > best.weight / 10)
    return Geocode(best.country, next(towns, best))


def lies_in(place: Location, area: Location) -> bool:
    return place.country == area.country and (area.kind == COUNTRY or place.region == area.region)


def _odds(place: Location, support: dict[str, float]) -> float:
    in_country = support[place.country]
    in_region = in_country if place.kind == COUNTRY else support[_region(place)]
    if place.country != "US":  # which half of all news names, wherever it happens
        in_region += _NAMED_COUNTRY * support[f"{place.country} "]
    return (
        place.weight
        * (1 + _SAME_COUNTRY * min(in_country, 1))
        * (1 + _SAME_REGION * min(in_region, 2))
    )


def _are_alike(one: Location, other: Location) -> bool:
    distance = abs(one.latitude - other.latitude) + abs(one.longitude - other.longitude)
    return lies_in(one, other) or lies_in(other, one) or distance < _NEAR


def _region(place: Location) -> str:
    return f"{place.country} {place.region}"


def _areas(name: str) -> dict[str, float]:
    """The chance that the name lies in each country and region. A country is its own region."""
    readings, shares = locations_named(name), defaultdict(float)
    total = sum(place.weight for place in readings)
    for place in readings:
        shares[place.country] += place.weight / total
        shares[_region(place)] += place.weight / total
    return shares


_AREAS = Memo(_areas)

"""What must stay in an abstract once other words do, so that deleting cannot change the claim."""

from typing import NamedTuple


class Tie(NamedTuple):
    """If any word of `scope` is kept, all of `needs` must be."""

    scope: range
    needs: range


def at(place: int, count: int = 1) -> range:
    return range(place, place + count)


def together(places: range) -> Tie:
    return Tie(places, places)

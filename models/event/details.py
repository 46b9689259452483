"""Who, where, when and what kind: all that the event's columns say of one article."""

from datetime import date
from typing import NamedTuple

from ..extractive.extractor import Extractor
from ..text.document import Document
from ..text.timestamp import Timestamp
from .actor import find_actor
from .agency import wire_agency
from .choice import choose
from .dating import LEAST_SURE_OF_DATE, date_candidates
from .days import Today
from .event import Mention
from .gazetteer import Location
from .genre import OTHER, genre_features, genre_of
from .mentions import find_mentions
from .names import find_names
from .place import LEAST_SURE_OF_PLACE, Places
from .weights import DATE, PLACE, load_heads

LANGUAGE = "en"  # of the models


class Details(NamedTuple):
    """None means not known."""

    agency: str | None
    genre: str | None = None
    mentions: list[Mention] | None = None
    actor: str | None = None
    place: str | None = None
    country: str | None = None
    location: Location | None = None
    day: date | None = None


def details_of(document: Document, published: Timestamp | None, extractor: Extractor) -> Details:
    """The extractor's `model` may be a folder that `train events` saved."""
    agency = wire_agency(document.text)
    if document.language != LANGUAGE:
        return Details(agency)
    ranker, model = extractor.ranker, extractor.model
    main, heads = ranker.main_event(document), load_heads(model)
    genre = genre_of(genre_features(document, main, ranker.roles(document)), heads)
    mentions = find_mentions(document, model)
    if genre == OTHER:  # a recipe or a list has no event
        return Details(agency, genre, mentions)
    places = Places(document, find_names(document, model))
    key = choose(places.candidates(main, genre), heads[PLACE], LEAST_SURE_OF_PLACE)
    country, location = places.geocode(key) if key else (None, None)
    zone = published and published.has_time and (location.zone if location else places.zone())
    today = published and Today.of(published, zone or None)
    return Details(
        agency,
        genre,
        mentions,
        find_actor(document, int(main.scores.argmax()), model),
        key and places.wording(key),
        country,
        location,
        choose(date_candidates(document, main, today), heads[DATE], LEAST_SURE_OF_DATE),
    )

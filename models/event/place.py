"""The places that an article names, with the cues that tell where its event happened."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..extractive.ranker import MainEvent
from ..text.document import Document
from ..text.memo import Memo
from .choice import Candidate, bucket, context_cues, sentence_cues
from .gazetteer import NAMES_KEPT, Location, key_of, locations_named
from .geocoding import Geocode, geocode, lies_in
from .names import Name
from .place_names import DATELINE, TITLE, Use, area_after, is_well_known, kind_of, uses_of_places

LEAST_SURE_OF_PLACE = 0.4  # the probability below which it is not known

_OPENING = 6  # sentences, up to which a text has little room to repeat a name
_MOST_CANDIDATES = 7
_REACH = 30  # characters before a name in which to look for "in"
_IN = re.compile(
    r"\b(?:[Ii]n|near|outside|across|off|hit|struck|(?:city|town|village|capital) of) (?:[a-z]{2,12} ){0,2}$"
)
_KEYS = Memo(key_of, NAMES_KEPT)


class Places:
    """An article's uses of place names, by the gazetteer's key."""

    def __init__(self, document: Document, names: Sequence[Name]) -> None:
        self._length = "opening" if len(document) <= _OPENING else "article"
        self.uses: dict[str, list[Use]] = {}
        for use in uses_of_places(document, names):
            self.uses.setdefault(_KEYS[use.text], []).append(use)
        # Many towns share their names with words and people, so a title alone does not make one.
        for key, uses in list(self.uses.items()):
            if all(use.role == TITLE for use in uses) and not is_well_known(key):
                del self.uses[key]

    def candidates(self, main: MainEvent, genre: str) -> list[Candidate[str]]:
        """Their values are keys."""
        keys = list(self.uses)[:_MOST_CANDIDATES]
        most = max((len(self.uses[key]) for key in keys), default=0)
        kinds = Counter[str]()
        candidates = [Candidate[str](None, "", ["none", f"none of {bucket(len(keys))}", genre])]
        # Those that the main event is said to happen in.
        sites = {key for key in keys if any(_is_site(use, main) for use in self.uses[key])}
        readings = {key: own[0] for key in keys if (own := locations_named(key))}
        for order, key in enumerate(keys):
            uses, kind = self.uses[key], kind_of(key)
            cues = [
                f"name {key}",
                f"ends in {key.rpartition(' ')[2]}",
                f"order {bucket(order)}",
                f"{kind} number {bucket(kinds[kind])}",
                f"uses {bucket(len(uses))} in {self._length}",
                f"{kind} of {min(len(keys), 4)} in {self._length}",
                f"most used {len(uses) == most}",
                f"{uses[0].role} is site {key in sites} of {min(len(sites), 2)}",
                f"{kind} is site {key in sites} in {genre}",
                f"{kind} as {uses[0].role} is site {key in sites}",
                *_nesting(key, readings, sites),
                *self._cues(key, kind, main),
            ]
            kinds[kind] += 1
            candidates.append(Candidate(key, self.wording(key), list(dict.fromkeys(cues))))
        return candidates

    def wording(self, key: str) -> str:
        """ "Paris" rather than a dateline's "PARIS", if the article has both."""
        uses = self.uses[key]
        return next((use.text for use in uses if not use.text.isupper()), uses[0].text)

    def geocode(self, key: str) -> Geocode:
        others = (
            other
            for other, uses in self.uses.items()
            if other != key and (is_well_known(other) or any(use.is_surely_place for use in uses))
        )
        return geocode(key, others, next(filter(None, map(area_after, self.uses[key])), ()))

    def zone(self) -> str | None:
        """The time zone of the dateline, or else of the first place."""
        keys = [key for key, uses in self.uses.items() if any(use.is_surely_place for use in uses)]
        location = self.geocode(keys[0]).location if keys else None
        return location and location.zone

    def _cues(self, key: str, kind: str, main: MainEvent) -> Iterator[str]:
        uses, readings = self.uses[key], locations_named(key)
        yield kind
        yield f"{kind} of size {len(str(readings[0].weight)) if readings else 0}"
        yield f"first as {uses[0].role}"
        for use in uses:
            yield f"as {use.role}"
        for use in uses[:2]:
            yield f"{kind} as {use.role}"
            if use.role != DATELINE:
                yield from sentence_cues(use.sentence, main)
                around = context_cues(use.line, use.start, use.start + len(use.text))
                yield from around
                yield f"{around[0]} in main {use.sentence in main.places}"
            if area_after(use):
                yield "area after"


def _is_site(use: Use, main: MainEvent) -> bool:
    return use.sentence in main.places and bool(
        _IN.search(use.line, max(use.start - _REACH, 0), use.start)
    )


def _nesting(key: str, readings: dict[str, Location], sites: set[str]) -> Iterator[str]:
    """A town is a better answer than the region that is named with it."""
    if own := readings.get(key):
        for name, other in readings.items():
            if other.country == own.country and other.kind != own.kind:
                is_near = lies_in(own, other) or lies_in(other, own)
                yield f"{own.kind} with {other.kind} {is_near} {name in sites}"

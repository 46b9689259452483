"""The places that an article names, with the cues that tell where its event happened."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..extractive.ranker import MainEvent
from ..text.datelines import DAY
from ..text.document import Document, tidy
from ..text.memo import Memo
from .choice import Candidate, bucket, context_cues, sentence_cues
from .gazetteer import COUNTRY, REGION, Location, key_of, locations_named
from .geocoding import Geocode, geocode, lies_in
from .names import Name

LEAST_SURE_OF_PLACE = 0.3  # the probability below which it is not known

_SENTENCES = 25  # later ones seldom say where it happened
_LEAD = 3  # sentences
_LONGEST_TITLE = 300  # characters
_MOST_CANDIDATES = 12
_LONGEST = 4  # words in a place's name
_LARGE = 300_000  # people, from which a name means the place wherever it stands
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w.'’]{0,30}+(?:[ -][A-ZÀ-Þ][\w.'’]{0,30}+){0,5}")
_AREA_AFTER = re.compile(r"\.?, (?:the )?((?:[A-Z][A-Za-z.]{1,15} ?){1,3})")
_POSSESSIVE = re.compile(r"['’][sS]?$|(?<=[a-z]{3})\.$")
_DATELINE_END = re.compile(rf"\(|{DAY}")
_WIRED = re.compile("[,(]")
_QUARTER = re.compile(r"(?i:north|south)?(?i:east|west)?(?:ern)? |Downtown |Central |City of ")
_KEYS = Memo(key_of)


class Use(NamedTuple):
    """One use of a place's name."""

    text: str
    role: str  # "dateline", "title", or the kind of name that it is or is part of
    sentence: int
    line: str  # the dateline, title or sentence
    start: int


class Places:
    """An article's uses of place names, by the gazetteer's key."""

    def __init__(self, document: Document, names: Sequence[Name]) -> None:
        self.uses: dict[str, list[Use]] = {}
        for use in _uses(document, names):
            self.uses.setdefault(_KEYS[use.text], []).append(use)
        # Many towns share their names with words and people, so those need another use.
        for key, uses in list(self.uses.items()):
            if all(use.role == "title" for use in uses) and not _is_large(key):
                del self.uses[key]

    def candidates(self, main: MainEvent) -> list[Candidate[str]]:
        """Their values are keys."""
        keys = list(self.uses)[:_MOST_CANDIDATES]
        most = max((len(self.uses[key]) for key in keys), default=0)
        kinds = Counter[str]()
        candidates = [Candidate[str](None, "", ["none", f"none of {bucket(len(keys))}"])]
        for order, key in enumerate(keys):
            uses, kind = self.uses[key], _kind(key)
            cues = {
                f"name {key}": None,
                f"ends in {key.rpartition(' ')[2]}": None,
                f"order {bucket(order)}": None,
                f"{kind} number {bucket(kinds[kind])}": None,
                f"uses {bucket(len(uses))}": None,
                f"most used {len(uses) == most}": None,
                **dict.fromkeys(self._cues(key, kind, main)),
            }
            kinds[kind] += 1
            candidates.append(Candidate(key, self.wording(key), list(cues)))
        return candidates

    def wording(self, key: str) -> str:
        """ "Paris" rather than a dateline's "PARIS", if the article has both."""
        uses = self.uses[key]
        return next((use.text for use in uses if not use.text.isupper()), uses[0].text)

    def geocode(self, key: str) -> Geocode:
        others = (
            other
            for other, uses in self.uses.items()
            if other != key and (_is_large(other) or any(map(_is_surely_place, uses)))
        )
        return geocode(key, others, next(filter(None, map(_area_after, self.uses[key])), ()))

    def zone(self) -> str | None:
        """The time zone of the dateline, or else of the first place."""
        keys = [key for key, uses in self.uses.items() if any(map(_is_surely_place, uses))]
        location = self.geocode(keys[0]).location if keys else None
        return location and location.zone

    def _cues(self, key: str, kind: str, main: MainEvent) -> Iterator[str]:
        uses, readings = self.uses[key], locations_named(key)
        yield kind
        yield f"{kind} of size {len(str(readings[0].weight)) if readings else 0}"
        yield f"first as {uses[0].role}"
        for use in uses:
            yield f"as {use.role}"
        for use in uses[:3]:
            yield f"{kind} as {use.role}"
            if use.role != "dateline":
                yield from sentence_cues(use.sentence, main)
                around = context_cues(use.line, use.start, use.start + len(use.text))
                yield from around
                yield f"{around[0]} in main {use.sentence in main.places}"
            if _area_after(use):
                yield "area after"


def _uses(document: Document, names: Sequence[Name]) -> Iterator[Use]:
    for number, sentence in enumerate(document.sentences[:_SENTENCES]):
        if sentence.has_dateline:
            whole = tidy(document.text[sentence.start : sentence.end])[: -len(sentence.clean)]
            line = _DATELINE_END.split(whole, 1)[0]
            for found in _CAPITALISED.finditer(line):
                # Without a comma or an agency after it, it may be a label such as "UPDATE".
                if locations_named(found[0]) or (not found.start() and _WIRED.search(whole)):
                    yield Use(found[0], "dateline", number, line, found.start())
    for name in names:
        if name.sentence >= _SENTENCES:
            break
        line = document.sentences[name.sentence].clean
        follows_in = name.sentence < _LEAD and line.endswith(" in ", 0, name.start)
        if name.kind == "place" or follows_in or _PARTS[name.text] == [name.text]:
            yield Use(name.text, name.kind, name.sentence, line, name.start)
        if name.kind != "person":  # "Roanoke Police Department", "Southwest Atlanta"
            for part in _PARTS[name.text]:
                if part != name.text and _may_be_part(part, name):
                    start = name.start + name.text.find(part)
                    yield Use(part, f"part of {name.kind}", name.sentence, line, start)
    title = tidy((document.title or "")[:_LONGEST_TITLE])
    for run in _CAPITALISED.finditer(title):
        for part in _PARTS[run[0]]:
            yield Use(part, "title", -1, title, title.find(part, run.start()))


def _may_be_part(part: str, name: Name) -> bool:
    """ "Río Almíbar" is not in Río, and "Edwards Street" not in Edwards."""
    if name.kind == "organization":
        return True
    rest = name.text.replace(part, "", 1)
    return bool(_QUARTER.fullmatch(rest)) or rest[:1] in "'’,"


def _parts(name: str) -> list[str]:
    """The longest runs of its words that the gazetteer knows."""
    words, parts, first = name.split(" "), [], 0
    while first < len(words):
        lasts = range(min(first + _LONGEST, len(words)), first, -1)
        runs = (_POSSESSIVE.sub("", " ".join(words[first:last])) for last in lasts)
        part = next((run for run in runs if run[:1].isupper() and locations_named(run)), "")
        parts += [part] if part else []
        first += part.count(" ") + 1
    return parts


_PARTS = Memo(_parts)


def _area_after(use: Use) -> list[Location]:
    """The readings of "Texas" in "Paris, Texas". There are none in the list "Paris, Rome"."""
    found = _AREA_AFTER.match(use.line, use.start + len(use.text))
    if not found or _kind(_KEYS[use.text]) == COUNTRY:
        return []
    words = found[1].split()
    for name in (" ".join(words[:count]) for count in range(len(words), 0, -1)):
        if readings := locations_named(f", {name}") or locations_named(name):
            areas = [place for place in readings if place.kind in (REGION, COUNTRY)]
            return areas if _qualifies(areas, use.text) else []
    return []


def _qualifies(areas: list[Location], name: str) -> bool:
    """Not in a list such as "Texas, Ohio and Utah" or "London, France and Spain"."""
    readings = locations_named(name)
    return not _is_large(name) or any(lies_in(place, area) for place in readings for area in areas)


def _kind(key: str) -> str:
    return readings[0].kind if (readings := locations_named(key)) else "unknown"


def _is_large(key: str) -> bool:
    return any(place.weight > _LARGE for place in locations_named(key)[:1])


def _is_surely_place(use: Use) -> bool:
    return use.role in ("place", "dateline")

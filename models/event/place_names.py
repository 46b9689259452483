"""Finds where an article uses the names of places: in its dateline, its sentences and its title."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.datelines import DAY
from ..text.document import Document, tidy
from ..text.memo import Memo
from .gazetteer import COUNTRY, NAMES_KEPT, REGION, Location, locations_named
from .geocoding import WELL_KNOWN, lies_in
from .names import Name

DATELINE, TITLE = "dateline", "title"

_SENTENCES = 15  # later ones seldom say where it happened
_LEAD = 3  # sentences
_LONGEST_TITLE = 300  # characters
_LONGEST = 3  # words in a place's name
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w.'’]{0,30}+(?:[ -][A-ZÀ-Þ][\w.'’]{0,30}+){0,5}")
_AREA_AFTER = re.compile(r"\.?, (?:the )?((?:[A-Z][A-Za-z.]{1,15} ?){1,3})")
_POSSESSIVE = re.compile(r"['’][sS]?$|(?<=[a-z]{3})\.$|[,:;]$")
_DATELINE_END = re.compile(rf"\(|{DAY}")
_WIRED = re.compile("[,(]")
_QUARTER = re.compile(r"(?:(?i:north|south)?(?i:east|west)?(?:ern)?|Downtown|Central|City of) ")
_WORD_START = re.compile(r"(?<![\w.'’])[A-ZÀ-Þ]")


class Use(NamedTuple):
    """One use of a place's name."""

    text: str
    role: str  # "dateline", "title", or the kind of name that it is or is part of
    sentence: int
    line: str  # the dateline, title or sentence
    start: int

    @property
    def is_surely_place(self) -> bool:
        return self.role in ("place", DATELINE)


def uses_of_places(document: Document, names: Sequence[Name]) -> Iterator[Use]:
    yield from _in_datelines(document)
    yield from _in_sentences(document, names)
    yield from _in_title(tidy((document.title or "")[:_LONGEST_TITLE]))


def area_after(use: Use) -> list[Location]:
    """The readings of "Texas" in "Paris, Texas". There are none in the list "Paris, Rome"."""
    found = _AREA_AFTER.match(use.line, use.start + len(use.text))
    if not found or kind_of(use.text) == COUNTRY:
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
    return not is_well_known(name) or any(
        lies_in(place, area) for place in readings for area in areas
    )


def kind_of(name: str) -> str:
    return readings[0].kind if (readings := locations_named(name)) else "unknown"


def is_well_known(name: str) -> bool:
    return any(place.weight > WELL_KNOWN for place in locations_named(name)[:1])


def _in_datelines(document: Document) -> Iterator[Use]:
    for number, sentence in enumerate(document.sentences[:_SENTENCES]):
        if sentence.has_dateline:
            whole = tidy(document.text[sentence.start : sentence.end])[: -len(sentence.clean)]
            line = _DATELINE_END.split(whole, 1)[0]
            for found in _CAPITALISED.finditer(line):
                # Without a comma or an agency after it, it may be a label such as "UPDATE".
                if locations_named(found[0]) or (not found.start() and _WIRED.search(whole)):
                    yield Use(found[0], DATELINE, number, line, found.start())


def _in_sentences(document: Document, names: Sequence[Name]) -> Iterator[Use]:
    for name in names:
        if name.sentence >= _SENTENCES:
            break
        line = document.sentences[name.sentence].clean
        follows_in = name.sentence < _LEAD and line.endswith(" in ", 0, name.start)
        if name.kind == "person" and " " in name.text and not follows_in:
            continue
        part = name.text if locations_named(name.text) else _PARTS[name.text]
        if name.kind == "place" or follows_in or part == name.text:
            yield Use(name.text, name.kind, name.sentence, line, name.start)
        if part not in ("", name.text) and _lies_in_part(name, part):
            start = name.start + name.text.find(part)
            yield Use(part, f"part of {name.kind}", name.sentence, line, start)


def _in_title(title: str) -> Iterator[Use]:
    end = 0
    for start in (found.start() for found in _WORD_START.finditer(title)):
        if start >= end and (part := _opening_place(title[start:])):
            end = start + len(part)
            yield Use(part, TITLE, -1, title, start)


def _lies_in_part(name: Name, part: str) -> bool:
    """The Roanoke Police are in Roanoke, but Edwards Street is not in Edwards."""
    rest = name.text.partition(part)[2]
    return name.kind == "organization" or (name.kind == "place" and rest[:1] in ("", "'", "’"))


def _opening_place(text: str) -> str:
    """The longest run of its first words that the gazetteer knows."""
    words = text.split(" ", _LONGEST)[:_LONGEST]
    for count in range(len(words), 0, -1):
        if words[count - 1][:1].isupper():
            run = _POSSESSIVE.sub("", " ".join(words[:count]))
            if locations_named(run):
                return run
    return ""


def _place_in(name: str) -> str:
    """ "Atlanta" in "Atlanta Police" and in "Southwest Atlanta"."""
    part, quarter = _opening_place(name), _QUARTER.match(name)
    if quarter and len(part) < quarter.end():  # unlike "North Carolina"
        return _opening_place(name[quarter.end() :])
    return part


_PARTS = Memo(_place_in, NAMES_KEPT)

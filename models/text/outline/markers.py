"""Finds what may open a section or a bullet, and the places that a label can have in a series."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTES = r"""(?P<quotes>(?:``|[`“‘"])*+)"""
_SECTION = r"(?:SEC(?:TION)?\.?|§|(?<=[`“])Sec\.) ?\d[\w-]{0,20}+\."
_HEADING = (
    r"(?P<division>DIVISION|TITLE|Subtitle|SUBTITLE|CHAPTER|Subchapter|SUBCHAPTER|PART|Subpart) \w{1,8} ?(?:--|—)"
    r"(?!(?:[^\n]{0,200}\n){1,5}Sec\. )"  # not in a table of contents
)
_LABEL = r"\((?:\d{1,3}[A-Z]?|[a-z]{1,6}|[A-Z]{1,6})\)"
_MARKER = re.compile(
    rf"(?<![^\s-])(?<!\w-){_QUOTES}(?:(?P<section>{_SECTION})(?=\s)|{_HEADING}|(?P<labels>(?:{_LABEL}){{1,6}})(?=\s))"
    rf"|^(?P<hashes>#{{1,6}})(?= \S)",
    re.MULTILINE,
)
_LOWER_CASE_SECTION = re.compile(r"^[ \t]*(Sec(?:tion|\.) \d[\w-]{0,20}+\.)(?=\s)", re.MULTILINE)
_ENDS_AN_ITEM = re.compile(r"""(?:[.:;](?:''|["”])?|--|—|;\s+(?:and|or|plus|minus|but)|\A)\Z""")
_MAY_END_AN_ITEM = re.compile(r",(?:\s+(?:and|or|plus|minus|over|but|by))?\Z")
_CITES = re.compile(r"(?i:section|paragraph|clause|item)s?\Z")
_ENDS_A_QUOTE = re.compile(r"""(?:''|["”])[.;,]?(?:\s+(?:and|or))?\Z""")
_ROMAN = re.compile(r"(l?x{0,3}|xl)(ix|iv|v?i{0,3})")
_ROMAN_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"]
_LOOK_BACK = 200


class Marker(NamedTuple):
    start: int  # of its opening quotation marks, if it has any
    end: int
    label: str
    heading: str | None  # the kind of heading, or None for a bullet
    quoting: int  # how many quotations deep it stands
    follows_quote: bool  # the quotation before it has closed
    indent: int | None  # None within a line
    is_sure: bool  # else it may be a reference, as in "paragraphs (1), (2), and (3)"


def find_markers(text: str) -> list[Marker]:
    markers = [marker for match in _MARKER.finditer(text) for marker in _markers_of(text, match)]
    if any(marker.heading == "section" for marker in markers):
        return markers
    # Beside headings in capitals, these would be their table of contents.
    sections = (
        Marker(*match.span(1), match[1], "section", 0, False, 0, True)
        for match in _LOWER_CASE_SECTION.finditer(text)
    )
    return sorted([*markers, *sections])


def places_of(label: str) -> dict[str, int]:
    """By series: "(i)" is the ninth letter, or the first numeral."""
    name = label.strip("()")
    if name[0].isdigit():
        return {"1": int(name.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))}
    case, places = str.upper if name.isupper() else str.lower, {}
    if len(set(name)) == 1:
        places[case("a" * len(name))] = ord(name[0].lower()) - ord("a") + 1
    if numeral := _ROMAN.fullmatch(name.lower()):
        places[case("i")] = 10 * _ROMAN_TENS.index(numeral[1]) + _ROMAN_ONES.index(numeral[2])
    return places


def _markers_of(text: str, match: re.Match[str]) -> Iterator[Marker]:
    start, end = match.span()
    if match["hashes"]:
        yield Marker(start, end, match[0], match[0], 0, False, 0, True)
        return
    window = text[max(0, start - _LOOK_BACK) : start]
    before = window.rstrip()
    gap = window[len(before) :]
    indent = len(gap.rpartition("\n")[2]) if "\n" in gap or not before else None
    ending = before[-40:]
    is_sure = gap.count("\n") > 1 or bool(_ENDS_AN_ITEM.search(ending))
    if not is_sure and (indent is None or _CITES.search(ending)):
        return
    quoting, closed = len(match["quotes"].replace("``", "`")), bool(_ENDS_A_QUOTE.search(ending))
    if not match["labels"]:
        kind = "section" if match["section"] else match["division"].lower()
        yield Marker(
            start,
            end,
            text[match.end("quotes") : end].rstrip("-— "),
            kind,
            quoting,
            closed,
            indent,
            True,
        )
        return
    is_sure |= (
        not _MAY_END_AN_ITEM.search(ending)
        and not ending[-1:].islower()
        and not ending.endswith(")")
    )
    is_sure |= quoting > 0  # a reference has no quotation mark
    for label in re.finditer(_LABEL, match["labels"]):
        stop = match.start("labels") + label.end()
        if places_of(label[0]):
            yield Marker(start, stop, label[0], None, quoting, closed, indent, is_sure)
        start, closed = stop, False

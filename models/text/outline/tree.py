"""Nests the markers. The nodes' own texts, in order, are the whole document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .markers import Marker, find_markers, places_of

_RANKS = ["division", "title", "subtitle", "chapter", "subchapter", "part", "subpart", "section"]
_LOOK_AHEAD = 60  # markers


@dataclass
class Node:
    """`text[start:end]` is the node with all below it. What it says itself starts at `body`."""

    label: str
    start: int
    body: int
    end: int
    is_heading: bool = False
    is_quoted: bool = False
    children: list["Node"] = field(default_factory=list)

    @property
    def own_end(self) -> int:
        return self.children[0].start if self.children else self.end

    @cached_property
    def height(self) -> int:
        """How many levels lie below it."""
        return max((child.height + 1 for child in self.children), default=0)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)

    def chunks(self, levels: int) -> Iterator[tuple["Node", int]]:
        """Nodes, each with where its chunk ends: the last `levels` of bullets join their lead-in."""
        if (
            self.label
            and self.height <= levels
            and not any(child.is_heading for child in self.children)
        ):
            yield self, self.end
            return
        yield self, self.own_end
        for child in self.children:
            yield from child.chunks(levels)


class _Open(NamedTuple):
    node: Node
    marker: Marker
    series: str
    place: int


def parse_outline(text: str) -> Node:
    """The root has no label, and its own text is what precedes the first marker."""
    root, markers = Node("", 0, 0, len(text)), find_markers(text)
    stack: list[_Open] = []
    for number, marker in enumerate(markers):
        quoting = min(marker.quoting, 3)
        inside = [
            each
            for each in stack
            if each.marker.quoting <= quoting - (marker.follows_quote and quoting > 0)
        ]
        peers = [each for each in inside if each.marker.quoting == quoting]
        found = (
            _as_heading(marker, peers)
            if marker.heading
            else _as_bullet(marker, peers, markers[number + 1 : number + _LOOK_AHEAD])
        )
        if found is None:
            continue
        kept, series, place = found
        depth = len(inside) - len(peers) + kept
        for each in stack[depth:]:
            each.node.end = marker.start
        node = Node(
            marker.label, marker.start, marker.end, len(text), bool(marker.heading), quoting > 0
        )
        (stack[depth - 1].node if depth else root).children.append(node)
        stack[depth:] = [_Open(node, marker._replace(quoting=quoting), series, place)]
    return root


def _as_heading(marker: Marker, peers: Sequence[_Open]) -> tuple[int, str, int]:
    """How many of the open peers stay open, and the new node's series and place in it."""
    kind = str(marker.heading)
    rank = _RANKS.index(kind) if kind in _RANKS else len(kind) - 7  # Markdown's come first
    return sum(bool(each.marker.heading) and each.place < rank for each in peers), kind, rank


def _as_bullet(
    marker: Marker, peers: Sequence[_Open], ahead: Sequence[Marker]
) -> tuple[int, str, int] | None:
    places = places_of(marker.label)
    depths = {each.series: depth for depth, each in enumerate(peers)}
    if marker.label.lower() == "(i)" and _numerals_follow(marker, ahead):
        places = dict([places.popitem()])
    for depth, each in reversed(list(enumerate(peers))):
        is_next = places.get(each.series) == each.place + 1
        if is_next and (marker.is_sure or marker.indent == each.marker.indent):
            return depth, each.series, each.place + 1
    for series, place in places.items():
        is_indented = bool(peers) and (marker.indent or 0) > (peers[-1].marker.indent or 0)
        if place == 1 and series not in depths and (marker.is_sure or is_indented):
            return len(peers), series, place
    if not marker.is_sure or (marker.indent is None and not marker.quoting):
        return None
    # Out of order, as where an amendment inserts one paragraph.
    series = min(
        places,
        key=lambda series: (
            series not in depths,
            len(series),
            places[series] if len(marker.label) > 3 else 0,
        ),
    )
    return depths.get(series, len(peers)), series, places[series]


def _numerals_follow(marker: Marker, ahead: Sequence[Marker]) -> bool:
    """Whether "(ii)" comes before a "(j)", another "(i)" or a new section."""
    case = str.upper if marker.label.isupper() else str.lower
    telling = (
        each.label
        for each in ahead
        if each.quoting == marker.quoting
        and (each.heading or each.label in map(case, ("(i)", "(ii)", "(j)")))
    )
    return next(telling, None) == case("(ii)")

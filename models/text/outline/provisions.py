"""A structured document's text in the pieces that methods choose from, section by section."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..paragraphs import Span
from .tree import Node, parse_outline

# Two patterns, since each has a fixed start that a search can skip to.
_SIGNS_OF_SECTIONS = (
    re.compile(r"SEC(?:TION)?\.? ?\d"),
    re.compile(r"\n[^\S\n]*+(?:Sec(?:tion|\.) \d+\.\s|§|#+ )"),
)
_SHORTEST_MARKDOWN = (
    20_000  # characters; a shorter text with headings is an article with crossheads
)
_TITLE = re.compile(r"[^a-z]{1,400}?\.(?=\s)|[^\n]{1,200}(?=\n)")
_LINE = re.compile(r".*")
_CATCHLINE = re.compile(r"[^;:]{1,200}?\.(?:--|—)")


class Provision(NamedTuple):
    section: int
    span: Span  # without its label and heading


def sectioned_outline(text: str) -> Node | None:
    """None for a text with fewer than two sections."""
    if not any(sign.search(text) for sign in _SIGNS_OF_SECTIONS):
        return None
    root = parse_outline(text)
    labels = [node.label for _, node in root.walk() if node.is_heading and not node.is_quoted]
    return (
        None if len(labels) < 2 or (is_markdown(root) and len(text) < _SHORTEST_MARKDOWN) else root
    )


def is_markdown(root: Node) -> bool:
    return all(node.label.startswith("#") for _, node in root.walk() if node.is_heading)


def provisions(text: str, root: Node, levels: int) -> Iterator[Provision]:
    section = 0
    for node, end in root.chunks(levels):
        section += node.is_heading and not node.is_quoted
        start = _after_heading(text, node)
        body = text[start:end]
        if stripped := body.strip():
            start += len(body) - len(body.lstrip())
            yield Provision(section, (start, start + len(stripped)))


def heading_of(text: str, node: Node) -> str:
    return (
        " ".join(text[node.body : _after_heading(text, node)].split())
        .removesuffix("--")
        .rstrip(".—")
    )


def _after_heading(text: str, node: Node) -> int:
    if not node.label:
        return node.body
    heading = (
        _LINE if node.label.startswith("#") else _TITLE if node.is_heading else _CATCHLINE
    ).match(text, node.body, node.own_end)
    return heading.end() if heading else node.body

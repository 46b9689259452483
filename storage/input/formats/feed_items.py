"""Cuts a feed into items and parses each alone, so that a fault in one costs no other."""

import html
import re
from collections.abc import Iterator
from typing import Any

from ....models.text.document import resolve_entities
from .damage import DamageError

_ROOT = re.compile(r"<(\w{1,30}:)?(rss|feed|RDF)[\s>]")
_END = re.compile(r"</(?:\w{1,30}:)?(?:rss|feed|RDF)\s{0,99}>")
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->"}
_NEXT_TAG = re.compile(r"\s{0,99}<")
_NAMESPACE = re.compile(r"""\s(xmlns(?::[\w.-]{1,30})?)=("[^"<>&]{0,200}"|'[^'<>&]{0,200}')""")
_MOST_NAMESPACES = 50
_DECLARATION = re.compile(r"""<!ENTITY\s{1,9}(\w{1,30})\s{1,9}(?:"([^"<]*)"|'([^'<]*)')""")
_REFERENCE = re.compile(r"&(\w{1,30});")
_MOST_ADDED = 2**20  # characters that a feed's own entities may add

_TEXT_TAG = re.compile(r"<(title|description|summary|content|content:encoded)(?:\s[^<>]*)?(?<!/)>")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_AMPERSAND = re.compile(r"&(?:#?\w{1,30};)?")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def elements(xml: str) -> Iterator[Any]:
    """The feed's root without its items, then each item, with any `DamageError` in between."""
    root = _ROOT.search(xml)
    if not root:
        raise DamageError("the file is no feed")
    xml = _with_own_entities(xml[root.start() :], prologue=xml[: root.start()])
    tags = list(_item_tags(xml, prefix=r"(?:\w{1,30}:)?" if root[1] else ""))
    head, tail = (xml[: tags[0].start()], xml[tags[-1].end() :]) if tags else (xml, "")
    namespaces = list(dict(_NAMESPACE.findall(head)).items())[:_MOST_NAMESPACES]
    opening = f"<x {' '.join(map('='.join, namespaces))}>"
    yield _parse(head + tail, opening)
    for item in _cut(xml, tags):
        yield item if isinstance(item, DamageError) else _parse(item, opening)
    if not _END.search(tail or head):
        yield DamageError("the file ends in the middle of the feed")


def _with_own_entities(xml: str, prologue: str) -> str:
    values = {name: one or other for name, one, other in _DECLARATION.findall(prologue)}
    if not values:
        return xml
    if sum(len(values.get(name[1], "")) for name in _REFERENCE.finditer(xml)) > _MOST_ADDED:
        raise DamageError(f"the feed's entities expand to over {_MOST_ADDED // 2**20} MB")
    return _REFERENCE.sub(lambda name: values.get(name[1], name[0]), xml)


def _item_tags(xml: str, prefix: str) -> Iterator[re.Match[str]]:
    """Those outside comments and CDATA. One that runs across an item's edge was left open."""
    tag = re.compile(rf"<(/?){prefix}(?i:item|entry)(?:\s[^<>]*)?(?<!/)>")
    mark = re.compile(rf"{tag.pattern}|<!\[CDATA\[|<!--")
    searched = dict.fromkeys(_CLOSERS, 0)  # so that no stretch is searched twice
    place = 0
    while found := mark.search(xml, place):
        place = found.end()
        if found[1] is not None:
            yield found
        elif place > searched[found[0]]:
            end = xml.find(_CLOSERS[found[0]], place)
            searched[found[0]] = end if end >= 0 else len(xml)
            if end >= 0 and _is_whole(list(tag.finditer(xml, place, end))):
                place = end


def _is_whole(tags: list[re.Match[str]]) -> bool:
    """Whether a comment or CDATA with these tags holds whole items, or only speaks of an <item>."""
    if any(tag[1] for tag in tags):
        return bool(tags[-1][1]) and not tags[0][1]
    return not any(_NEXT_TAG.match(tag.string, tag.end()) for tag in tags)


def _cut(xml: str, tags: list[re.Match[str]]) -> Iterator[str | DamageError]:
    # Only where every item is closed can an <item> within another be one of its fields.
    may_nest = 2 * sum(bool(tag[1]) for tag in tags) == len(tags)
    start = depth = 0
    for tag in tags:
        if not tag[1]:
            if depth and not may_nest:
                yield xml[start : tag.start()]
                depth = 0
            start, depth = start if depth else tag.start(), depth + 1
        elif not depth:
            yield DamageError(f"an item has {tag[0][:40]} but no opening tag")
        elif not (depth := depth - 1):
            yield xml[start : tag.end()]
    if depth:
        yield DamageError("the feed's last item is never closed")


def _parse(xml: str, opening: str) -> Any:
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    options = {"huge_tree": True, "remove_comments": True, "remove_pis": True}
    try:
        return etree.fromstring(f"{opening}{xml}</x>", etree.XMLParser(**options))[0]
    except etree.XMLSyntaxError:
        mended = _CONTROL.sub("", "".join(_mended(xml)))
    parsed = etree.fromstring(f"{opening}{mended}</x>", etree.XMLParser(recover=True, **options))
    return parsed[0] if len(parsed) else parsed


def _mended(xml: str) -> Iterator[str]:
    """Escapes what publishers leave bare: HTML in the elements that hold text, and `&` anywhere."""
    xml = xml if "-->" in xml else xml.replace("<!--", "")
    place, unclosed = 0, set()
    for tag in _TEXT_TAG.finditer(xml):
        if tag.start() < place or tag[1] in unclosed:
            continue
        end = xml.find(f"</{tag[1]}>", tag.end())
        if end < 0:
            unclosed.add(tag[1])
            continue
        yield _escaped_ampersands(xml[place : tag.end()])
        for number, piece in enumerate(_CDATA.split(xml[tag.end() : end])):
            yield html.escape(piece if number % 2 else resolve_entities(piece))
        place = end
    yield _escaped_ampersands(xml[place:])


def _escaped_ampersands(xml: str) -> str:
    return _AMPERSAND.sub(lambda it: html.escape(resolve_entities(it[0])), _CDATA.sub("", xml))

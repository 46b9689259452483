"""RSS and Atom. A feed declares its own encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from ....models.errors import RejectedError
from ....models.text.document import tidy
from ....models.text.furniture import furniture_in
from ....models.text.markup import markup_to_text, plain_text
from ..fields import Fields
from .damage import DamageError, reads_past_damage
from .feed_items import elements
from .format import LARGEST_RECORD, Format, Hints, pack, unpack

Children = dict[str, list[Any]]

_SHORT = 200  # characters
_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# Other vocabularies, such as Media RSS, use the same names for a picture's title and caption.
_SHARED_VOCABULARY = re.compile(
    r"purl\.org/(?:rss|dc|atom)|w3\.org/(?:2005/Atom|1999/xhtml)|itunes\.com|^(?:content|dc|atom):"
)
_BODIES = ("encoded", "content", "description", "summary", "body", "fullitem")
_DATES = ("pubdate", "published", "issued", "date", "created", "updated", "modified")
_SINGLE = ("title", "description", "summary", "guid", "id")  # an item has one of each
_PICTURE = re.compile(r"(?:image|audio|video)/")

# Many feeds that are UTF-8 by their label, or for lack of one, hold Windows text.
codecs.register_error(
    "as-cp1252",
    lambda error: (error.object[error.start : error.end].decode("cp1252", "replace"), error.end),  # pyright: ignore[reportAttributeAccessIssue]
)


@reads_past_damage
def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes | DamageError]:
    from w3lib.encoding import html_body_declared_encoding, read_bom

    data = bytearray()
    try:
        while len(data) <= LARGEST_RECORD and (block := stream.read1()):
            data += block
    except Exception as error:  # each store and codec has its own
        if not data:
            raise
        yield DamageError(str(error) or type(error).__name__)
    if len(data) > LARGEST_RECORD:
        raise DamageError(f"the feed exceeds {LARGEST_RECORD // 2**20} MB")
    start = bytes(data[:200])
    encoding = read_bom(start)[0] or html_body_declared_encoding(start) or "utf-8"
    if start.startswith(b"<?xml") and encoding.startswith("utf"):  # not UTF-16, whatever it says
        encoding = "utf-8"
    parts = elements(data.decode(encoding, "as-cp1252"))
    defaults = _defaults(next(parts))
    for item in parts:
        yield item if isinstance(item, DamageError) else _record(item, defaults)


def _defaults(root: Any) -> Fields:
    """What an item takes from its feed, unless it has its own."""
    channel = _children(next(root.iterchildren("{*}channel"), root))
    return {
        "source": _title(channel),
        "language": _first(channel, "language") or root.get(_LANGUAGE),
        "base": root.base or "",
    }


def _record(item: Any, defaults: Fields) -> bytes | DamageError:
    own = _vocabulary(item)
    names = [_name(child) for child in item.iterchildren("*") if _vocabulary(child) == own]
    if _name(item) in names or sum(names.count(name) > 1 for name in _SINGLE) > 1:
        return DamageError("two items run together, without the tags between them")
    try:
        return pack(_fields(item, defaults))
    except ValueError as error:
        return pack(RejectedError("invalid_markup", str(error)))


def _fields(item: Any, defaults: Fields) -> Fields:
    children = _children(item)
    origin = children.get("source", [None])[0]
    outlet = "" if origin is None else _title(_children(origin)) or (origin.text or "").strip()
    source = outlet or defaults["source"]
    title = _without_outlet(_title(children), source)
    parts = [part for name in _BODIES for part in children.get(name, ())]
    parts = parts or item.findall("{*}group/{*}description")  # a video's, as on YouTube
    body, part = max(
        ((_body(part), part) for part in parts), key=lambda pair: len(pair[0]), default=("", item)
    )
    if _says_nothing(body) or _is_list_of_headlines(body, title, outlet):
        body = title
    url = _link(children)
    return {
        "id": _first(children, "guid", "id") or item.get(_ABOUT) or url,
        "title": title,
        "text": body,
        "url": url and urljoin(item.base or defaults["base"], url),
        "source": source,
        "published": _first(children, *_DATES),
        "language": part.get(_LANGUAGE)
        or item.get(_LANGUAGE)
        or _first(children, "language")
        or defaults["language"],
        "author": _author(children),
        "tags": [
            tag.get("term") or _text(tag)
            for name in ("category", "subject")
            for tag in children.get(name, ())
        ],
    }


def _children(element: Any) -> Children:
    """By name, with those in the element's own vocabulary first. Deeper ones are not its fields."""
    own = _vocabulary(element)
    children: Children = {}
    for child in sorted(element.iterchildren("*"), key=lambda child: _vocabulary(child) != own):
        if _vocabulary(child) == own or _SHARED_VOCABULARY.search(child.tag):
            children.setdefault(_name(child), []).append(child)
    return children


def _vocabulary(element: Any) -> str:
    """The namespace, or a prefix that the feed forgot to declare."""
    return element.tag[: max(0, element.tag.rfind("}"), element.tag.rfind(":"))]


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower()


def _text(element: Any) -> str:
    return "".join(element.itertext()).strip()


def _first(children: Children, *names: str) -> str | None:
    texts = (_text(child) for name in names for child in children.get(name, ()))
    return next(filter(None, texts), None)


def _title(children: Children) -> str:
    return tidy(plain_text(_first(children, "title") or ""))


def _author(children: Children) -> str | None:
    names = (_first(_children(author), "name") for author in children.get("author", ()))
    return next(filter(None, names), None) or _first(children, "creator", "author")


def _link(children: Children) -> str | None:
    for link in children.get("link", ()):
        if link.get("rel", "alternate") == "alternate" and (url := link.get("href") or _text(link)):
            return url
    name = _first(children, "guid", "id")
    is_link = all(guid.get("isPermaLink") != "false" for guid in children.get("guid", ()))
    return name if name and is_link and name.startswith(("http://", "https://")) else None


def _body(element: Any) -> str:
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    if _PICTURE.match(element.get("type", "")):
        return ""
    if len(element):  # XHTML
        for inner in element.iter("*"):
            inner.tag = re.sub(r"\W", "", _name(inner)) or "x"
        return markup_to_text(etree.tostring(element, encoding=str, method="html", with_tail=False))
    text = element.text or ""
    is_atom = element.tag.endswith(("Atom}content", "Atom}summary"))
    if is_atom and "html" not in element.get("type", ""):
        return plain_text(text).strip()
    # A comment that is left open would hide the rest.
    shown = markup_to_text(text if "-->" in text else text.replace("<!--", ""))
    return shown if "<" in text else plain_text(shown)  # some feeds escape their HTML twice


def _says_nothing(body: str) -> bool:
    """Some items have only a byline or a picture."""
    return not body or (len(body) < _SHORT and all(furniture_in(body.split("\n\n"))))


def _without_outlet(title: str, outlet: str) -> str:
    for mark in "-–—|":
        title = title.removesuffix(f" {mark} {outlet}")
    return title


def _is_list_of_headlines(body: str, title: str, outlet: str) -> bool:
    """An aggregator's body is the headline and its outlet, perhaps followed by those of others."""
    return bool(outlet) and body.partition("\n")[0] in (f"{title} {outlet}", f"{title} - {outlet}")


FEED = Format(split, unpack, has_named_fields=False)

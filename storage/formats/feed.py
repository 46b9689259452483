"""RSS and Atom. A feed declares its own encoding."""

import io
import re
import time
from collections.abc import Iterator
from typing import Any

from ...models.text.furniture import furniture_in
from ..fields import Fields
from ..markup import markup_to_text
from .format import LARGEST_RECORD, Format, Hints, pack, unpack

_SHORT = 200  # characters
_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_UP_TO_LAST_ITEM = re.compile(rb".*</(?:item|entry)\s*>", re.DOTALL)


def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes]:
    import feedparser

    data, damage = bytearray(), None
    try:
        while len(data) <= LARGEST_RECORD and (block := stream.read1()):
            data += block
    except Exception as error:
        damage = error
    if len(data) > LARGEST_RECORD:
        raise ValueError(f"the feed exceeds {LARGEST_RECORD // 2**20} MB")
    if not _END.search(data.replace(b"\0", b"")):
        whole_items = _UP_TO_LAST_ITEM.match(data)
        data = whole_items[0] if whole_items else b""
        damage = damage or EOFError("the file is no feed, or ends in the middle of one")
    # As a stream, since feedparser takes bytes for a file's name and text for an address.
    parsed: Any = feedparser.parse(
        io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False
    )
    yield from (pack(_fields(entry, parsed.feed)) for entry in parsed.entries)
    if damage:
        raise damage


def _fields(entry: Any, feed: Any) -> Fields:
    title = _text(entry.get("title_detail"))
    body = max(map(_text, [*entry.get("content", ()), entry.get("summary_detail")]), key=len)
    dated = "published" if entry.get("published") else "updated"
    moment = dict.get(entry, f"{dated}_parsed")  # feedparser's own `get` warns about this key
    return {
        "id": entry.get("id") or entry.get("link"),
        "title": title,
        "text": title if _says_nothing(body) else body,
        "url": entry.get("link"),
        "source": entry.get("source", {}).get("title") or _text(feed.get("title_detail")),
        "published": time.strftime("%Y-%m-%dT%H:%M:%SZ", moment)
        if moment
        else dict.get(entry, dated),
        "language": feed.get("language"),
        "author": entry.get("author"),
        "tags": [tag.get("term") for tag in entry.get("tags", ())],
    }


def _says_nothing(body: str) -> bool:
    """Some items have only a byline or a picture."""
    return not body or (len(body) < _SHORT and all(furniture_in(body.split("\n\n"))))


def _text(part: Any) -> str:
    """In a malformed feed, a part may lack either key."""
    value, kind = ((part or {}).get(key) or "" for key in ("value", "type"))
    return markup_to_text(value) if "html" in kind else value


FEED = Format(split, unpack, has_named_fields=False)

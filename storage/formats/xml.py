"""An `.xml` file, which is a feed or a row of `<doc>`."""

import re
from collections.abc import Iterator
from io import BufferedReader

from ..fields import Fields
from ..streams import BLOCK
from . import feed, text
from .format import PACKED, Format, Hints, unpack

_FIRST_TAG = re.compile(rb"<(?:\w+:)?(\w+)[\s>]")


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    tags = _FIRST_TAG.findall(stream.peek(BLOCK).replace(b"\0", b""))[:2]
    if tags and tags[0] in (b"rss", b"feed", b"RDF"):
        return feed.split(stream, hints)
    if b"doc" in map(bytes.lower, tags):
        return text.split(stream, hints)
    raise ValueError("the XML is neither a feed nor a row of <doc>")


def parse(record: bytes) -> Fields:
    return unpack(record) if record.startswith(PACKED) else text.parse(record)


XML = Format(split, parse)

"""An `.xml` file, which is a feed or a row of `<doc>`."""

import re
from collections.abc import Iterator
from io import BufferedReader

from ..fields import Fields
from ..streams import BLOCK, as_utf8
from . import feed, text
from .format import ENCODING_ADVICE, PACKED, Format, Hints, unpack

_FIRST_TAG = re.compile(rb"<(?:\w+:)?(\w+)[\s>]")


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    start = stream.peek(BLOCK)
    root = _FIRST_TAG.search(start.replace(b"\0", b""))
    if root and root[1] in (b"rss", b"feed", b"RDF"):
        return feed.split(stream, hints)
    stream = as_utf8(stream, hints.encoding)
    if text.opens_with_doc(stream.peek(BLOCK)):
        return text.split(stream, hints._replace(encoding=None))
    advice = f": {ENCODING_ADVICE}" if b"\0" in start else ""
    raise ValueError(f"the XML is neither a feed nor a row of <doc>{advice}")


def parse(record: bytes) -> Fields:
    return unpack(record) if record.startswith(PACKED) else text.parse(record)


XML = Format(split, parse)

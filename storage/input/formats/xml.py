"""An `.xml` file, which is a feed or a row of `<doc>`."""

import re
from collections.abc import Iterator
from io import BufferedReader

from ..streams import BLOCK
from . import feed, text
from .damage import DamageError
from .format import Format, Hints, text_stream

_FIRST_TAG = re.compile(rb"<(?:\w++:)?(\w++)[\s>]")


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    root = _FIRST_TAG.search(text.COMMENT.sub(b"", stream.peek(BLOCK).replace(b"\0", b"")))
    if root and root[1] in (b"rss", b"feed", b"RDF"):
        return feed.split(stream, hints)
    stream = text_stream(stream, hints)
    if text.first_doc(stream.peek(BLOCK)) is None:
        raise DamageError("the XML is neither a feed nor a row of <doc>")
    return text.split(stream, hints._replace(encoding=None))


XML = Format(split, text.parse)  # which also unpacks a feed's items

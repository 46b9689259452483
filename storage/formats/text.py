"""Text files: one plain article, or any number of `<doc><title>…</title><content>…</content></doc>`.

The `<doc>` files are not valid XML: they have no root, and their text has bare `&` and `<`.
"""

import codecs
import re
from collections.abc import Iterator
from io import BufferedReader

from ...models.errors import RejectedError
from ...models.text.document import resolve_entities
from ..fields import Fields
from ..streams import BLOCK, as_utf8
from .delimited import is_header
from .format import LARGEST_RECORD, Format, Hints
from .json_records import opens_as_json

_PROLOGUE = rb"(?:\s|<!--.*?-->|<[?!][^<>]*>)*+"  # comments, a declaration, a doctype
_BEFORE_FIRST_DOC = re.compile(
    rb"(?:\xef\xbb\xbf)?%b(?:<\w[^<>]*>%b)??(?=<doc[\s>])" % (_PROLOGUE, _PROLOGUE),
    re.IGNORECASE | re.DOTALL,
)
_DOC = re.compile(rb"<doc[\s>]", re.IGNORECASE)
_TAG = re.compile(r"<(?!doc[\s>])(\w+)(?:\s[^<>]*)?>", re.IGNORECASE)


def opens_with_doc(start: bytes) -> bool:
    return _BEFORE_FIRST_DOC.match(start) is not None


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    stream = as_utf8(stream, hints.encoding)
    start = stream.read1(BLOCK)
    if before := _BEFORE_FIRST_DOC.match(start):
        yield from _split_docs(bytearray(start[before.end() :]), stream)
        return
    start = start.removeprefix(codecs.BOM_UTF8)
    # As one article, all records but the first would be lost without a word.
    if opens_as_json(start):
        raise ValueError("the text looks like JSON: give it as a file named .json")
    if is_header(start.lstrip().partition(b"\n")[0].decode(errors="replace"), hints):
        raise ValueError("the text looks like a table: give it as a file named .csv")
    yield start + stream.read(LARGEST_RECORD)


def _split_docs(pending: bytearray, stream: BufferedReader) -> Iterator[bytes]:
    """Cuts before each opening tag, so that a missing closing tag costs no other article."""
    searched = 1
    while True:
        while following := _DOC.search(pending, searched):
            yield bytes(pending[: following.start()])
            del pending[: following.start()]
            searched = 1
        del pending[LARGEST_RECORD + 1 : -len("<doc>")]
        searched = max(1, len(pending) - len("<doc>"))
        if not (block := stream.read1(BLOCK)):
            break
        pending += block
    yield bytes(pending)
    if not re.search(rb"(?i)</(?:doc|content)>", pending) and len(pending) <= LARGEST_RECORD:
        raise EOFError("the file ends in the middle of a <doc>")


def parse(record: bytes) -> Fields:
    text = record.decode().replace("\r\n", "\n")
    if not _DOC.match(record):
        return {"text": text}
    fields: Fields = {}
    unclosed: set[str] = set()
    place = 0
    while tag := _TAG.search(text, place):
        name, place = tag[1].lower(), tag.end()
        closing = name not in unclosed and re.compile(f"</{name}>", re.IGNORECASE).search(
            text, place
        )
        if not closing:
            unclosed.add(name)
            if name == "content" or len(unclosed) > 20:
                raise RejectedError("invalid_markup", f"<{name}> is never closed")
            continue
        value = text[place : closing.start()].strip()
        fields[name] = resolve_entities(value)
        place = closing.end()
    return fields


TEXT = Format(split, parse)

"""Text files: one plain article, or any number of `<doc><title>…</title><content>…</content></doc>`.

The `<doc>` files are not valid XML: they have no root, and their text has bare `&` and `<`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import BufferedReader

from ....models.errors import RejectedError
from ....models.text.document import resolve_entities
from ..fields import Fields, plain_name
from ..streams import BLOCK
from .damage import DamageError, hole_in, reads_past_damage
from .exports import refuse_export
from .format import LARGEST_RECORD, PACKED, Format, Hints, pack, text_stream, unpack
from .json_records import opens_as_json
from .table import is_header

COMMENT = re.compile(rb"<!--(?:.*?-->|.*)", re.DOTALL)
_DOC = re.compile(rb"<doc[\s>]", re.IGNORECASE)
_DOC_END = re.compile(rb"</doc\s*+>", re.IGNORECASE)
_DOC_WITH_FIELD = re.compile(rb"<doc(?:\s[^<>]*+)?>\s*+<\w", re.IGNORECASE)
_TAGS_THEN_DOC = re.compile(rb"(?:\s|<(?!doc[\s>])[^<>]*+>)*+(?=<doc[\s>])", re.IGNORECASE)
_ANY_TAG = re.compile(rb"<(/?\w++)[\s>]")
_TAG = re.compile(r"<(?!doc[\s>])(\w++)(?:\s[^<>]*+)?>", re.IGNORECASE)
_LONGEST_HEADING = 1000  # bytes of other text before the first <doc>


def first_doc(start: bytes) -> int | None:
    """Its place, after any prologue or heading. Prose that mentions the tag has none."""
    start = COMMENT.sub(lambda comment: b" " * len(comment[0]), start)
    if tags := _TAGS_THEN_DOC.match(start):
        return tags.end()
    return doc.start() if (doc := _DOC_WITH_FIELD.search(start)) else None


@reads_past_damage
def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes | DamageError]:
    stream = text_stream(stream, hints)
    start = stream.read1(BLOCK)
    if (place := first_doc(start)) is None:
        yield _plain_article(start + stream.read(LARGEST_RECORD), hints)
        return
    yield from _outside_docs(COMMENT.sub(b"", start[:place]), hints)
    for doc in _split_docs(bytearray(start[place:]), stream):
        if hole := hole_in(doc):
            yield hole
        elif _count_texts(doc, hints) <= 1:
            yield doc
        else:  # the next one has lost its opening tag
            end = closing.end() if (closing := _DOC_END.search(doc)) else 0
            if end and _count_texts(doc[:end], hints) <= 1:
                yield doc[:end]
                doc = doc[end:]
            yield from _outside_docs(doc, hints)


def _plain_article(text: bytes, hints: Hints) -> bytes:
    """Refuses a file of many records, since as one article all but the first would be lost."""
    if opens_as_json(text):
        raise DamageError("the text looks like JSON: give it as a file named .json")
    if is_header(text[:BLOCK].lstrip().partition(b"\n")[0].decode(errors="replace"), hints):
        raise DamageError("the text looks like a table: give it as a file named .csv")
    if _DOC_WITH_FIELD.search(text) and _DOC_END.search(text):
        raise DamageError("the file has a row of <doc> after other text: remove that text")
    if hole := hole_in(text):
        raise hole
    refuse_export(text)
    return text


def _outside_docs(data: bytes, hints: Hints) -> Iterator[bytes | DamageError]:
    texts = _count_texts(data, hints)
    if texts == 1:
        yield pack(RejectedError("invalid_markup", "<doc> is never opened"))
    elif texts or len(data) > _LONGEST_HEADING or hole_in(data):
        yield DamageError("some texts have no <doc> of their own")


def _count_texts(data: bytes, hints: Hints) -> int:
    """By the outermost tag that names a text, of which one half may be lost."""
    tags = _ANY_TAG.findall(data)
    for names in (hints.sure_text_names, hints.text_names):
        for tag in tags:
            if _field_name(tag) in names:
                name = tag.lstrip(b"/")
                return max(tags.count(name), tags.count(b"/" + name))
    return 0


@lru_cache(1024)
def _field_name(tag: bytes) -> str:
    return plain_name(tag.lstrip(b"/").decode())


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
        raise DamageError("the file ends in the middle of a <doc>")


@lru_cache(1024)
def _closing_tag(name: str) -> re.Pattern[str]:
    return re.compile(f"</{name}>", re.IGNORECASE)


def parse(record: bytes) -> Fields:
    if record.startswith(PACKED):
        return unpack(record)
    text = record.decode()
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if not _DOC.match(record):
        return {"text": text}
    fields: Fields = {}
    unclosed: set[str] = set()
    place = 0
    while tag := _TAG.search(text, place):
        name, place = tag[1].lower(), tag.end()
        closing = name not in unclosed and _closing_tag(name).search(text, place)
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

"""JSON: one object a line, an array of objects, one object, or a news API's reply."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from typing import Any

from ...models.errors import RejectedError
from ..fields import Fields, by_plain_name
from ..streams import BLOCK, as_utf8
from .format import LARGEST_RECORD, Format, Hints
from .json_values import split_values

DEEPEST = 100
_REPLY_LISTS = ("articles", "items", "results", "data", "posts", "news", "records")
_IS_NOT_LINES = re.compile(rb"\s*(?:\[\s*[{\]]|\{\s*\n|(?=[^\n]*+\Z).*?\}\r\s*\{)")
_IS_LINES = re.compile(rb"\s*\{[^\n]*\}\s*\n\s*\{")
_JSON_START = re.compile(rb'[\xef\xbb\xbf\s[]*\{\s*"')


def opens_as_json(start: bytes) -> bool:
    return _JSON_START.match(start) is not None


def _split_lines(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    stream = as_utf8(stream, hints.encoding)
    return _opened(
        split_values(stream) if _IS_NOT_LINES.match(_head(stream)) else _lines(stream), hints
    )


def _split_any(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    stream = as_utf8(stream, hints.encoding)
    return _opened(
        _lines(stream) if _IS_LINES.match(_head(stream)) else split_values(stream), hints
    )


def _head(stream: BufferedReader) -> bytes:
    return stream.peek(BLOCK).removeprefix(codecs.BOM_UTF8).lstrip()


def _lines(stream: BufferedReader) -> Iterator[bytes]:
    while line := stream.readline(LARGEST_RECORD + 1):
        end = line
        while len(end) > LARGEST_RECORD and not end.endswith(b"\n"):
            end = stream.readline(LARGEST_RECORD + 1)
        line = line.removeprefix(codecs.BOM_UTF8)
        if line and not line.isspace():
            yield line
            if not end.endswith(b"\n") and not line.rstrip().endswith(b"}"):
                raise EOFError("the file ends in the middle of a line")


def _opened(records: Iterator[bytes], hints: Hints) -> Iterator[bytes]:
    """The records, or the articles inside them for as long as they are replies."""
    for record in records:
        if (articles := _articles_in(record, hints)) is None:
            yield record
            yield from records
        else:
            yield from (json.dumps(article).encode() for article in articles)


def _articles_in(record: bytes, hints: Hints) -> list[Any] | None:
    with suppress(ValueError):
        fields = by_plain_name(parse(record))
        if not any(name in fields for name in hints.text_names):
            lists = (fields.get(name) for name in _REPLY_LISTS)
            return next((each for each in lists if isinstance(each, list)), None)
    return None


def parse(record: bytes) -> Fields:
    too_deep = RejectedError("too_deep", f"the record is nested more than {DEEPEST} levels deep")
    try:
        fields = json.loads(record.decode(), strict=False)
    except json.JSONDecodeError as error:
        raise RejectedError("invalid_json", str(error)) from error
    except RecursionError:
        raise too_deep from None
    if not isinstance(fields, dict):
        raise RejectedError("not_an_object", f"the record is a JSON {type(fields).__name__}")
    if _depth(fields) > DEEPEST:
        raise too_deep
    return fields


def _depth(fields: Fields) -> int:
    depth, level = 0, [fields]
    while level:
        members = (each.values() if isinstance(each, dict) else each for each in level)
        depth += 1
        level = [value for values in members for value in values if isinstance(value, dict | list)]
    return depth


JSON_LINES = Format(_split_lines, parse)
JSON = Format(_split_any, parse)

"""JSON: one object a line, an array of objects, one object, or a news API's reply."""

import codecs
import json
import re
from collections.abc import Iterator
from io import BufferedReader

from ....models.errors import RejectedError
from ..fields import Fields
from ..streams import BLOCK
from .damage import DamageError, hole_in, reads_past_damage
from .format import LARGEST_RECORD, Format, Hints, text_stream
from .json_values import Found, RecordFinder

DEEPEST = 100
_TOO_DEEP = f"the record is nested more than {DEEPEST} levels deep"
_NESTED = (dict, list)
_IS_NOT_LINES = re.compile(rb"\s*+(?:\[\s*[{\]]|\{\s*\n|(?=[^\n]*+\Z).*?\}\r\s*\{)")
_IS_LINES = re.compile(rb"\s*\{[^\n]*\}[^\S\n]*+\n\s*\{")
_JSON_START = re.compile(rb'[\xef\xbb\xbf\s[]*\{\s*"')
_STRAY_OBJECT = re.compile(rb'\{(?<!":\{)(?<!": \{)(?<!\[\{)(?<!\},\{)(?<!\}, \{)')
_DECODER = json.JSONDecoder(strict=False)


def opens_as_json(start: bytes) -> bool:
    return _JSON_START.match(start) is not None


@reads_past_damage
def _split_lines(stream: BufferedReader, hints: Hints) -> Found:
    stream = text_stream(stream, hints)
    return (_values if _IS_NOT_LINES.match(_head(stream)) else _lines)(stream, hints)


@reads_past_damage
def _split_any(stream: BufferedReader, hints: Hints) -> Found:
    stream = text_stream(stream, hints)
    return (_lines if _IS_LINES.match(_head(stream)) else _values)(stream, hints)


def _head(stream: BufferedReader) -> bytes:
    return stream.peek(BLOCK).lstrip()


def _values(stream: BufferedReader, hints: Hints) -> Found:
    return RecordFinder(hints).records(iter(stream.read1, b""))


def _lines(stream: BufferedReader, hints: Hints) -> Found:
    finder, opening = RecordFinder(hints), None
    while line := stream.readline(LARGEST_RECORD + 1):
        is_ended = line.endswith(b"\n")
        if len(line) > LARGEST_RECORD and not is_ended:
            yield from finder.records(_rest_of_line(line, stream), is_line=True)
            continue
        line = line.removeprefix(codecs.BOM_UTF8)  # files may have been joined
        if opening and line.startswith(opening) and _has_one_text(line, finder.text_key):
            yield hole_in(line) or line
        elif b'":' in line:
            found = list(finder.records(iter([line]), is_line=True))
            if found == [line.strip()]:
                found = [line]
                if _has_one_text(line, finder.text_key):  # lines like it will need no parsing
                    opening = line[: line.find(b":")]
            yield from found
        elif line.strip():
            yield hole_in(line) or line
        if not is_ended and line.strip()[-1:] not in b"}]":
            yield DamageError("the file ends in the middle of a line")


def _has_one_text(line: bytes, key: bytes) -> bool:
    """A quick test without parsing, which fails for records that have run together."""
    place = line.find(key)
    return place > 0 and line.rfind(key) == place and not _STRAY_OBJECT.search(line, 1, place)


def _rest_of_line(piece: bytes, stream: BufferedReader) -> Iterator[bytes]:
    yield piece
    while not piece.endswith(b"\n") and (piece := stream.readline(BLOCK)):
        yield piece


def parse(record: bytes) -> Fields:
    try:
        fields = _DECODER.decode(record.decode())
    except json.JSONDecodeError as error:
        raise RejectedError("invalid_json", str(error)) from error
    except RecursionError:
        raise RejectedError("too_deep", _TOO_DEEP) from None
    if not isinstance(fields, dict):
        raise RejectedError("not_an_object", f"the record is a JSON {type(fields).__name__}")
    if _depth(fields) > DEEPEST:
        raise RejectedError("too_deep", _TOO_DEEP)
    return fields


def _depth(fields: Fields) -> int:
    depth, values = 1, fields.values()
    while level := [value for value in values if type(value) in _NESTED]:
        values = [v for each in level for v in (each.values() if type(each) is dict else each)]
        depth += 1
    return depth


JSON_LINES = Format(_split_lines, parse)
JSON = Format(_split_any, parse)

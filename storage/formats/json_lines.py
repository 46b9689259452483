"""JSON Lines: one object a line."""

import codecs
import json
from collections.abc import Iterator
from typing import BinaryIO

from ...models.errors import RejectedError
from .format import LARGEST_RECORD, Fields, Format


def split(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(LARGEST_RECORD + 1):
        end = line
        while len(end) > LARGEST_RECORD and not end.endswith(b"\n"):
            end = stream.readline(LARGEST_RECORD + 1)
        line = line.removeprefix(codecs.BOM_UTF8)
        if line and not line.isspace():
            yield line
            if not end.endswith(b"\n") and not line.rstrip().endswith(b"}"):
                raise EOFError("the file ends in the middle of a line")


def parse(record: bytes) -> Fields:
    try:
        fields = json.loads(record.decode(), strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise RejectedError("invalid_json", str(error)) from error
    if not isinstance(fields, dict):
        raise RejectedError("not_an_object", f"the record is a JSON {type(fields).__name__}")
    return fields


JSON_LINES = Format(split, parse)

"""What an input format is."""

import json
from collections.abc import Callable, Iterator
from io import BufferedReader
from typing import NamedTuple

from ...models.errors import RejectedError
from ..fields import Fields

LARGEST_RECORD = 32 * 2**20  # bytes; a live blog of 50,000 sentences takes about 6 MB
ENCODING_ADVICE = "name the file's encoding with --encoding"
PACKED = b"\0"


class Hints(NamedTuple):
    """What the user has said about the files."""

    encoding: str | None = None  # None for UTF-8
    names: frozenset[str] = frozenset()  # every plain name that stands for one of our fields
    text_names: tuple[str, ...] = ()


class Format(NamedTuple):
    """Splitting is cheap and parsing is not, so that records can be counted and skipped fast.

    `split` raises where the file itself is damaged, after yielding every record before the damage.
    Of a record above `LARGEST_RECORD` it yields only enough to show that.
    `parse` raises `RejectedError` where one record is bad.
    """

    split: Callable[[BufferedReader, Hints], Iterator[bytes]]
    parse: Callable[[bytes], Fields]
    has_named_fields: bool = True  # whether the file chooses the names, rather than `parse`


def pack(result: Fields | RejectedError) -> bytes:
    """A record of a format that cannot be split without parsing it."""
    value = result.args if isinstance(result, RejectedError) else result
    return PACKED + json.dumps(value, ensure_ascii=False).encode(errors="surrogateescape")


def unpack(record: bytes) -> Fields:
    value = json.loads(record[1:].decode())
    if isinstance(value, list):
        raise RejectedError(*value)
    return value

"""What an input format is."""

import codecs
import json
from collections.abc import Callable, Iterator
from functools import cache
from io import BufferedReader
from typing import NamedTuple

from ....models.errors import RejectedError
from ..fields import USUAL_NAMES, Fields
from ..streams import as_utf8
from .damage import DamageError

LARGEST_RECORD = 32 * 2**20  # bytes; a live blog of 50,000 sentences takes about 6 MB
ENCODING_ADVICE = "name the file's encoding with --encoding"
PACKED = b"\0"
_ENCODER = json.JSONEncoder(ensure_ascii=False)


class Hints(NamedTuple):
    """What the user has said about the files."""

    encoding: str | None = None  # None for UTF-8
    names: frozenset[str] = frozenset()  # every plain name that stands for one of our fields
    text_names: tuple[str, ...] = ()
    date_names: tuple[str, ...] = USUAL_NAMES["published"]

    @property
    def sure_text_names(self) -> tuple[str, ...]:
        """Without the last resort, since a reply, a sheet or an export has a description too."""
        return _sure(self.text_names)


@cache
def _sure(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if name != "description") or names


class Format(NamedTuple):
    """Splitting is cheap and parsing is not, so that records can be counted and skipped fast.

    `split` follows the rule in `damage.py`: it yields all that it can save, and then raises.
    Of a record above `LARGEST_RECORD` it yields only enough to show that.
    `parse` raises `RejectedError` where one record is bad.
    """

    split: Callable[[BufferedReader, Hints], Iterator[bytes]]
    parse: Callable[[bytes], Fields]
    has_named_fields: bool = True  # whether the file chooses the names, rather than `parse`


def text_stream(stream: BufferedReader, hints: Hints) -> BufferedReader:
    """UTF-8 without a byte-order mark. In wider encodings, not even the records can be found."""
    stream = as_utf8(stream, hints.encoding)
    start = stream.peek(4)[:4]
    if 0 in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise DamageError(
            f"the file is not {hints.encoding or 'UTF-8'}, but UTF-16 or no text at all:"
            f" {ENCODING_ADVICE}, as in --encoding utf-16"
        )
    if start.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return stream


def pack(result: Fields | RejectedError) -> bytes:
    """A record of a format that cannot be split without parsing it."""
    value = result.args if isinstance(result, RejectedError) else result
    return PACKED + _ENCODER.encode(value).encode(errors="surrogateescape")


def unpack(record: bytes) -> Fields:
    value = json.loads(record[1:].decode())
    if isinstance(value, list):
        raise RejectedError(*value)
    return value

"""What an input format is."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

LARGEST_RECORD = 32 * 2**20  # bytes; a live blog of 50,000 sentences takes about 6 MB

Fields = dict[str, Any]


class Format(NamedTuple):
    """Splitting is cheap and parsing is not, so that records can be counted and skipped fast.

    `split` raises where the file itself is damaged, after yielding every record before the damage.
    Of a record above `LARGEST_RECORD` it yields only enough to show that.
    `parse` raises `RejectedError` where one record is bad.
    """

    split: Callable[[BinaryIO], Iterator[bytes]]
    parse: Callable[[bytes], Fields]

"""Finds the records in JSON of any size: in an array, in a news API's reply, or one after another.

The standard library's decoder finds where each ends. Streaming parsers such as ijson stop for good
at the first fault, where this reads on from the next record.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..fields import plain_name
from .damage import DamageError, hole_in
from .format import LARGEST_RECORD, Hints

REPLY_LISTS = ("articles", "items", "results", "data", "posts", "news", "records")
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=tuple)  # keeps repeated keys
_GAP = re.compile(rb"[\s,]*+")
_AFTER_VALUE = re.compile(r"[ \t]*+(?:[\r\n,\]{[]|\Z)")
_KEY = re.compile(rb'"([^"\\]{1,80}+)"\s*+:\s*+(\[\s*+[{\]])?')
_BORDER = re.compile(
    rb'(?P<list>\[\s*+\{)|(?P<list_end>\}\s*+\])|(?P<field>"\s*+:\s*+\{)|(?P<record>\{\s*+")'
)
_MARGIN = 256  # bytes at the end of what has been read, where a token may be cut short
_plain = lru_cache(4096)(plain_name)

Found = Iterator[bytes | DamageError]


class RecordFinder:
    """Serves one file, which may be given whole or line by line."""

    def __init__(self, hints: Hints) -> None:
        self.text_key = b""  # as the last article spelt it
        self._text_names = frozenset(hints.text_names)
        self._sure_names = frozenset(hints.sure_text_names)
        self._blocks: Iterator[bytes] = iter(())
        self._data = bytearray()  # read, and not yet given out
        self._failure: Exception | None = None
        self._usual_size = 0

    def records(self, blocks: Iterator[bytes], *, is_line: bool = False) -> Found:
        self._blocks, last = blocks, b"}"
        while start := self._next_byte():
            if start == b"[":
                yield from self._members(in_reply=False)
            elif start == b"]":
                del self._data[:1]
            else:
                for last in self._record(in_list=False, in_reply=False):
                    yield last
        if self._failure:
            raise self._failure
        if not is_line and isinstance(last, bytes) and not last.endswith(b"}"):
            yield DamageError("the file ends in the middle of a JSON value")

    def _members(self, *, in_reply: bool) -> Found:
        del self._data[:1]
        while (start := self._next_byte()) not in (b"]", b""):
            yield from self._record(in_list=True, in_reply=in_reply)
        del self._data[:1]
        if not start:
            yield DamageError("a JSON list is cut short")

    def _record(self, *, in_list: bool, in_reply: bool) -> Found:
        value, size, is_valid = self._decode()
        keys = [_plain(key) for key, _ in value] if isinstance(value, tuple) else []
        texts = [key for key in keys if key in self._text_names]
        may_be_reply = not in_reply and self._sure_names.isdisjoint(texts)
        if may_be_reply and (start := self._reply_list(keys, size, is_valid)):
            yield from self._reply(start)
            return
        record = self._take(size) if is_valid else self._take_bad_record(in_list)
        if hole := hole_in(record):
            yield hole
        elif len(texts) > 1 and len({key for key, _ in value if _plain(key) in texts}) < len(texts):
            yield DamageError(f"a JSON object has {texts[0]!r} twice: records have run together")
        else:
            yield record
            if not is_valid and _count_keys(record, self._text_names) > 1:
                yield DamageError("a fault in the JSON runs over several records")
            elif not texts and not self.text_key and _count_keys(record, self._text_names) > 1:
                yield DamageError(f"a list of texts is not under one of {', '.join(REPLY_LISTS)}")
        if texts:
            self.text_key = json.dumps(value[keys.index(texts[0])][0]).encode() + b":"

    def _reply_list(self, keys: list[str], size: int, is_valid: bool) -> int | None:
        """Where the list of articles starts, if the next value is a reply."""
        if self._data[:1] != b"{":
            return None
        lists: dict[str, int] = {}
        for key in _KEY.finditer(self._data, 0, size):
            name = _plain(key[1].decode("latin-1"))
            if name in self._sure_names and not is_valid and not lists:
                return None
            if key[2] and name in REPLY_LISTS:
                lists.setdefault(name, key.start(2))
        # Among articles, or beside a description, a list counts only if it holds a text.
        needs_text = is_valid and (self.text_key or not self._text_names.isdisjoint(keys))
        if not lists or (
            needs_text and not _count_keys(self._data[min(lists.values()) : size], self._text_names)
        ):
            return None
        outermost = (lists[name] for name in REPLY_LISTS if name in lists and name in keys)
        return next(outermost, min(lists.values()))

    def _reply(self, start: int) -> Found:
        head = self._take(start)
        yield from self._members(in_reply=True)
        self._data[:0] = head + b"0"  # what is left of the reply must be JSON too
        _, size, is_valid = self._decode()
        if not is_valid:
            del self._data[: len(head) + 1]
            yield DamageError("a reply is cut short, or is not JSON around its list of articles")
        elif _count_keys(self._take(size), self._sure_names) > 1:
            yield DamageError("a reply has texts outside its list of articles")

    def _decode(self) -> tuple[Any, int, bool]:
        """The next value, its size and True; or None, the bytes before its fault and False."""
        reach = 2 * self._usual_size + 8 * _MARGIN
        while True:
            is_last_try = not self._fill(reach) or reach > LARGEST_RECORD
            text = self._data[:reach].decode("latin-1")  # a character for each byte
            try:
                value, size = _DECODER.raw_decode(text)
                is_valid = _AFTER_VALUE.match(text, size) is not None
            except json.JSONDecodeError as error:
                size = len(text) if error.msg.startswith("Unterminated") else error.pos
                value, is_valid = None, False
            except (RecursionError, ValueError):
                return None, 0, False
            if is_last_try or size < reach - _MARGIN:
                self._usual_size = size
                return value if is_valid else None, size, is_valid
            reach = min(4 * reach, LARGEST_RECORD + _MARGIN)

    def _take_bad_record(self, in_list: bool) -> bytes:
        """Up to the next object that is no part of it. Its quotes cannot be trusted."""
        place, depth, kept = 1, 0, b""
        while True:
            has_more = self._fill(place + 16 * _MARGIN)
            border = _BORDER.search(self._data, place)
            if border is None and has_more:
                place = len(self._data) - _MARGIN
                if place > LARGEST_RECORD:  # too large to parse, so its start will do
                    start, place = self._take(place), 0
                    kept = kept or start
            elif border is None or (border["record"] and not depth):
                record = self._take(border.start() if border else len(self._data))
                return kept or record.rstrip(b" \t\r\n,")
            elif border["list_end"] and not depth and in_list:
                record = self._take(border.start() + 1)
                return kept or record
            else:
                depth = max(0, depth + bool(border["list"]) - bool(border["list_end"]))
                place = border.end()

    def _next_byte(self) -> bytes:
        """After any space and commas. Empty at the end."""
        while self._fill(1) and (gap := _GAP.match(self._data)) and gap.end():
            del self._data[: gap.end()]
        return bytes(self._data[:1])

    def _take(self, size: int) -> bytes:
        taken = bytes(self._data[:size])
        del self._data[:size]
        return taken

    def _fill(self, size: int) -> bool:
        """Whether that many bytes are at hand. What precedes a failure to read is still used."""
        try:
            while len(self._data) < size and not self._failure:
                if not (block := next(self._blocks, b"")):
                    break
                self._data += block
        except Exception as error:  # each store and codec has its own
            self._failure = error
        return len(self._data) >= size


def _count_keys(data: bytes | bytearray, names: frozenset[str]) -> int:
    """How often the commonest of these names is a key, at any depth."""
    keys = Counter(_plain(key[1].decode("latin-1")) for key in _KEY.finditer(data))
    return max((keys[name] for name in names), default=0)

"""A dictionary that works out what it lacks."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_ENTRIES = 200_000
_LONGEST_KEY = 40


class Memo(dict[Key, Value]):
    """News repeats its words. Unlike `lru_cache`, this suits `str.translate` and keeps no long text."""

    def __init__(self, work_out: Callable[[Key], Value], size: int = _MOST_ENTRIES) -> None:
        self._work_out, self._size = work_out, size

    def __missing__(self, key: Key) -> Value:
        value = self._work_out(key)
        if len(self) >= self._size:
            self.clear()
        if not isinstance(key, str) or len(key) <= _LONGEST_KEY:
            self[key] = value
        return value

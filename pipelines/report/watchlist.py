"""A list of names to watch, and how an article bears on each."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...models.errors import UsageError
from ...storage.input.shards import canonical_url, read_bytes
from .spelling import WORD, fold

_SEPARATOR = re.compile(r"[,;|=:\t]")
_LONGEST_ACRONYM = 4


class Watchlist:
    """Each line has a name and then its aliases. A line that starts with `#` is a comment."""

    def __init__(self, text: str = "") -> None:
        self.aliases: dict[str, list[str]] = {}  # by name
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if not line or line.startswith("#"):
                continue
            forms = [form.strip() for form in _SEPARATOR.split(line) if WORD.search(form)]
            if not forms:
                raise UsageError(f"line {number} of the watchlist has no name: {line!r}")
            self.aliases.setdefault(forms[0], []).extend(forms[1:])
            for words in map(WORD.findall, forms):
                self._by_first_word.setdefault(fold(words[0]), []).append((forms[0], words))

    def named_by(self, event: Mapping[str, Any]) -> set[str]:
        names = [each["name"] for each in event["mentions"] or ()]
        return set(self._found(event["title"], event["main_event"], event["summary"], *names))

    def subjects_of(self, event: Mapping[str, Any]) -> set[str]:
        """The names that the article is about. Without `mentions`, its main event decides."""
        if event["mentions"] is None:
            return set(self._found(event["title"], event["main_event"]))
        names = [each["name"] for each in event["mentions"] if each["is_subject"]]
        return set(self._found(event["title"], *names))

    def _found(self, *texts: str | None) -> Iterator[str]:
        for text in filter(None, texts if self.aliases else ()):
            words = WORD.findall(text)
            folded = list(map(fold, words))
            if self._by_first_word.keys().isdisjoint(folded):
                continue
            for start, first in enumerate(folded):
                for name, form in self._by_first_word.get(first, ()):
                    is_there = folded[start : start + len(form)] == list(map(fold, form))
                    if is_there and (len(form) > 1 or _has_capitals(words[start], form[0])):
                        yield name


def read_watchlist(url: str) -> Watchlist:
    try:
        watchlist = Watchlist(read_bytes(canonical_url(url)).decode("utf-8-sig"))
    except FileNotFoundError as error:
        raise UsageError(f"there is no watchlist at {url}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"the watchlist {url} is not UTF-8 text") from error
    if not watchlist.aliases:
        raise UsageError(f"the watchlist {url} has no names: give one a line")
    return watchlist


def _has_capitals(word: str, watched: str) -> bool:
    """So that "Apple" is no apple, and "WHO" no "Who"."""
    if watched.isupper() and len(watched) <= _LONGEST_ACRONYM:
        return word.isupper()
    return not (watched[0].isupper() and word.islower())

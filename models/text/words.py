"""The one tokenisation: words for counting and matching, terms for weighing content."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

import Stemmer

from .stop_words import stop_words_of

# Chinese, Japanese, Thai and their neighbours put no spaces between words: a character is a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff"
# Accents and the vowel signs of Hebrew, Arabic and Indic scripts, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3"
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]|[{_MARKS}])*")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


class Tokenizer(dict[str, tuple[str, ...]]):
    """Splits text into lower-case words, then rewrites each one or drops it.

    News repeats itself, so each space-separated chunk is worked out once and remembered.
    """

    MOST_CHUNKS = 60_000
    LONGEST_CHUNK = 40

    def __init__(self, rewrite: Callable[[str], str | None] = str) -> None:
        self._rewrite = rewrite

    def __call__(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, text.split())))

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = _WORD.findall(unicodedata.normalize("NFC", chunk.lower()))
        tokens = tuple(filter(None, map(self._rewrite, found)))
        if len(self) >= self.MOST_CHUNKS:
            self.clear()
        if len(chunk) <= self.LONGEST_CHUNK:
            self[chunk] = tokens
        return tokens


words = Tokenizer()


def snowball_stemmer(language: str | None) -> Callable[[str], str]:
    """Leaves words as they are where Snowball has no stemmer."""
    try:
        return Stemmer.Stemmer(language or "", 0).stemWord
    except KeyError:
        return str


@cache
def term_tokenizer(language: str | None, *, stemmed: bool = True) -> Tokenizer:
    """A tokenizer that drops the language's stop words and stems the rest."""
    stop, stem = stop_words_of(language), snowball_stemmer(language if stemmed else None)
    return Tokenizer(lambda word: None if word in stop else stem(word))


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code).lower())[0]
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """In lower case and without accents. Offsets stay as they were."""
    return text.translate(_FOLDS)


def count_words(text: str) -> int:
    """The length that `--words` limits: what spaces separate, and each unspaced character."""
    if not text.isascii():
        text = _UNSPACED_CHARACTER.sub(" x ", text)
    return len(text.split())

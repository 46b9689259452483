"""The one tokenisation: words for counting and matching, terms for weighing content."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

import Stemmer

from .memo import Memo
from .stop_words import stop_words_of

# Chinese, Japanese, Thai and their neighbours put no spaces between words: a character is a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff"
# Accents and the vowel signs of Hebrew, Arabic and Indic scripts, which `\w` leaves out.
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3"
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]|[{MARKS}])*")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_FOLDS = Memo[int, str](lambda code: unicodedata.normalize("NFD", chr(code).lower())[0])


def split_words(text: str) -> list[str]:
    lower = text.lower()
    if lower.isascii():
        return [lower] if lower.isalnum() else _ASCII_WORD.findall(lower)
    return _WORD.findall(unicodedata.normalize("NFC", lower))


class Tokenizer:
    """Splits text into lower-case words, then rewrites each one or drops it."""

    def __init__(self, rewrite: Callable[[str], str | None] = str) -> None:
        rewritten = Memo(rewrite).__getitem__

        def tokens(raw_word: str) -> tuple[str, ...]:
            return tuple(filter(None, map(rewritten, split_words(raw_word))))

        self._tokens_of_raw_word = Memo(tokens).__getitem__

    def __call__(self, text: str) -> list[str]:
        return self.of_raw_words(text.split())

    def of_raw_words(self, raw_words: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self._tokens_of_raw_word, raw_words)))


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


def fold(text: str) -> str:
    """In lower case and without accents. Offsets stay as they were."""
    return text.translate(_FOLDS)


def count_words(text: str) -> int:
    """The length that `--words` limits: what spaces separate, and each unspaced character."""
    if not text.isascii():
        text = _UNSPACED_CHARACTER.sub(" x ", text)
    return len(text.split())

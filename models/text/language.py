"""Which language an article is in, as a two-letter code."""

import re
from operator import itemgetter
from typing import NamedTuple

import pycld2

from .stop_words import ENGLISH
from .words import words

_PIECE = 300  # characters; the sample is one from each quarter of the text
_MOST_READ = 20_000  # characters, of a text whose sample has several languages
_CLEAR_SHARE = 80  # percent of the text
_FEWEST_BYTES = 70  # to overrule a declared language
_RENAMED = {"iw": "he", "jw": "jv", "in": "id", "nb": "no"}
_DETECTABLE = frozenset(
    _RENAMED.get(code, code) for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES
)
_BY_NAME = {name.lower(): code for name, code in pycld2.LANGUAGES}
# Neighbours that CLD2 takes for each other.
_ALIKE = [
    {"bs", "hr", "sr"},
    {"da", "nn", "no"},
    {"id", "ms"},
    {"cs", "sk"},
    {"es", "gl"},
    {"gl", "pt"},
    {"xh", "zu"},
]
_THREE_LETTERS = {
    "ara": "ar", "chi": "zh", "deu": "de", "dut": "nl", "eng": "en", "fra": "fr", "fre": "fr",
    "ger": "de", "hin": "hi", "ita": "it", "jpn": "ja", "kor": "ko", "nld": "nl", "por": "pt",
    "rus": "ru", "spa": "es", "zho": "zh",
}  # fmt: skip


def language_code(given: str | None) -> str | None:
    """`pt-BR`, `por` and `Portuguese` are all `pt`. None if it names no known language."""
    name = re.split(r"[-_]", (given or "").strip().lower())[0]
    code = _THREE_LETTERS.get(name) or _BY_NAME.get(name, name).split("-")[0]
    code = _RENAMED.get(code, code)
    return code if len(code) == 2 and code.isalpha() and code not in ("un", "xx") else None


def language_of(text: str, declared: str | None) -> str | None:
    """The declared language, unless the text is clearly in another: feeds declare a default."""
    code = language_code(declared)
    if code is None:
        return detect_language(text)
    if code not in _DETECTABLE or (code == "en" and _is_plainly_english(text)):
        return code
    guess = _guess(text, hint=code)
    is_clear = guess.share >= _CLEAR_SHARE and guess.size >= _FEWEST_BYTES
    if (
        guess.language == code
        or not is_clear
        or any({code, guess.language} <= group for group in _ALIKE)
    ):
        return code
    # English names in a short text mislead CLD2.
    if guess.language == "en" and not _has_english_grammar(_sample(text)):
        return code
    return guess.language or code


def detect_language(text: str) -> str | None:
    """The language that most of the text is in."""
    if _is_plainly_english(text):
        return "en"
    if language := _guess(text).language:
        return language
    # A line or two is too little for CLD2, but enough to show English grammar.
    sample = _sample(text)
    if sample.isascii() and any(len(word) > 2 and word in ENGLISH for word in words(sample)):
        return "en"
    return _cld2(sample, best_effort=True).language


class _Guess(NamedTuple):
    language: str | None
    share: int  # percent
    size: int  # bytes of letters


def _is_plainly_english(text: str) -> bool:
    """Whether each sixth of the text has a "the", which is faster to find out than asking CLD2."""
    size = len(text) // 6
    return all(text.find(" the ", part * size, (part + 1) * size) >= 0 for part in range(6))


def _has_english_grammar(text: str) -> bool:
    found = words(text)
    return 6 * sum(len(word) > 1 and word in ENGLISH for word in found) >= len(found)


def _guess(text: str, hint: str | None = None) -> _Guess:
    guess = _cld2(_sample(text), hint)
    if guess.share < 95 and len(text) > 4 * _PIECE:
        return _cld2(text[:_MOST_READ], hint)
    return guess


def _sample(text: str) -> str:
    quarter = len(text) // 4
    if quarter <= _PIECE:
        return text
    starts = range((quarter - _PIECE) // 2, 4 * quarter, quarter)
    return " ".join(text[start : start + _PIECE] for start in starts)


def _cld2(text: str, hint: str | None = None, *, best_effort: bool = False) -> _Guess:
    text = " ".join(text.split())
    if not text.isprintable():  # CLD2 refuses control characters
        text = "".join(filter(str.isprintable, text))
    _, size, guesses = pycld2.detect(
        text, isPlainText=True, bestEffort=best_effort, hintLanguageHTTPHeaders=hint or ""
    )
    _, code, share, _ = max(guesses, key=itemgetter(2))
    return _Guess(language_code(code), share, size)

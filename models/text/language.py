"""Which language an article is in, as a two-letter code."""

import re

import pycld2

from .stop_words import ENGLISH
from .words import words

_SAMPLE = 1200
_RENAMED = {"iw": "he", "jw": "jv", "in": "id", "nb": "no"}
_BY_NAME = {name.lower(): code for name, code in pycld2.LANGUAGES}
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


def detect_language(text: str) -> str | None:
    """The language of the text's middle, which has less page furniture than its ends."""
    start = max(0, (len(text) - _SAMPLE) // 2)
    sample = " ".join(text[start : start + _SAMPLE].split())
    if not sample.isprintable():  # CLD2 refuses control characters
        sample = "".join(filter(str.isprintable, sample))
    for best_effort in (False, True):
        _, _, guesses = pycld2.detect(sample, isPlainText=True, bestEffort=best_effort)
        if code := language_code(guesses[0][1]):
            return code
        # A line or two is too little for CLD2, but enough to show English grammar.
        if sample.isascii() and any(len(word) > 2 and word in ENGLISH for word in words(sample)):
            return "en"
    return None

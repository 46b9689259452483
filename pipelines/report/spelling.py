"""What a word is, and which spellings count as the same. The page's search gets these too."""

import re
import unicodedata

from ...models.text.memo import Memo
from ...models.text.words import MARKS, UNSPACED

WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]+|[{MARKS}])*+")
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f"
# Unicode does not take these apart into a letter and an accent.
PLAIN_LETTERS = {
    "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ς": "σ",
    "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th",
}  # fmt: skip
_PLAIN = str.maketrans(PLAIN_LETTERS)
_ACCENT = re.compile(f"[{ACCENTS}]")


def _fold(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word).lower()).translate(_PLAIN)


fold = Memo(_fold).__getitem__


def folded_words(text: str) -> list[str]:
    """In lower case and without accents: "Wałęsa" is "walesa"."""
    return list(map(fold, WORD.findall(text)))

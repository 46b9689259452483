"""The names and figures by which a copy differs from an update, and both from a template."""

import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..text.document import Document
from ..text.words import term_tokenizer

NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
        " sixteen seventeen eighteen nineteen twenty".split(),
        1,
    )
} | {word: word for word in ("dozens", "hundreds", "thousands")}
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
# These say when a page was posted as often as they state a fact.
_TIME_OR_YEAR = re.compile(r"\d[:/]\d|^(?:19|20)\d\d$")
_MONTHS = frozenset(
    "January February March April May June July August September October November December"
    " Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec".split()
)
_SENTENCE_END = tuple(".!?\"”’'»)。！？؟।")
_LEAD_SENTENCES, _FIGURE_SENTENCES = 2, 15
_PUNCTUATION = ".,;:!?\"“”‘’'()"


class Figure(NamedTuple):
    value: str
    slot: str  # the words around it
    is_in_lead: bool


def figures_of(document: Document) -> list[Figure]:
    """Those of the title and the first sentences, in order."""
    sentences = (each.clean for each in document.sentences if each.clean.endswith(_SENTENCE_END))
    figures = list(_figures(document.title or "", is_in_lead=False))
    for place, sentence in enumerate(islice(sentences, _FIGURE_SENTENCES)):
        figures += _figures(sentence, is_in_lead=place < _LEAD_SENTENCES)
    return figures


def _figures(text: str, *, is_in_lead: bool) -> Iterator[Figure]:
    words = ["", *text.split(), ""]
    for place, word in enumerate(words):
        if word.isalpha() and word.lower() not in NUMBER_WORDS:
            continue
        word = word.strip(_PUNCTUATION)
        number = NUMBER_WORDS.get(word.lower())
        if not (number or _DIGITS.search(word)) or _TIME_OR_YEAR.search(word):
            continue
        around = [each.strip(_PUNCTUATION) for each in (words[place - 1], words[place + 1])]
        if not _MONTHS.isdisjoint(around):
            continue
        slot = _DIGITS.sub("", " ".join(around)).lower()
        if number:
            yield Figure(number, slot, is_in_lead)
        for found in _DIGITS.finditer(word):
            # Without spaces, as in Chinese, the "word" is a whole clause.
            near = word[max(found.start() - 2, 0) : found.end() + 2]
            value = found[0].replace(",", "").replace(".", "")
            yield Figure(value, slot if near == word else _DIGITS.sub("", near), is_in_lead)


def capitalised_terms(text: str, language: str | None) -> list[str]:
    words = [word for word in text.split() if not word.islower() and word != word.lower()]
    return term_tokenizer(language)(" ".join(words))


def wording_of(sentence: str) -> int:
    """A hash of the sentence without its names and figures, or 0 if too little is left."""
    plain = [word for word in sentence.split() if word.islower() and word.isalpha()]
    plain = [word for word in plain if word not in NUMBER_WORDS]
    return zlib.crc32(" ".join(plain).encode()) if len(plain) >= 4 else 0

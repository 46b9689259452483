"""Counts the words and marks that hint at a sentence's role in a news story."""

import re
import string
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..text.memo import Memo
from ..text.terms import Floats
from ..text.words import split_words

# Each is matched against what stands between two spaces.
_SHAPES = {
    "words": r".",
    "capitalised": r"\W*[A-ZÀ-Þ]",
    "capitals": r"\W*[A-Z]{3}",
    "numbers": r".*\d",
    "years": r"\W*(?:19|20)\d\d\W*$",
    "ages": r"\d\d,$|\d\d?-year-old",
    "commas": r".*,\W*$",
    "colons": r".*:$",
    "dashes": r"(?:--?|[–—])$",
    "brackets": r"[(\[]",
    "opening_quotes": r"[\"“‘'«]",
    "closing_quotes": r".*(?:[\"”»]\W*|[.,!?]['’]+)$",
    "questions": r".*[?!]\W*$",
}
_ENGLISH = {
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "today": "today yesterday tonight overnight morning afternoon evening night",
    "month": "january february march april june july august september october november december"
    " jan feb aug sept oct nov dec",
    "earlier": "last ago since previously earlier former once already had",
    "past": "was were won took made fell rose left found began gave came went struck shot sent hit",
    "perfect": "has have",
    "present": "is are",
    "future": "will would could may might should plans expected",
    "said": "said says say told added according wrote",
    "announced": "announced reported revealed confirmed showed ruled agreed unveiled warned"
    " officials authorities police",
    "harm": "killed died dead injured wounded arrested charged sentenced convicted jailed",
    "speaker": "i we my our me us",
    "reader": "you your",
    "pronoun": "he she they it his her their its him them",
    "indefinite": "a an",
    "definite": "the",
    "pointing": "this that these those there",
    "linking": "but and however also meanwhile still yet so",
    "clause": "after as when while if because although",
    "negation": "not no never t",
    "picture": "pictured photo right above seen shows poses attends",
}
CUES = (*_SHAPES, *_ENGLISH)
ENGLISH_CUES = slice(len(_SHAPES), None)

# Two bytes a cue, so that one sum of integers counts them all.
_BITS = {cue: 1 << 16 * place for place, cue in enumerate(CUES)}
_WORD_BITS = {word: _BITS[cue] for cue, cues in _ENGLISH.items() for word in cues.split()}
_ALL_SHAPES = re.compile("".join(f"(?:(?=({shape}))|)" for shape in _SHAPES.values()))
# Except in an age, a shape depends on no letter but by its case, so most new words have a known one.
_ONLY_CASE = str.maketrans(string.ascii_letters, "a" * 26 + "A" * 26)


def _shape_bits(raw_word: str) -> int:
    shapes = _ALL_SHAPES.match(raw_word).groups()  # pyright: ignore[reportOptionalMemberAccess]
    return sum(compress(_BITS.values(), shapes))


def _packed(raw_word: str) -> int:
    raw_word = raw_word[:40]
    packed = _shapes[raw_word if "-year-old" in raw_word else raw_word.translate(_ONLY_CASE)]
    for word in split_words(raw_word):
        packed |= _WORD_BITS.get(word, 0)
        if word.endswith("ed") and len(word) > 4:
            packed |= _BITS["past"]
    return packed


_shapes, _raw_words = Memo(_shape_bits), Memo(_packed)


def count_cues(sentences: Sequence[list[str]]) -> tuple[Floats, Floats]:
    """(sentences, cues): the counts in each sentence's raw words, and in its first alone."""
    totals = [sum(map(_raw_words.__getitem__, raw_words)) for raw_words in sentences] + [
        _raw_words[raw_words[0]] for raw_words in sentences
    ]
    data = b"".join(total.to_bytes(2 * len(CUES), "little") for total in totals)
    counts = np.frombuffer(data, "<u2").reshape(2, len(sentences), -1).astype(np.float64)
    return counts[0], counts[1]

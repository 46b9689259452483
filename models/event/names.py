"""Finds the people, organizations and places that an English article names."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, count
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.document import Document
from .tagger import BREAK, KINDS, Tagger, Words, load_tagger

# What may stand between two capitalised words of one name.
_JOINT = re.compile(
    r"-|(?:['’]s?|\.)? (?:(?:[a-z]{1,3}|&) ){0,2}(?:[a-z]{1,3}[-'’]?)?|-[a-z]{1,4}[- ]"
)
_PREFIX = re.compile(r"\b(?:[ae]l-|[a-z]{1,2}|\d+)$")  # "al-Qaeda", "eBay", "3M"
_SUFFIX = re.compile(r"-(?!led|era|run|old|man|and|area|born|held|wide|made|like)[a-z]{2,4}\b")
_LETTERS = frozenset(ascii_uppercase) - {"X"}  # alone, these are no names
_OWN_SHARE = 0.5  # of a lone word's evidence. The rest comes from its other uses in the article
_FULL_NAME_WEIGHT = 3


class Name(NamedTuple):
    sentence: int
    start: int  # in that sentence's `clean`
    end: int
    text: str
    kind: str  # one of `KINDS`


def find_names(document: Document, model: str = "") -> list[Name]:
    """Every use of a name, in order. `model` is a folder with a tagger of the user's own."""
    return document.derived(_finder(model))


@cache
def _finder(model: str) -> Callable[[Document], list[Name]]:
    tagger = load_tagger(model)
    return lambda document: names_in([each.clean for each in document.sentences], tagger)


def names_in(sentences: Sequence[str], tagger: Tagger) -> list[Name]:
    words = Words.of(sentences)
    if not words.words:
        return []
    starts = list(accumulate((len(each) + len(BREAK) for each in sentences), initial=len(BREAK)))
    names = []
    for first, last, kind in _spans(words, tagger(words)):
        start, end = words.offsets[2 * first], words.offsets[2 * last + 1]
        if words.text[start - 1] != " " and (prefix := _PREFIX.search(words.gaps[first][-5:])):
            start -= len(prefix[0])
        if kind == "person" and last > first and (suffix := _SUFFIX.match(words.text, end)):
            end = suffix.end()  # "Ban Ki-moon"
        if end - start < 3 and words.text[start:end].rstrip(".") in _LETTERS:
            continue
        sentence = bisect_right(starts, start) - 1
        own = starts[sentence]
        names.append(Name(sentence, start - own, end - own, words.text[start:end], kind))
    return names


def _spans(words: Words, tags: NDArray[np.float32]) -> list[tuple[int, int, str]]:
    """Each name's first word, last word and kind."""
    opens, continues = tags[1 : 1 + len(KINDS)], tags[1 + len(KINDS) :]
    kinds = _pooled(words, opens + continues)
    goes_on = (continues.sum(axis=0) > opens.sum(axis=0)).tolist()
    firsts: list[int] = []
    lasts: list[int] = []
    is_name = kinds.sum(axis=0) > 0.5
    for place in np.flatnonzero(is_name).tolist():
        gap = words.gaps[place]
        if goes_on[place] and lasts[-1:] == [place - 1] and (gap == " " or _JOINT.fullmatch(gap)):
            lasts[-1] = place
        else:
            firsts.append(place)
            lasts.append(place)
    if not firsts:
        return []
    best = np.add.reduceat(kinds * is_name, firsts, axis=1).argmax(axis=0).tolist()
    return [
        (first, last, KINDS[kind]) for first, last, kind in zip(firsts, lasts, best, strict=True)
    ]


def _pooled(words: Words, kinds: NDArray[np.float32]) -> NDArray[np.float32]:
    """A word that stands alone is also judged by its other uses in the article."""
    is_open = np.array([gap != " " for gap in words.gaps])
    is_lone = is_open[:-1] & is_open[1:]
    numbers = dict(zip(words.words, count()))
    ids = np.array(list(map(numbers.__getitem__, words.words)))
    # "Texas Rangers" says nothing of "Texas", but "Marco Rubio" says much of "Rubio".
    weights = np.where(is_lone, 1, kinds[0] * _FULL_NAME_WEIGHT + 1e-6)
    sums = np.array([np.bincount(ids, weights * kind) for kind in kinds])
    means = sums.take(ids, axis=1) / np.bincount(ids, weights)[ids]
    return np.where(is_lone, _OWN_SHARE * kinds + (1 - _OWN_SHARE) * means, kinds)

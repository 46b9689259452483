"""A sentence as a row of words and marks, of which an abstract keeps some."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from ..text.words import fold

# A word with its inner marks and its signs ("U.S.", "$4.5bn", "co-op's", "3%"), or one mark.
_WORD = re.compile(
    r" ?(?:(?:[^\W\d]\.){2,9}(?:['’]s\b)?(?=.)"
    r"|[$£€#@]?\w++(?:(?:[-'’.&/$]|(?<=\d)[,:–](?=\d))\w++)*+"
    r"(?:[%+]|\.['’]s\b|\.(?=,? \w)|(?<=s)['’](?= \w))?"
    r"|--++|\.\.++|''|\S)"
)
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_LOOSE_END = re.compile(r"[,;:](?=[\"'”’]?\.?$)")
_STOPS = (".", "!", "?")


def split(sentence: str) -> list[str]:
    """Each word or mark with the space before it, if it has one."""
    return _WORD.findall(" " + sentence)


def is_mark(word: str) -> bool:
    return not any(map(str.isalnum, word))


def join(words: Sequence[str], kept: Sequence[int]) -> str:
    """The kept words as a sentence. Only its first letter and its last marks may change."""
    if len(kept) == len(words):
        return "".join(words).strip()
    text = ""
    for before, place in pairwise([-1, *kept]):
        word = words[place]
        is_glued = place != before + 1 and word[0] != " " and not is_mark(word)
        text += " " * is_glued + word
    text = _LOOSE_END.sub("", text.strip())
    if text.endswith("..") and not text.endswith("..."):  # after "U.S."
        text = text[:-1]
    if not text.rstrip("\"'”’)").endswith(_STOPS) and is_mark(words[-1]):
        text += "."
    return text[0].upper() + text[1:] if kept[0] and text.partition(" ")[0].islower() else text


def align(words: Sequence[str], summary: str) -> list[int] | None:
    """Which words the summary keeps, or None if it does more than delete. Its own marks may differ."""
    wanted = split(summary)
    matcher = SequenceMatcher(None, list(map(_key, words)), list(map(_key, wanted)), autojunk=False)
    matched = {
        theirs + step: ours + step
        for ours, theirs, size in matcher.get_matching_blocks()
        for step in range(size)
    }
    if not all(place in matched or is_mark(word) for place, word in enumerate(wanted)):
        return None
    kept = set(matched.values())
    if words[-1].strip() in _STOPS:
        kept.add(len(words) - 1)
    return sorted(kept)


def _key(word: str) -> str:
    return "".join(filter(str.isalnum, fold(word))) or word.strip().translate(_PLAIN_QUOTES)

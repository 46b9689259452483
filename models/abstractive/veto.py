"""The one check on a condensed sentence. It can only choose the whole sentence instead."""

from collections.abc import Sequence
from itertools import pairwise

from ..text.words import words as plain_words
from .deletion import is_mark

# These govern the whole sentence from wherever they stand.
_FRAMES = frozenset(
    """
    unless until except pending provided assuming subject contingent
    drill exercise rehearsal simulation simulated mock hoax fictional satirical joke
    """.split()
)
_QUALIFIERS = frozenset(
    """
    if only not no never t without nearly almost least may might could would allegedly alleged
    reportedly apparently possibly suspected falsely said say says told according claim claims claimed
    """.split()
)
_CLAUSE = 8  # words; a longer cut takes what its qualifier governs with it
_FEWEST_WORDS = 4


def is_vetoed(words: Sequence[str], kept: Sequence[int]) -> bool:
    """Whether a cut loses a qualifier of what stays, or breaks into a quotation or a bracket."""
    for before, after in pairwise([-1, *kept, len(words)]):
        if not (cut := plain_words("".join(words[before + 1 : after]))):
            continue
        is_clause = before >= 0 and len(cut) > _CLAUSE and "if" not in cut
        if _FRAMES.intersection(cut) or (not is_clause and _QUALIFIERS.intersection(cut)):
            return True
        resumes = not all(map(is_mark, words[after:]))
        if _is_open(words[: before + 1]) or (resumes and _is_open(words[:after])):
            return True
    is_stub = sum(not is_mark(words[place]) for place in kept) < _FEWEST_WORDS
    return len(kept) < len(words) and (is_stub or _is_open([words[place] for place in kept]))


def _is_open(words: Sequence[str]) -> bool:
    marks = [word.strip() for word in words]
    return any(sum(map(marks.count, pair)) % 2 for pair in ('"“”', "'‘’", "()", "[]"))

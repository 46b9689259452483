"""Chooses among an article's places or dates by their cues, or chooses none."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import repeat
from typing import Generic, NamedTuple, TypeVar

from ..extractive.heads import Head
from ..extractive.ranker import MainEvent

Value = TypeVar("Value", bound=Hashable)

_TOKEN = re.compile(r"\w+|\S")
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_REACH = 30  # characters on each side in which to look for the words around a candidate


class Candidate(NamedTuple, Generic[Value]):
    value: Value | None  # None stands for "none of the others"
    text: str  # in the article's words
    cues: list[str]


def choose(candidates: Sequence[Candidate[Value]], head: Head, least: float) -> Value | None:
    scores = [sum(map(head.words.get, each.cues, repeat(0))) for each in candidates]
    return likeliest(candidates, scores, least)


def likeliest(
    candidates: Sequence[Candidate[Value]], scores: Sequence[float], least: float
) -> Value | None:
    """The value that has most of the softmax, if it has at least this share."""
    odds: dict[Value | None, float] = defaultdict(float)
    top = max(scores)
    for candidate, score in zip(candidates, scores, strict=True):
        odds[candidate.value] += math.exp(score - top)
    enough = least * sum(odds.values())
    odds.pop(None, 0)
    best = max(odds, key=odds.__getitem__, default=None)
    return best if best is not None and odds[best] >= enough else None


def sentence_cues(sentence: int, main: MainEvent) -> list[str]:
    """Where a sentence stands. The title is sentence -1."""
    if sentence < 0:
        return ["in title"]
    return [
        f"sentence {bucket(sentence)}",
        f"main score {int(math.sqrt(main.scores[sentence]) * 6)}",
        f"is main {sentence in main.places}",
    ]


def context_cues(text: str, start: int, end: int) -> list[str]:
    """The words on each side of `text[start:end]`."""
    *_, third, second, first = "^", "^", "^", *tokens(text[max(start - _REACH, 0) : start])
    after, later, *_ = *tokens(text[end : end + _REACH // 2]), "$", "$"
    return [
        f"before {first}",
        f"before {second} {first}",
        f"second before {second}",
        f"third before {third}",
        f"after {after}",
        f"after {after} {later}",
        f"second after {later}",
        f"capital after {text[end : end + 1] == ' ' and text[end + 1 : end + 2].isupper()}",
    ]


def tokens(text: str) -> list[str]:
    plain = text.replace("’", "'").encode("ascii", "replace").lower().translate(_DIGITS)
    return _TOKEN.findall(plain.decode())


def bucket(count: int) -> int:
    """0, 1, 2, 3, then one number for 4 to 7, one for 8 to 15 and so on."""
    return count if count < 4 else count.bit_length() + 1

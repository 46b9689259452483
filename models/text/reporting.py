"""Signs that an English sentence tells news, which no furniture rule may then drop."""

import re
from itertools import pairwise

from .datelines import DAY
from .stop_words import ENGLISH

_PAST = frozenset(
    """
    ate beat became began bit blew bought broke brought built burnt burst came caught chose cut
    dealt drew drove fell felt fled flew fought found froze gave got grew had held hid hit hurt kept
    knew led left lost made met paid quit ran rang rose said sank sat saw sent set shook shot shut
    slid sold sought spent split spoke stole stood struck swept swore taught threw told took tore
    was went were withdrew woke won wrote
    """.split()
)
_PRESENT = frozenset("are can could has have is may must say says should will would".split())
# After these, a past form is an adjective: "the flooded quay".
_BEFORE_ADJECTIVES = frozenset("a an the of in on at by with his her its their".split())
_SCENE = re.compile(
    r"\b(?:(?:is|are) (?:seen|shown|displayed)|pictured|(?:file|this|undated) photo)\b"
    r"|[,(] ?(?:left|right|cent(?:er|re)|[LRC])[,)]"
    rf"|\bImage \d+ of |{DAY}(?<=\d{{4}})"  # news names a weekday, and an archive the year
)
# What follows these may be in the past even in a caption: "Crews wait after the wall fell."
_SUBORDINATE = re.compile(r" (?:after|where|as|who|which|that|when|during|before|while) ")
_ATTRIBUTION = re.compile(r", (?:\S{1,30}+ ){0,5}(?:said|says|ruled|announced|according to)\b")


def names_its_source(sentence: str) -> bool:
    return bool(_ATTRIBUTION.search(sentence))


def has_past_verb(sentence: str) -> bool:
    tokens = [token.strip(".,;:!?") for token in sentence.split()]
    return any(
        (token in _PAST or (token.endswith("ed") and token.islower() and len(token) > 3))
        and previous.lower() not in _BEFORE_ADJECTIVES
        for previous, token in pairwise(tokens)
    )


def may_be_verb(word: str) -> bool:
    """For the word after a subject, where one that ends in "s" is seldom a noun."""
    is_inflected = bool(re.fullmatch("[a-z]+(?:ed|[^s]s)", word)) and word not in ENGLISH
    return is_inflected or word in _PAST or word in _PRESENT or word in ("did", "does")


def tells_news(sentence: str) -> bool:
    """A caption describes a scene, in the simple present or without a verb. News does not."""
    if names_its_source(sentence):
        return True
    if _SCENE.search(sentence):
        return False
    # "A man who fled was held" has its verb after the subordinate word.
    clauses = _SUBORDINATE.split(sentence, maxsplit=1)
    main = clauses[0] if clauses[0].count(" ") > 4 else sentence
    return has_past_verb(main) or not _PRESENT.isdisjoint(main.split())

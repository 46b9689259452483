"""Runs of capitalised words in English sentences, which may be names, and their roles."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.reporting import may_be_verb
from ..text.stop_words import ENGLISH

_WORD = r"(?:[A-Z][a-z]{0,3}\.(?= \w)|(?:[A-Z]\.){2,}|[A-ZÀ-Þ](?:\w|[-&.]\w|['’](?!s\b)\w)*)"
_STOP_WORD = "|".join(sorted(word.title() for word in ENGLISH - {"may", "will", "don"}))
_NAME = re.compile(rf"(?<![\w'’.-])(?!(?:{_STOP_WORD})[ ,]){_WORD}(?:(?:['’]s| &)? {_WORD})*")
_NEXT_WORD = re.compile(r"(?: \([^()]*\)|, \d+,)?(?: on \w+day| also)? ([a-z]+)\b")
# "Boeing jets" holds no verb, but "Boeing cuts its" does.
_PLURAL = re.compile(r" (?!has|was|says|does)[a-z]{2,}s\b(?! (?:an?|the|its?|his|her) )")
_NOT_BEFORE_SUBJECT = ENGLISH - {"that", "after", "when", "but"}


class Mention(NamedTuple):
    name: str
    words: list[str]
    sentence: int
    previous: str  # the word before it, in lower case; empty at the sentence's start
    is_subject: bool
    is_modifier: bool  # as in "Boeing jets" or "Boeing's jets"


def mentions_in(sentences: Sequence[str]) -> Iterator[Mention]:
    for place, sentence in enumerate(sentences):
        for name in _NAME.finditer(sentence):
            previous = "".join(sentence[: name.start()].lower().split()[-1:])
            following = found[1] if (found := _NEXT_WORD.match(sentence, name.end())) else ""
            has_verb = may_be_verb(following) and not _PLURAL.match(sentence, name.end())
            has_noun = bool(following) and not has_verb and following not in ENGLISH
            is_subject = has_verb and previous not in _NOT_BEFORE_SUBJECT
            is_modifier = has_noun or sentence.startswith(("'s", "’s"), name.end())
            yield Mention(name[0], name[0].split(), place, previous, is_subject, is_modifier)

"""Sentence splitting with exact offsets.

English has its own rules, since general splitters break news at "5 p.m. Tuesday" or run on after
"police said no." Other languages go through sentencex, which knows their abbreviations.
"""

import re
from collections.abc import Iterator

import sentencex

from .paragraphs import Span
from .stop_words import ENGLISH

LONGEST_SENTENCE = 1000  # characters; text without full stops is cut into pieces of this size
_BLOCK = 4 * LONGEST_SENTENCE

# Always followed by a name.
_TITLES = frozenset(
    """
    adm amb assoc asst atty brig capt cmdr col cpl det dr fr ft gen gov hon insp lt maj messrs mr
    mrs ms msgr mt pres prof pvt rep reps rev rt sen sens sgt spc supt v vs e.g i.e cf approx
    """.split()
)
# Abbreviations only before a number: "No. 4", but "police said no."
_NUMBERING = frozenset("art ch est fig no nos op para pp rs sec tel vol".split())
# Abbreviations that may also end a sentence.
_ABBREVIATIONS = frozenset(
    """
    jan feb mar apr jun jul aug sep sept oct nov dec ala ariz ark calif colo conn del fla ga ill ind
    kan ky la md mass mich minn miss mo mont neb nev okla ore pa tenn tex va vt wash wis wyo
    ave blvd bros co corp dept etc inc jr ltd rd sr st univ ph.d
    """.split()
)
_OPENING_WORDS = ENGLISH - {"may", "will", "d", "m", "s", "t"} | {"mr", "mrs", "ms", "police"}
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_OPENERS = "\"'“‘«([`"
_STOP = re.compile(
    r"""[.!?…](?<![.!?…].)[.!?…]*+
        (?:["'”’»)\]]|\ ["'”’»](?=\s|$))*+                 # closing marks stay with the sentence
        (?=\s+(?:[-*•]\s+)?["'“‘«(\[`]*+\ ?([^\s]\w{0,20}+\.?)   # the next word
          |(?<=[a-z0-9%”’"][.!?]|[.!?]["”’])([A-Z](?:[a-z]{1,20}+|(?=\ ))),?[\s'’])  # no space""",
    re.VERBOSE,
)
_REPORTING = re.compile(
    r"""\s+(?:[A-Z][\w.'-]*\s){1,3}(?:asked|said|asks|says|shouted|wrote)[.,]"""
)
_LAST_WORD = re.compile(r"[\w.]*$")


def split_sentences(text: str, paragraph: Span, language: str | None) -> Iterator[Span]:
    """Ascending spans that cover all of one paragraph but the spaces between its sentences."""
    offset, stop = paragraph
    body = text[offset:stop]
    ends = _english_ends(body) if language == "en" else _other_ends(body, language)
    start = 0
    for end in (*ends, len(body)):
        while start < end:
            if body[start].isspace():
                start += 1
                continue
            cut = end if end - start <= LONGEST_SENTENCE else _last_gap(body, start)
            yield offset + start, offset + start + len(body[start:cut].rstrip())
            start = cut


def _last_gap(body: str, start: int) -> int:
    """Where to cut an overlong sentence: after a clause if there is one, else after a word."""
    limit = start + LONGEST_SENTENCE
    gaps = (body.rfind(gap, start + LONGEST_SENTENCE // 2, limit) for gap in ("; ", ", ", " "))
    return next((gap + 1 for gap in gaps if gap > 0), limit)


def _other_ends(body: str, language: str | None) -> Iterator[int]:
    """A block at a time, since sentencex takes quadratic time on text without spaces."""
    body = re.sub(r"[^\S ]", " ", body)  # it also ends at line breaks, and fails on wide spaces
    start = 0
    while start < len(body):
        block = body[start : start + _BLOCK]
        found = sentencex.get_sentence_boundaries(language or "en", block)  # pyright: ignore[reportAttributeAccessIssue]
        ends = [start + boundary["end_index"] for boundary in found[:-1]]  # the last may go on
        yield from ends
        is_last = start + _BLOCK >= len(body)
        start = ends[-1] if ends and ends[-1] > start and not is_last else start + _BLOCK


def _english_ends(body: str) -> Iterator[int]:
    start = 0
    for stop in _STOP.finditer(body):
        if _ends_sentence(body, start, stop):
            start = stop.end()
            yield start


def _ends_sentence(body: str, start: int, stop: re.Match[str]) -> bool:
    following = stop[1] or stop[2]
    if following[0].islower() and following[1:].rstrip(".").lower() == following[1:].rstrip("."):
        return False  # but "iPhone" and "eBay" open sentences
    if following[0] in ",;:.)-–—":
        return False
    if stop[0][0] != ".":
        return not _REPORTING.match(body, stop.end())

    before = body[max(start, stop.start() - 24) : stop.start()]
    word = before.rpartition(" ")[2]
    if not word.isalpha():
        word = _LAST_WORD.search(word)[0]  # pyright: ignore[reportOptionalSubscript]
    lower = word.lower()
    if lower in _TITLES:
        return False
    if lower in _NUMBERING:
        return not following[0].isdigit()
    if word.isdigit() and len(word) < 3 and before.strip() == word:
        return False  # the number of a list item
    is_abbreviation = lower in _ABBREVIATIONS and (word[0].isupper() or lower == "etc")
    if is_abbreviation or (_INITIALS.fullmatch(word) and before[-2:-1] not in ("'", "’")):
        return len(stop[0]) > 1 or _opens_sentence(following)
    return True


def _opens_sentence(word: str) -> bool:
    is_initial = len(word) == 2 and word[1] == "."
    return not is_initial and word.rstrip(".").lower() in _OPENING_WORDS

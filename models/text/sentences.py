"""Sentence splitting with exact offsets.

General splitters break news at "5 p.m. Tuesday", run on after "police said no." and keep a
quotation of many sentences whole. So one set of rules judges each stop, in every language.
"""

import re
from collections.abc import Iterator

from .abbreviations import Abbreviation, abbreviation
from .paragraphs import Span
from .stop_words import ENGLISH, stop_words_of
from .words import MARKS

LONGEST_SENTENCE = 1000  # characters; text without full stops is cut into pieces of this size

_ENGLISH_OPENING_WORDS = ENGLISH - {"may", "will", "d", "m", "s", "t"} | {
    "mr",
    "mrs",
    "ms",
    "police",
}
# These write "3rd" as "3."
_DOTTED_ORDINALS = frozenset("bs cs da de et fi fo hr hu is lv nn no pl sk sl sr tr".split())
# Of Chinese, Japanese, Arabic, Urdu, Indic scripts, Armenian, Amharic, Burmese and Khmer.
_SURE_STOPS = "。！？｡؟۔।॥։።፧။។"
_STOP = re.compile(
    rf"""[.!?…{_SURE_STOPS}]
    (?:(?:(?<=[{_SURE_STOPS}])|(?<=[一-鿿][!?]))(?![^「」]{{1,200}}+」)   # not within a Japanese quotation
       [{_SURE_STOPS}”’»)）」』]*+(?:"(?!\S))?+(?![とっ，、,.])
      |(?<![.!?…].)[.!?…]*+
       (?P<plain>(?:(?<=[a-z]{{5}}\.)(?<!approx\.|Messrs\.)|(?<=\ \.))   # the usual end, with no
         (?=["'”’]?\ ["'“‘]?[A-Z]))?+                                # abbreviation before it
       (?:["'”’»)\]]|[“‘«]++(?!\w)|\s["'”’»](?!\S))*+            # closing marks stay with the sentence
       (?=\s++(?:[-*•]\s++)?(?:["'“‘„‚«»(\[`¿¡]++\s?)?(?P<next>\S\w{{0,20}}+\.?)
         |(?<=[a-z0-9%”’"][.!?]|[.!?]["”’])[“‘]?(?P<glued>[A-Z](?:[a-z]{{1,20}}+|(?=[ '’]))),?[\s'’]))
    """,
    re.VERBOSE,
)
_REPORTING = re.compile(
    r"""\s++(?:[A-Z][\w.'-]*+\s){1,3}(?:asked|said|asks|says|shouted|wrote)\b(?! that)"""
    r"|(?<=[\"”’]) (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b"  # told "Jeopardy!" Monday that
)
_LIST_LABEL = re.compile(r"\s++(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.)\s[A-Z]")
_QUOTATION = re.compile(r'"[^"]{1,600}+(?<=\S)"(?!\w)')
_NUMBER = re.compile(r"[A-Z]{0,3}\d|(?:[IVXLC]{2,8}|[VX])\b")
_WORD_BACKWARDS = re.compile(rf"[\w.{MARKS}]*")


def split_sentences(text: str, paragraph: Span, language: str | None) -> Iterator[Span]:
    """Ascending spans that cover all of one paragraph but the spaces between its sentences."""
    offset, stop = paragraph
    body = text[offset:stop]
    start = 0
    for end in (*_ends(body, language), len(body)):
        start += body[start : start + 1] == " "  # the usual gap, without a turn of the loop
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


def _ends(body: str, language: str | None) -> Iterator[int]:
    start = 0
    for stop in _STOP.finditer(body):
        if stop["plain"] is not None or _ends_sentence(body, start, stop, language):
            start = stop.end()
            if stop["glued"] and _opens_quotation(body, start - 1):
                start -= 1
            yield start


def _ends_sentence(body: str, start: int, stop: re.Match[str], language: str | None) -> bool:
    following = stop["next"] or stop["glued"]
    if not following:
        return True  # one of the sure stops
    first = following[0]
    if first in ",;:.)-–—":
        return False
    # "iPhone" may open a sentence, and so may any word of a script without capitals.
    if first.title() != first and following.islower() and not _LIST_LABEL.match(body, stop.end()):
        return False

    before = body[max(start, stop.start() - 24) : stop.start()]
    token = word = before.rpartition(" ")[2]
    if not word.isalpha():
        word = _WORD_BACKWARDS.match(word[::-1])[0][::-1]  # pyright: ignore[reportOptionalSubscript]
    if stop[0][0] != ".":
        if stop[0] == "!" and word.istitle() and language == "en":  # "Yahoo! News"
            return _opens_sentence(following, language)
        return not _REPORTING.match(body, stop.end())
    if len(word) < 3 and before.strip() == word and (word.isdigit() or word.islower()):
        return False  # the label of a list item
    if language in _DOTTED_ORDINALS and len(word) < 4 and token.lstrip('(„"').isdigit():
        previous = before.removesuffix(token).rstrip().rpartition(" ")[2]
        is_counted = previous.lower() in stop_words_of(language) and len(previous) < 4
        return not is_counted and _opens_sentence(following, language)  # "im 2. Jahr"

    kind = abbreviation(word, language)
    if kind is None or (len(word) == 1 and before[-2:-1] in ("'", "’")):
        return True
    if kind is Abbreviation.NUMBERING:
        return not (first.isdigit() or (word.istitle() and _NUMBER.match(following)))
    return kind is Abbreviation.OTHER and (len(stop[0]) > 1 or _opens_sentence(following, language))


def _opens_sentence(word: str, language: str | None) -> bool:
    """Whether the word is a grammatical one, which has a capital only at a sentence's start."""
    if len(word) == 2 and word[1] == ".":
        return False  # an initial
    opening = _ENGLISH_OPENING_WORDS if language in ("en", None) else stop_words_of(language)
    return word[0].isupper() and word.rstrip(".").lower() in opening


def _opens_quotation(body: str, place: int) -> bool:
    """For a straight quotation mark with no space on either side."""
    if body[place] != '"':
        return False
    has_partner_before = '"' in body[max(0, place - LONGEST_SENTENCE) : place]
    return not has_partner_before or bool(_QUOTATION.match(body, place))

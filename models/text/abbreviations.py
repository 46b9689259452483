"""Words whose full stop need not end a sentence."""

import re
from enum import Enum, auto
from functools import lru_cache

import sentencex


class Abbreviation(Enum):
    TITLE = auto()  # never ends a sentence: "Gen. Orr"
    NUMBERING = auto()  # only before a number: "No. 4", but "police said no."
    OTHER = auto()  # may also end a sentence: "in the U.S. The Senate"


_TITLES = frozenset(
    """
    adm amb assoc asst atty brig capt cmdr col cpl det dr fr ft gen gov hon insp lt maj messrs mr
    mrs ms msgr mt pres prof pvt rep reps rev rt sen sens sgt spc supt sra dra mme mlle
    """.split()
)
_CONNECTIVES = frozenset("v vs e.g i.e cf approx".split())
_NUMBERING = frozenset("art ch est fig ft no nos nr op para pp rs sec tel vol".split())
_ENGLISH = frozenset(
    """
    jan feb mar apr jun jul aug sep sept oct nov dec ala ariz ark calif colo conn del fla ga ill ind
    kan ky la md mass mich minn miss mo mont neb nev okla ore pa tenn tex va vt wash wis wyo
    ave blvd bros co corp cos dept inc jr ltd rd sr st univ ph.d
    """.split()
)
# Russian, Ukrainian and Bulgarian put these before names, and sentencex lacks many of them.
_BEFORE_CYRILLIC_NAMES = frozenset(
    """
    акад бул вул ген гор гр дер доц им ім наб обл оз пгт пер пл пос пр пров просп проф респ св смт
    ст тов ул мкр
    """.split()
)
_INITIALS = re.compile(r"(?:[^\W\d]\.)*+[^\W\d]")


@lru_cache(maxsize=50_000)
def abbreviation(word: str, language: str | None) -> Abbreviation | None:
    """What kind `word` is, given without its last full stop. None for an ordinary word."""
    lower = word.lower()
    if lower in _CONNECTIVES or lower in _BEFORE_CYRILLIC_NAMES:
        return Abbreviation.TITLE
    if lower in _TITLES and word.istitle():
        return Abbreviation.TITLE
    if lower in _NUMBERING:
        return Abbreviation.NUMBERING
    if _INITIALS.fullmatch(word) or lower == "etc":
        return Abbreviation.OTHER
    if language in ("en", None):
        is_listed = lower in _TITLES or (lower in _ENGLISH and word[0].isupper())
        return Abbreviation.OTHER if is_listed else None
    # sentencex does not publish its lists, but shows whether a word is on one.
    pieces = sentencex.segment(language, f"Xxx {word}. Yyy zzz")  # pyright: ignore[reportAttributeAccessIssue]
    return Abbreviation.OTHER if word and len(pieces) == 1 else None

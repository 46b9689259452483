"""A headline without the name of the site that page titles carry."""

import re

from .words import words

_BAR = re.compile(r" (?:\||::|»|·) ")
_DASH = re.compile(r" [-–—] ")
_SITE = re.compile(
    r"\w\.(?:com|org|net|co|tv|gov)\b|\b[KW][A-Z]{3}\b|\b(?:News|Times|Post|Herald|Tribune|Journal"
    r"|Gazette|Daily|Online|Magazine|Reuters|Xinhua|POLITICO|BBC|CNN|NPR)\b"
)
_LONGEST_SITE = 5  # words
_SHORTEST_LIMIT, _OPENING = 60, 3000  # characters


def without_site_name(title: str) -> str:
    """What follows a dash may be the claim's source, so it goes only if it looks like a site."""
    title = max(_BAR.split(title), key=len)
    for dash in _DASH.finditer(title):
        rest = title[dash.end() :]
        site = _SITE.search(rest)
        if site and rest.count(" ", 0, site.start()) < _LONGEST_SITE and not _has_clause(rest):
            return title[: dash.start()] if title.count(" ", 0, dash.start()) > 1 else rest
    return title


def has_second_part(title: str) -> bool:
    return bool(_DASH.search(title))


def is_cut_short(title: str, text: str) -> bool:
    """By an ellipsis, or by a site that cuts a long title in the middle of a word."""
    if title.endswith(("...", "…")):
        return True
    last, known = words(title)[-1:], set(words(text[:_OPENING]))
    is_stub = known.isdisjoint(last) and any(word.startswith(tuple(last)) for word in known)
    return len(title) >= _SHORTEST_LIMIT and title[-1].isalpha() and is_stub


def _has_clause(text: str) -> bool:
    return sum(word.islower() and word.isalpha() for word in text.split()[:_LONGEST_SITE]) > 1

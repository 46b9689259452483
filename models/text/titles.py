"""A headline without the name of the site that page titles carry."""

import re

_BAR = re.compile(r" (?:\||::|»|·) ")
_DASH = re.compile(r" [-–—] ")
_SITE = re.compile(
    r"\w\.(?:com|org|net|co|tv|gov)\b|\b[KW][A-Z]{3}\b|\b(?:News|Times|Post|Herald|Tribune|Journal"
    r"|Gazette|Daily|Online|Magazine|Reuters|Xinhua|POLITICO|BBC|CNN|NPR)\b"
)
_LONGEST_SITE = 5  # words
_CUT_LENGTHS = (63, 64)  # characters; many local stations cut their titles there, even in a word


def without_site_name(title: str) -> str:
    """What follows a dash may be the claim's source, so it goes only if it looks like a site."""
    title = max(_BAR.split(title), key=len)
    for dash in _DASH.finditer(title):
        rest = title[dash.end() :]
        site = _SITE.search(rest)
        if site and rest.count(" ", 0, site.start()) < _LONGEST_SITE and not _has_clause(rest):
            return title[: dash.start()] if title.count(" ", 0, dash.start()) > 1 else rest
    return title


def is_whole_statement(headline: str) -> bool:
    """Not a question or a fragment, not cut short, and with no part that may be a site's name."""
    is_cut = headline.endswith(("...", "…")) or len(headline) in _CUT_LENGTHS
    return not (is_cut or "?" in headline or _DASH.search(headline) or headline.count(" ") < 3)


def _has_clause(text: str) -> bool:
    return sum(word.islower() and word.isalpha() for word in text.split()[:_LONGEST_SITE]) > 1

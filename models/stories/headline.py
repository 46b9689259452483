"""A story's headline: the plainest of its articles' titles that says what its summary opens with."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..text.document import tidy
from ..text.titles import is_whole_statement, without_site_name
from ..text.words import split_words, term_tokenizer
from .lead import figures_in, weight_of_genre

_LABEL = re.compile(
    r"^(?:(?:breaking(?: news)?|watch|video|exclusive|just in|updated?|developing|latest)(?::| [-–—]) "
    r"|(?:UPDATE|WRAPUP) \d{1,2} ?- ?)"
    r"| [(\[](?:(?:photos?|videos?|graphic|updated?)[, ]{0,2}){1,3}[)\]]$",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r" [-–—|] ")
_QUOTE = re.compile(r"(?<!\w)['‘\"“]")
_SHOUT = re.compile(r"!|\b[A-Z]{6,}\b|\b[A-Z]{4,} [A-Z]{4,}\b")
_LEAST_PLAINNESS = 0.05  # so that where the ranker has no verdict, the other factors decide
_LEADS_WEIGHT = 1.2  # its title belongs with the summary's opening
_LONG_HEADLINE = 14  # words


def bare_title(title: str, source: str | None) -> str:
    """Without the site's name, and without labels such as "BREAKING:" or "(VIDEO)"."""
    site, parts = _letters(source or ""), _SEPARATOR.split(title := tidy(title))
    is_site = [len(name) > 2 and name in site for name in map(_letters, parts)]
    if len(parts) > 1 and is_site[-1]:
        title = title[: -len(parts[-1]) - len(" - ")]
    elif len(parts) > 1 and is_site[0]:
        title = title[len(parts[0]) + len(" - ") :]
    return _LABEL.sub("", without_site_name(title)).strip(" -–—|") or title


def contradicts(title: str, lead: Mapping[str, Any]) -> bool:
    """Whether the title has a lower count than the main event, as when only the text was updated."""
    own, stated = figures_in(title), figures_in(lead["main_event"])
    known = figures_in(" ".join(each["text"] for each in lead["candidates"]))
    counts = [
        [int(each) for each in figures if each.isdecimal() and len(each) < 7]
        for figures in (own - known, stated - own)
    ]
    return all(counts) and max(counts[0]) < max(counts[1])


def choose_headline(digests: Sequence[Mapping[str, Any]], lead: Mapping[str, Any]) -> str | None:
    """None if no article has a title whose figures agree with the lead's text."""
    titled = [
        digest
        for digest in digests
        if digest["title"] and not contradicts(bare_title(digest["title"], digest["source"]), lead)
    ]
    titles = [bare_title(digest["title"], digest["source"]) for digest in titled]
    if len(titles) < 2:
        return next(iter(titles), None)
    tokenize = term_tokenizer(lead["language"])
    opening = set(tokenize(lead["main_event"]))
    gists = [set(tokenize(f"{each['title']} {each['main_event']}")) for each in titled]
    spread = Counter(term for gist in gists for term in gist)
    figures = figures_in(lead["main_event"])

    def merit(place: int) -> float:
        title, digest = titles[place], titled[place]
        terms = set(tokenize(title))
        # A loud word is one outlet's own, and a plain one is in the others' reports too.
        support = sum(spread[term] - 1 for term in terms) / (len(titles) - 1)
        agreement = (1 + support + 2 * len(terms & opening)) / (4 + len(terms))
        own_words = sum(spread[term] < 2 for term in terms - opening)
        faults = (
            not is_whole_statement(title),
            bool(_SHOUT.search(title)),
            len(terms & opening) < 2,
            bool(figures and figures_in(title) - figures),
        )
        return (
            max(digest["title_score"] or 0, _LEAST_PLAINNESS)
            * agreement
            * weight_of_genre(digest["article_genre"])
            * (_LEADS_WEIGHT if digest is lead else 1)
            * 0.92**own_words
            * 0.5 ** sum(faults)
            * (0.8 if _QUOTE.search(title) else 1)
            * min(1, _LONG_HEADLINE / (1 + title.count(" ")))
        )

    return titles[max(range(len(titles)), key=merit)]


def _letters(text: str) -> str:
    return "".join(split_words(text)).removeprefix("the")

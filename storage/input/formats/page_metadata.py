"""The headline and time that a page declares, in JSON-LD, meta tags and microdata."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ....models.text.document import tidy
from ....models.text.titles import without_site_name
from ..dates import DAY_FIRST, parse_date

# The best first.
_PUBLISHED = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished",
    "parsely-pub-date", "sailthru.date", "pubdate", "pub_date", "publishdate", "publish-date",
    "publish_date", "publication_date", "dcterms.issued", "dc.date.issued", "dcterms.created",
)  # fmt: skip
_ANY_DATE = ("dcterms.date", "dc.date", "date")  # on some sites, that of the last change
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review")
_SEPARATOR = re.compile(r" [-–—|·»›/] | :: |[|｜：]|: ")
_NOT_A_WORD = re.compile(r"[\W_]+")
_LONGEST_TITLE = 500  # characters
_MOST_CANDIDATES = 5


class Declared(NamedTuple):
    headlines: list[str]  # every form that the page gives, the best first
    published: str | None
    is_article: bool


def declared(tree: Any, site_names: list[str]) -> Declared:
    metas: dict[str, str] = {}
    for meta in tree.iter("meta"):
        for name in filter(None, map(meta.get, ("property", "name"))):
            metas[name.lower()] = metas.get(name.lower()) or meta.get("content", "")
    things = list(_linked_data(tree))
    articles = [thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type")))]
    article = articles[0] if articles else {}
    times = [
        article.get("datePublished"),
        *map(metas.get, _PUBLISHED),
        *(thing.get("datePublished") for thing in things if "Page" in str(thing.get("@type"))),
        *_marked_times(tree),
        *map(metas.get, _ANY_DATE),
    ]
    sites = {_letters(name) for name in (*site_names, metas.get("og:site_name", ""))} - {""}
    return Declared(
        _headlines(tree, metas, article.get("headline"), sites),
        _best_time([time for time in times if isinstance(time, str)]),
        bool(articles or metas.get("article:published_time")),
    )


def _linked_data(tree: Any) -> Iterator[dict[str, Any]]:
    """The page's own things. Those nested deeper are other articles, pictures and people."""
    for script in tree.iterfind(".//script[@type='application/ld+json']"):
        try:
            found = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for top in _objects(found):
            yield from (top, *_objects(top.get("@graph")), *_objects(top.get("mainEntity")))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    ]


def _marked_times(tree: Any) -> Iterator[str]:
    """Microdata, then the first <time> of the article that holds the headline."""
    for path in (
        "//*[@itemprop][contains(@itemprop, 'datePublished')]",
        "//time[@pubdate or contains(@class, 'publish')]",
        "(//h1)[1]/ancestor::*[self::article or self::main][1]//time[not(ancestor::aside)]",
    ):
        for element in tree.xpath(f"({path})[not(ancestor::aside)][1]"):
            yield element.get("datetime") or element.get("content") or element.text_content()


def _best_time(texts: list[str]) -> str | None:
    """The first, unless a later one adds the time of day or the zone to the same day."""
    read = [(text, time) for text in texts if (time := parse_date(text))]
    if not read:  # --dates may settle it
        return next((text for text in texts if parse_date(text, DAY_FIRST)), None)
    first = read[0][1].utc
    close = [
        (text, time) for text, time in read if abs(time.utc - first).total_seconds() < 38 * 3600
    ]
    return max(close, key=lambda pair: (pair[1].has_time, pair[1].offset is not None))[0]


def _headlines(tree: Any, metas: dict[str, str], linked: Any, sites: set[str]) -> list[str]:
    def usable(*texts: Any) -> list[str]:
        tidied = (tidy(text) for text in texts if isinstance(text, str))
        return [
            text
            for text in tidied
            if 0 < len(text) < _LONGEST_TITLE and _letters(text) not in sites
        ]

    shown = usable(*(h1.text_content() for h1 in tree.findall(".//h1")[:_MOST_CANDIDATES]))
    named = usable(metas.get("og:title"), linked, metas.get("twitter:title"))
    window = usable(tree.findtext("head/title"))
    # A window's title that is far shorter than the heading names only the site or the section.
    is_vague = shown and window and 2 * len(window[0]) < len(shown[0])
    titles = [*named, *([] if is_vague else window), *shown]
    bare = [*shown, *usable(linked)]
    return [_alone(titles[0], bare, sites), *titles] if titles else []


def _alone(title: str, headlines: list[str], sites: set[str]) -> str:
    """The title without the site and section, by the page's own evidence where it has any."""
    known = set(map(_letters, headlines))
    cuts = list(_SEPARATOR.finditer(title))
    for cut in cuts:
        start, rest = title[: cut.start()].strip(), title[cut.end() :].strip()
        is_whole = _letters(start) in known and 3 * len(start) > len(title)
        if is_whole and cut[0] != ": ":
            return start
        if "|" in cut[0] and _letters(rest) in known and len(rest) > len(start):
            return rest
    if _letters(title) in known and "|" not in title:
        return title
    for cut in cuts:
        if cut[0] != ": " and _letters(title[cut.end() :]) in sites:
            return without_site_name(title[: cut.start()].strip())
        if ":" not in cut[0] and _letters(title[: cut.start()]) in sites:
            return without_site_name(title[cut.end() :].strip())
    return without_site_name(title)


def is_headline(text: str, headlines: list[str]) -> bool:
    """Whatever its case, spaces and marks."""
    alike = (headline for headline in headlines if abs(len(headline) - len(text)) < 10)
    return any(_letters(headline) == _letters(text) for headline in alike)


def _letters(text: str) -> str:
    """For comparing forms that differ in case, spaces and quotes."""
    return _NOT_A_WORD.sub("", text.casefold())

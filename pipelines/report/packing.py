"""Packs a briefing's stories for the page. `assets/night.js` unpacks them.

Each distinct word or mark gets a character of its own, and a text is stored as those characters.
That compresses better than the text does, and is also the search index: the page matches a query
against the vocabulary once, and then only compares numbers.
"""

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from ...models.text.memo import Memo
from ...models.text.words import MARKS, UNSPACED
from .briefing import Briefing
from .spelling import ACCENTS, PLAIN_LETTERS, WORD
from .story import Story
from .wording import language_name

_TOKEN = re.compile(rf" ?(?:{WORD.pattern}|.)")  # a word or a mark, with the space before it
_FIRST_CODE = ord("!")  # below it, JSON would need escapes
_SURROGATES = range(0xD800, 0xE000)
_LAST_CODE = 0x10FFFF


class TooManyWordsError(Exception):
    """Unicode has fewer characters than the texts have distinct words."""


def pack(briefing: Briefing) -> str:
    """As JSON, compressed, in base64. Tables are stored by column, which compresses best."""
    stories = briefing.stories()
    named = Counter(name for story in stories for name in story.names)
    names = {name: place for place, (name, _) in enumerate(named.most_common())}
    rows = [_row(story, names) for story in stories]
    vocabulary, [coded_names, *texts] = encode([list(names), *(row.pop("texts") for row in rows)])
    articles = [article for row in rows for article in row.pop("articles")]
    languages = dict.fromkeys(article["language"] for article in articles)
    night = {
        "vocabulary": vocabulary,
        "names": coded_names,
        "texts": texts,
        "stories": _by_column(rows),
        "articles": _by_column(articles),
        "languages": {code: language_name(code) for code in languages if code},
        "sections": [section._asdict() for section in briefing.sections()],
        "spelling": {
            "unspaced": UNSPACED,
            "marks": MARKS,
            "accents": ACCENTS,
            "plain": PLAIN_LETTERS,
        },
    }
    text = json.dumps(night, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


def encode(groups: Sequence[Sequence[str]]) -> tuple[str, list[list[str]]]:
    """The vocabulary, which has the token of each code point on that line, and the coded texts."""
    tokens_of = Memo(lambda piece: _TOKEN.findall(f" {piece}")).__getitem__
    pieces = Counter(chain.from_iterable(map(str.split, chain.from_iterable(groups))))
    counts: Counter[str] = Counter()
    for piece, count in pieces.items():
        for token in tokens_of(piece):
            counts[token] += count
    # The commonest get the shortest codes. Among equals, sorting helps the compression.
    tokens = [""] * _FIRST_CODE + sorted(sorted(counts), key=lambda token: -counts[token])
    if len(tokens) > _SURROGATES.start:
        tokens[_SURROGATES.start : _SURROGATES.start] = [""] * len(_SURROGATES)
    if len(tokens) > _LAST_CODE:
        raise TooManyWordsError
    codes = {token: chr(code) for code, token in enumerate(tokens)}
    coded = {piece: "".join(map(codes.__getitem__, tokens_of(piece))) for piece in pieces}
    return "\n".join(tokens), [
        ["".join(map(coded.__getitem__, text.split())) for text in group] for group in groups
    ]


def _row(story: Story, names: Mapping[str, int]) -> dict[str, Any]:
    """Each of its texts is stored once, in `texts`, and given by its place there."""
    places: dict[str, int] = {}

    def stored(text: str | None) -> int | None:
        return places.setdefault(text, len(places)) if text else None

    row = {
        "id": story.id,
        "event": stored(story.event),  # the search expects this at place 0
        "headline": stored(story.headline),
        "sentences": [[stored(text), article] for text, article in story.sentences],
        "actor": stored(story.actor),
        "place": stored(story.place and story.place.name),
        "country": story.place and story.place.country,
        "isCountry": story.place and story.place.is_country,
        "latitude": story.place and story.place.latitude,
        "longitude": story.place and story.place.longitude,
        "day": story.day and story.day.isoformat(),
        "lead": story.lead,
        "size": len(story.articles),
        "outlets": len(story.outlets),
        "first": story.first_outlet,
        "isNew": story.is_new,
        "total": story.total_articles,
        "names": _gaps(names[name] for name in story.names),
    }
    articles = [
        {
            "title": stored(each.title),
            "event": stored(each.event),
            "rest": stored(
                _without(each.summary, [each.event, *(text for text, _ in story.sentences)])
            ),
            "outlet": each.outlet,
            "url": each.url,
            "minute": each.published and int(each.published.timestamp() // 60),
            "language": each.language,
            "genre": each.genre,
            "agency": each.agency,
            "relation": each.relation,
            "under": each.under,
        }
        for each in story.articles
    ]
    return row | {"articles": articles, "texts": list(places)}


def _without(summary: str, sentences: Sequence[str]) -> str:
    """What only the search needs of an article's summary."""
    for sentence in sentences:
        summary = summary.replace(sentence, "")
    return summary.strip()


def _gaps(numbers: Iterable[int]) -> list[int]:
    """Sorted, each as its distance from the one before, which is shorter."""
    return [after - before for before, after in pairwise([0, *sorted(numbers)])]


def _by_column(rows: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}

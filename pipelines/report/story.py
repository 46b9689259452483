"""What a card says of one story. The page and the text both show this."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, TypeVar

from ...models.event.gazetteer import COUNTRY, locations_named
from ...models.stories.lead import first_source, has_time
from ...models.text.document import tidy
from ...models.text.words import words
from ...storage.output.overview import Row
from .outlets import outlet_of, web_address
from .watchlist import Watchlist

T = TypeVar("T")

_SAME_SENTENCE = 0.8  # the share of an abstract's words that its sentence has
_ABOUT = 1 / 3  # a story is about a name if its lead is, or this share of its articles
_LONG_WORD = re.compile(r"\w{4}")


class Article(NamedTuple):
    title: str | None
    event: str
    summary: str
    outlet: str | None
    url: str | None
    published: datetime | None
    language: str | None
    genre: str | None
    agency: str | None
    relation: str | None  # "copy" or "update"
    under: int | None  # the place of the article that it folds under


class Sentence(NamedTuple):
    text: str
    article: int


class Place(NamedTuple):
    name: str
    country: str | None
    latitude: float | None
    longitude: float | None
    is_country: bool


@dataclass(frozen=True)
class Story:
    id: str
    event: str  # what happened, in one sentence
    headline: str | None  # None if it would repeat the event
    sentences: list[Sentence]  # of the summary, without the one that is the event
    articles: list[Article]  # the earliest first
    lead: int  # the place of the article that the event is from
    actor: str | None
    place: Place | None
    day: date | None
    first_outlet: str | None
    is_new: bool | None
    total_articles: int | None  # on all nights
    names: list[str]  # in its articles, the most often named first
    about: set[str]  # the watched names that it is about
    named: set[str]  # the watched names that it has at all

    @property
    def outlets(self) -> set[str]:
        return {article.outlet for article in self.articles if article.outlet}


def story_of(row: Row, watchlist: Watchlist, named: set[str]) -> Story:
    events = sorted(row["articles"], key=_earliest_first)
    articles = list(map(_article, events, _folds(events)))
    place_of = {(each["shard"], each["record"]): place for place, each in enumerate(events)}
    lead = max(  # ids can repeat
        range(len(events)),
        key=lambda place: (
            events[place]["id"] == row["lead_id"],
            events[place]["main_event"] == row["main_event"],
        ),
    )
    event = row["abstract"] or articles[lead].event
    headline = row["headline"]
    if headline and words(headline) in (words(event), words(row["main_event"])):
        headline = None
    sentences = [
        Sentence(tidy(each["text"]), place_of.get((each["shard"], each["record"]), lead))
        for each in row["summary_sentences"]
    ]
    originals = [events[lead], *(each for each in events if not each["duplicate_of"])]
    names = Counter(name["name"] for each in events for name in each["mentions"] or ())
    return Story(
        id=row["story_id"],
        event=event,
        headline=headline,
        sentences=_beyond(event, sentences, is_title=events[lead]["abstract_status"] == "title"),
        articles=articles,
        lead=lead,
        actor=events[lead]["event_actor"],
        place=_commonest(map(_place, originals)),
        day=_commonest(each["event_date"] for each in originals),
        first_outlet=_first_outlet(row, articles),
        is_new=row["is_new"],
        total_articles=row["total_articles"],
        names=[name for name, _ in names.most_common()],
        about=_about(events, lead, watchlist) if named else set(),
        named=named,
    )


def _earliest_first(event: Row) -> tuple[date, bool, float, bool]:
    """Within a day, those with a time go first. A copy never precedes an original of its time."""
    when, is_copy = event["published"], bool(event["duplicate_of"])
    if when is None:
        return date.max, False, 0, is_copy
    return when.date(), not has_time(when), when.timestamp(), is_copy


def _article(event: Row, under: int | None) -> Article:
    return Article(
        title=event["title"],
        event=event["abstract"] or event["main_event"],
        summary=event["summary"]
        if event["main_event"] in event["summary"]
        else f"{event['main_event']} {event['summary']}",
        outlet=outlet_of(event["source"], event["url"]),
        url=web_address(event["url"]),
        published=event["published"],
        language=event["language"],
        genre=event["article_genre"],
        agency=event["wire_agency"],
        relation="copy" if event["duplicate_of"] else "update" if event["update_of"] else None,
        under=under,
    )


def _folds(events: Sequence[Row]) -> list[int | None]:
    """The original of each copy or update. If that is of an earlier night, its first version here."""
    earlier = [each["duplicate_of"] or each["update_of"] for each in events]
    holder: dict[str, int] = {}
    for place in sorted(range(len(events)), key=lambda place: bool(earlier[place])):
        holder.setdefault(events[place]["id"], place)
    for place, original in enumerate(earlier):
        holder.setdefault(original, place)

    def root(place: int) -> int:
        path = [place]
        while (original := earlier[path[-1]]) and holder[original] not in path:
            path.append(holder[original])
        # Repeated ids can make a ring, in which any one may stand for the original.
        return min(path[path.index(holder[original]) :]) if original else path[-1]

    return [None if (top := root(place)) == place else top for place in range(len(events))]


def _beyond(event: str, sentences: list[Sentence], *, is_title: bool) -> list[Sentence]:
    """Those that are neither in the event nor the sentence that it was condensed from."""
    said = words(event)
    whole = f" {' '.join(said)} "
    rest = [each for each in sentences if f" {' '.join(words(each.text))} " not in whole]
    if len(rest) == len(sentences) and not is_title:
        for each in rest:
            if len(set(said).intersection(words(each.text))) >= _SAME_SENTENCE * len(set(said)):
                return [other for other in rest if other is not each]
    return rest


def _place(event: Row) -> Place | None:
    if not (name := event["event_place"]):
        return None
    country = event["event_country"]
    is_country = any(
        (each.kind, each.country) == (COUNTRY, country) for each in locations_named(name)[:1]
    )
    if name.isupper() and not is_country and _LONG_WORD.search(name):  # as in a dateline
        name = string.capwords(name)
    return Place(name, country, event["event_latitude"], event["event_longitude"], is_country)


def _about(events: Sequence[Row], lead: int, watchlist: Watchlist) -> set[str]:
    subjects = list(map(watchlist.subjects_of, events))
    counts = Counter(name for names in subjects for name in names)
    return subjects[lead] | {name for name in counts if counts[name] >= _ABOUT * len(events)}


def _commonest(values: Iterable[T | None]) -> T | None:
    """The first wins a tie."""
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _first_outlet(row: Row, articles: Sequence[Article]) -> str | None:
    if row["is_new"] is not None:
        return outlet_of(row["first_source"])
    # An older format did not store it.
    originals = [each for each in articles if each.relation != "copy"]
    return first_source(
        [{"source": each.outlet, "published": each.published} for each in originals]
    )

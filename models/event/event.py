"""One row of `events`. Its Arrow schema, its Beam schema and the reserved names follow from this."""

from datetime import date, datetime
from typing import Annotated, TypedDict

Int32 = Annotated[int, "int32"]  # a plain `int` is stored in 64 bits


class ChosenSentence(TypedDict):
    """`article[start:end] == text`."""

    start: Int32
    end: Int32
    text: str
    score: float


class Extract(TypedDict):
    method: str
    sentences: list[ChosenSentence]


class Mention(TypedDict):
    name: str
    kind: str  # person, organization or place
    count: Int32
    is_subject: bool


class Event(TypedDict):
    """A new column goes last, so that the others keep their places. None means not known."""

    id: str
    title: str | None
    url: str | None
    source: str | None
    published: datetime | None  # in UTC
    language: str | None
    shard: str | None  # None if the article came from no file
    record: int | None
    main_event: str
    main_event_sentences: list[ChosenSentence]
    confidence: float | None
    summary: str
    summary_sentences: list[ChosenSentence]
    extracts: list[Extract]
    abstract: str | None
    abstract_status: str | None
    article_genre: str | None
    event_actor: str | None
    event_place: str | None
    event_country: str | None
    event_latitude: float | None
    event_longitude: float | None
    event_date: date | None
    wire_agency: str | None
    mentions: list[Mention] | None


COLUMNS = tuple(Event.__annotations__)

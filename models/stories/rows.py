"""One row of `stories` and one of `links`. Their Arrow and Beam schemas follow from these."""

from datetime import datetime
from typing import TypedDict


class QuotedSentence(TypedDict):
    shard: str | None
    record: int | None
    id: str
    text: str


class Story(TypedDict):
    """A new column goes last, so that the others keep their places. None means not known."""

    story_id: str
    headline: str
    main_event: str
    summary: str
    size: int
    copies: int
    sources: list[str]
    language: str | None
    first_published: datetime | None
    last_published: datetime | None
    lead_id: str
    summary_sentences: list[QuotedSentence]
    abstract: str | None
    first_source: str | None
    new_articles: int
    total_articles: int
    is_new: bool


class Link(TypedDict):
    shard: str | None
    record: int | None
    id: str
    story_id: str
    duplicate_of: str | None
    update_of: str | None


class Past(TypedDict):
    """A story over all its nights so far, as the index holds it."""

    story_id: str
    total_articles: int
    first_source: str | None
    first_published: datetime | None
    night: int  # the last on which it had an article

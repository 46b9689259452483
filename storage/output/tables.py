"""The columns of the output tables."""

from collections.abc import Iterable
from datetime import date, datetime
from types import NoneType
from typing import Any, get_args, get_origin, is_typeddict

import pyarrow as pa

from ...models.event.event import Event, Int32
from ...models.stories.rows import Link, Past, Story

EVENTS, REJECTS, STORIES, LINKS = "events", "rejects", "stories", "links"
DIGESTS = "_index/digests"
STORY_INDEX = "_index/stories"  # what the next night reads
INDEX_ARTICLES, INDEX_PASTS, INDEX_TERMS, INDEX_MEANINGS = (
    f"{STORY_INDEX}/{name}" for name in ("articles", "pasts", "terms", "meanings")
)

_ARROW_TYPES = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int64(),
    Int32: pa.int32(),
    float: pa.float64(),
    date: pa.date32(),
    datetime: pa.timestamp("us", "UTC"),
}


def _arrow_type(hint: Any) -> pa.DataType:
    if is_typeddict(hint):
        return pa.struct({name: _arrow_type(each) for name, each in hint.__annotations__.items()})
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if NoneType in get_args(hint):  # any Arrow column may hold nulls
        return _arrow_type(get_args(hint)[0])
    return _ARROW_TYPES[hint]


_EVENTS = pa.schema(_arrow_type(Event))
_REJECTS = pa.schema(
    [
        ("shard", pa.string()),
        ("record", pa.int64()),
        ("id", pa.string()),
        ("reason", pa.string()),
        ("detail", pa.string()),
    ]
)
_KEY = [("shard", pa.string()), ("record", pa.int64()), ("id", pa.string())]
_LINKS, _STORIES = pa.schema(_arrow_type(Link)), pa.schema(_arrow_type(Story))

# The rest are for mainevent's own use.
_CANDIDATE = [
    ("place", pa.int32()),
    ("text", pa.string()),
    ("worth", pa.float64()),
    ("is_chosen", pa.bool_()),
    ("confidence", pa.float32()),
    ("dangling", pa.float32()),
    ("furniture", pa.float32()),
    ("surnames", pa.list_(pa.field("element", pa.string()))),
]
_DIGEST = [
    *_KEY,
    *map(_EVENTS.field, ("title", "source", "published", "language", "main_event")),
    *map(_EVENTS.field, ("abstract", "article_genre")),
    ("title_score", pa.float32()),
    ("words", pa.int32()),
    ("candidates", pa.list_(pa.field("element", pa.struct(_CANDIDATE)))),
]
_MEANINGS = pa.schema(
    [
        ("story", pa.uint64()),
        ("language", pa.string()),
        ("day", pa.float64()),
        ("vector", pa.binary()),
        ("night", pa.int64()),
    ]
)


def schemas(kept_columns: Iterable[str]) -> dict[str, pa.Schema]:
    """By table. Kept fields are text, since every part must have the same types."""
    kept = [pa.field(name, pa.string()) for name in kept_columns]
    return {
        EVENTS: pa.schema([*_EVENTS, *kept]),
        REJECTS: _REJECTS,
        STORIES: _STORIES,
        LINKS: _LINKS,
        INDEX_PASTS: pa.schema(_arrow_type(Past)),
        INDEX_MEANINGS: _MEANINGS,
        DIGESTS: pa.schema([*_DIGEST, ("signature", pa.binary())]),
    }

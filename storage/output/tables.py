"""The columns of the output tables."""

from collections.abc import Iterable

import pyarrow as pa

EVENTS, REJECTS, STORIES, LINKS = "events", "rejects", "stories", "links"
DIGESTS = "_work/digests"

_SENTENCES = pa.list_(
    pa.struct(
        [("start", pa.int32()), ("end", pa.int32()), ("text", pa.string()), ("score", pa.float64())]
    )
)
_EVENTS = pa.schema(
    [
        ("id", pa.string()),
        ("title", pa.string()),
        ("url", pa.string()),
        ("source", pa.string()),
        ("published", pa.timestamp("us", "UTC")),
        ("language", pa.string()),
        ("shard", pa.string()),
        ("record", pa.int64()),
        ("main_event", pa.string()),
        ("main_event_sentences", _SENTENCES),
        ("confidence", pa.float64()),
        ("summary", pa.string()),
        ("summary_sentences", _SENTENCES),
        ("extracts", pa.list_(pa.struct([("method", pa.string()), ("sentences", _SENTENCES)]))),
        ("abstract", pa.string()),
        ("abstract_status", pa.string()),
    ]
)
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
_LINKS = pa.schema([*_KEY, ("story_id", pa.string()), ("duplicate_of", pa.string())])
_STORIES = pa.schema(
    [
        ("story_id", pa.string()),
        ("headline", pa.string()),
        ("main_event", pa.string()),
        ("summary", pa.string()),
        ("size", pa.int64()),
        ("copies", pa.int64()),
        ("sources", pa.list_(pa.string())),
        ("language", pa.string()),
        ("first_published", pa.timestamp("us", "UTC")),
        ("last_published", pa.timestamp("us", "UTC")),
        ("lead_id", pa.string()),
        ("summary_sentences", pa.list_(pa.struct([*_KEY, ("text", pa.string())]))),
    ]
)

# The rest are for mainevent's own use.
_CANDIDATE = [
    ("place", pa.int32()),
    ("text", pa.string()),
    ("worth", pa.float64()),
    ("is_chosen", pa.bool_()),
]
_DIGEST = [
    *_KEY,
    *map(_EVENTS.field, ("title", "source", "published", "language", "main_event")),
    ("words", pa.int32()),
    ("candidates", pa.list_(pa.field("element", pa.struct(_CANDIDATE)))),
]
PAIRS = pa.schema([("one", pa.int32()), ("other", pa.int32())])
GROUPING = pa.schema(
    [
        ("key", pa.uint64()),
        ("story", pa.uint64()),
        ("duplicate_of", pa.string()),
        ("rank", pa.int64()),
    ]
)
STORY_MEMBERS = pa.schema(
    [*_DIGEST, ("story", pa.uint64()), ("rank", pa.int64()), ("is_copy", pa.bool_())]
)


def schemas(kept_columns: Iterable[str]) -> dict[str, pa.Schema]:
    """By table. Kept fields are text, since every part must have the same types."""
    kept = [pa.field(name, pa.string()) for name in kept_columns]
    return {
        EVENTS: pa.schema([*_EVENTS, *kept]),
        REJECTS: _REJECTS,
        STORIES: _STORIES,
        LINKS: _LINKS,
        DIGESTS: pa.schema([*_DIGEST, ("signature", pa.binary())]),
    }

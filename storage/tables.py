"""The columns of the output tables."""

from collections.abc import Iterable

import pyarrow as pa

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


def schemas(kept_columns: Iterable[str]) -> dict[str, pa.Schema]:
    """By table. Kept fields are text, since every part must have the same types."""
    kept = [pa.field(name, pa.string()) for name in kept_columns]
    return {"events": pa.schema([*_EVENTS, *kept]), "rejects": _REJECTS}

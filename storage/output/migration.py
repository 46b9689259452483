"""Brings the parts of an older output to today's format. Each step can be killed and repeated."""

from typing import Any

import pyarrow as pa

from ...models.extractive.extractor import Extractor
from ...models.stories.assembly import digest_row
from ...models.stories.lead import has_time
from ...models.stories.signature import completed
from ...models.text.document import Document, Sentence, tidy
from .dataset import Dataset
from .layout import part_name
from .old_formats import OLD_DIGESTS
from .tables import DIGESTS, EVENTS, schemas


def add_new_columns(dataset: Dataset, name: str) -> None:
    part = dataset.read_part(name)
    schema = schemas(dataset.kept_columns)[name.partition("/")[0]]
    # A kept field may bear the name of a column that has come since.
    names = [
        f"input_{old}" if f"input_{old}" in {*schema.names} - {*part.column_names} else old
        for old in part.column_names
    ]
    dataset.write_part(name, _with_schema(part.rename_columns(names), schema))


def restore_digests(dataset: Dataset, unit: int, extractor: Extractor) -> None:
    """For what was not stored, the rows' own sentences stand in for the articles."""
    events = dataset.read_part(dataset.place(part_name(EVENTS, unit)))
    digests = [
        digest_row(
            row,
            _stand_in(row),
            extractor,
            has_time=bool(row["published"] and has_time(row["published"])),
        )
        for row in _with_schema(events, schemas(())[EVENTS]).to_pylist()
    ]
    if dataset.folder.has(name := part_name(OLD_DIGESTS, unit)):
        stored = _with_schema(dataset.read_part(name), schemas(())[DIGESTS]).to_pylist()
        digests = [
            old | {"signature": completed(old["signature"], new["signature"])}
            for old, new in zip(stored, digests, strict=True)
        ]
    dataset.write_part(part_name(DIGESTS, unit), dataset.table_of(DIGESTS, digests))


def _stand_in(event: dict[str, Any]) -> Document:
    chosen = event["main_event_sentences"] + event["summary_sentences"]
    sentences = [
        Sentence(start, each["end"], tidy(each["text"]), 0, False)
        for start, each in sorted({each["start"]: each for each in chosen}.items())
    ]
    return Document(event["summary"], event["title"], event["language"], sentences)


def _with_schema(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The columns that the table lacks are null."""
    columns = [
        table[column.name].cast(column.type)
        if column.name in table.column_names
        else pa.nulls(len(table), column.type)
        for column in schema
    ]
    return pa.table(columns, schema=schema)

"""Digests on their way to their stories, as compressed Arrow tables."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ...models.stories.assignment import Assignments
from ...models.stories.ids import EARLIER_ID, EarlierIds, Ids

pc: Any = pyarrow.compute  # its functions are made at import

_ROWS_AT_ONCE = 1000
_ASSIGNED = ("digest", "story", "rank", "duplicate_of", "update_of", "is_earlier")


def row_keys(rows: pa.Table) -> Ids:
    """A number for each row that stays the same when its shard is read again."""
    shards = rows["shard"].fill_null("").combine_chunks().dictionary_encode()
    hashes = [
        int.from_bytes(hashlib.sha256(url.encode()).digest()[:8])
        for url in shards.dictionary.to_pylist()
    ]
    records = rows["record"].fill_null(0).to_numpy().astype(np.uint64)
    return np.array(hashes, np.uint64)[shards.indices.to_numpy()] + records


def story_numbers(rows: pa.Table) -> Ids:
    digits = "".join(rows["story_id"].to_pylist())
    return np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64)


def earlier_ids(links: pa.Table) -> EarlierIds:
    return np.rec.fromarrays([row_keys(links), story_numbers(links)], EARLIER_ID)


def members_of(digests: pa.Table, assignments: Assignments) -> pa.Table:
    """The assignments are in the digests' order. Only what a story's row needs is kept."""
    columns = {name: digests[name] for name in digests.column_names if name != "signature"}
    if "candidates" in columns:
        columns["candidates"] = pc.if_else(
            assignments["is_told"].copy(), digests["candidates"], None
        )
    return pa.table(columns | {name: assignments[name].copy() for name in _ASSIGNED})


def pack(table: pa.Table) -> bytes:
    sink, options = (
        pa.BufferOutputStream(),
        pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False),
    )
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()


def unpack(data: bytes, columns: list[str] | None = None) -> pa.Table:
    table = pa.ipc.open_stream(data, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
    return table.select(columns or table.column_names)


def by_story(pieces: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """The members of these packed tables, by story and then by rank."""
    table = pa.concat_tables(map(unpack, pieces), promote_options="default")
    table = table.sort_by([(name, "ascending") for name in ("story", "rank", "digest")])
    for batch in table.to_batches(_ROWS_AT_ONCE):
        yield from batch.to_pylist()

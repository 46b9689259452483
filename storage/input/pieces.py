"""Pieces: runs of a file's records that a worker can read without reading the rest."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from itertools import islice
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from .formats import Hints, parquet
from .shards import InputFile, current_stamp, open_unbuffered, read_bytes, read_records

HASH_SIZE = 8  # bytes


@dataclass(frozen=True)
class Piece:
    """Records `start` up to `stop` of a file.

    They are all of the file, the lines in the bytes of `span`, the row groups of `span`, or a
    copy at the URL `spool`.
    """

    file: InputFile
    start: int
    stop: int
    size: int  # bytes
    checksum: str
    kind: Literal["whole", "lines", "row_groups", "spooled"]
    span: tuple[int, int] = (0, 0)
    spool: str = ""


def hash_of(record: bytes) -> bytes:
    """A last line stays the same record when its line break arrives."""
    return hashlib.sha256(record.rstrip()).digest()[:HASH_SIZE]


def checksum_of(hashes: Iterable[bytes]) -> str:
    return hash_of(b"".join(hashes)).hex()


def spooled(records: Sequence[bytes]) -> bytes:
    batch = pa.record_batch([pa.array(records, pa.large_binary())], ["record"])
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()


def read_piece(piece: Piece, hints: Hints) -> list[bytes] | None:
    """None if the file is gone, or holds other records there. It may have grown."""
    if piece.kind == "spooled":
        return pa.ipc.open_stream(read_bytes(piece.spool)).read_all()[0].to_pylist()
    try:
        records = list(islice(_records(piece, hints), piece.stop - piece.start))
    except Exception as error:  # each store, codec and format has its own
        if (
            isinstance(error, FileNotFoundError)
            or current_stamp(piece.file.url) != piece.file.stamp
        ):
            return None
        raise
    return records if checksum_of(map(hash_of, records)) == piece.checksum else None


def _records(piece: Piece, hints: Hints) -> Iterable[bytes]:
    if piece.kind == "whole":
        return read_records(piece.file.url, hints)
    if piece.kind == "lines":
        return BytesIO(read_bytes(piece.file.url, *piece.span))
    with open_unbuffered(piece.file.url) as stream:
        file = pq.ParquetFile(stream, metadata=footer_of(piece.file), pre_buffer=False)
        table = file.read_row_groups(range(*piece.span), use_threads=False)
    return (record for batch in table.to_batches(64) for record in parquet.records_of(batch))


@lru_cache(16)
def footer_of(file: InputFile) -> Any:
    """Of a parquet file. It is kept, since it can be as large as a row group."""
    with open_unbuffered(file.url) as stream:
        return pq.read_metadata(stream)

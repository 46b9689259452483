"""Parquet: one article a row."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from . import json_lines
from .format import Format


def split(stream: BinaryIO) -> Iterator[bytes]:
    import pyarrow.parquet as pq  # on use, to keep `extract` quick

    file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    for batch in file.iter_batches(batch_size=256, use_threads=False):
        for row in batch.to_pylist():
            yield json.dumps(row, default=_as_text).encode()


def _as_text(value: object) -> str:
    # Older writers store strings as binary.
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


PARQUET = Format(split, json_lines.parse)

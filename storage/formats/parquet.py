"""Parquet: one article a row."""

import json
from collections.abc import Iterator
from io import BufferedReader

from ..streams import check_expansion
from . import json_records
from .format import Format, Hints


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    import pyarrow.parquet as pq  # on use, to keep `extract` quick

    file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        for column in map(group.column, range(group.num_columns)):
            check_expansion(column.total_compressed_size, column.total_uncompressed_size)
        for batch in file.iter_batches(64, [number], use_threads=False):
            for row in batch.to_pylist():
                yield json.dumps(row, default=_as_text).encode()


def _as_text(value: object) -> str:
    # Older writers store strings as binary.
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


PARQUET = Format(split, json_records.parse)

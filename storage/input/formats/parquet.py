"""Parquet: one article a row."""

import json
from collections.abc import Iterator
from io import SEEK_END, BufferedReader
from typing import Any

from ....models.errors import RejectedError
from ..fields import Fields
from ..streams import Expansion
from . import json_records
from .damage import DamageError, check_count, reads_past_damage
from .format import PACKED, Format, Hints, pack, unpack

_BATCH = 64  # rows
_ROW_SIZE, _VALUE_SIZE = 100, 8  # bytes that each takes in memory, even when empty
_BATCH_BYTES = 128 * 2**20
_TEXT_PACKING = 10  # real text packs less than this


@reads_past_damage
def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes | DamageError]:
    import pyarrow as pa  # on use, to keep `extract` quick
    import pyarrow.parquet as pq

    size = stream.seek(0, SEEK_END)
    file = pq.ParquetFile(
        stream, buffer_size=2**20, pre_buffer=False, page_checksum_verification=True
    )
    foreseen, written, count = Expansion(size), Expansion(size), 0
    for number in range(file.num_row_groups):
        try:
            # This raises on broken column metadata, where looking at it would end the process.
            list(file.reader.iter_batches(0, [number], use_threads=False))
            longest = _measure(file, stream, number, foreseen)
            rows = max(1, min(_BATCH, _BATCH_BYTES // longest))
            for batch in file.iter_batches(rows, [number], use_threads=False):
                for record in records_of(batch):
                    written.add(len(record))
                    count += 1
                    yield record
        except (pa.ArrowException, OSError) as error:
            yield DamageError(f"row group {number}: {error}")
    check_count(count, file.metadata.num_rows, "rows")


def _measure(file: Any, stream: BufferedReader, number: int, expansion: Expansion) -> int:
    """Counts what a row group expands to, before it does. Returns a bound on a value's size."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    group, longest, repeating = file.metadata.row_group(number), 1, []
    expansion.add(group.num_rows * _ROW_SIZE)
    for place in range(group.num_columns):
        column = group.column(place)
        size, fixed = column.total_uncompressed_size, file.schema.column(place).length or 0
        expansion.add(size + column.num_values * max(_VALUE_SIZE, fixed))
        if column.physical_type != "BYTE_ARRAY" or not any("DICT" in e for e in column.encodings):
            continue
        packing = size / max(1, column.total_compressed_size)
        if (
            column.has_dictionary_page
            and column.num_values == group.num_rows
            and packing < _TEXT_PACKING
        ):
            # Not worth reading twice: no value is longer than the dictionary.
            dictionary = column.data_page_offset - column.dictionary_page_offset
            longest = max(longest, int(dictionary * packing))
        else:
            repeating.append(place)
    coded = pq.ParquetFile(
        stream, metadata=file.metadata, read_dictionary=repeating, pre_buffer=False
    )
    for place in repeating:
        table = coded.reader.read_row_group(number, column_indices=[place], use_threads=False)
        for array in (leaf for chunk in table.column(0).chunks for leaf in _dictionaries(chunk)):
            lengths = pc.call_function("binary_length", [array.dictionary]).take(array.indices)
            expansion.add(pc.call_function("sum", [lengths]).as_py() or 0)
            longest = max(longest, pc.call_function("max", [lengths]).as_py() or 0)
    return longest


def _dictionaries(array: Any) -> Iterator[Any]:
    import pyarrow as pa

    if isinstance(array, pa.DictionaryArray):
        yield array
    elif isinstance(array, pa.StructArray):
        for field in array.flatten():
            yield from _dictionaries(field)
    elif hasattr(array, "values"):  # a list or a map
        yield from _dictionaries(array.values)


def records_of(batch: Any) -> Iterator[bytes]:
    try:
        rows = batch.to_pylist()
    except (OverflowError, ValueError):
        rows = (_row(batch, place) for place in range(batch.num_rows))
    for row in rows:
        yield pack(row) if isinstance(row, RejectedError) else _ENCODER.encode(row).encode()


def _row(batch: Any, place: int) -> Fields | RejectedError:
    """The slow way, for a batch with a value that Python cannot hold."""
    row: Fields = {}
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        try:
            row[name] = column[place].as_py()
        except UnicodeDecodeError:
            return RejectedError("invalid_encoding", f"{name!r} is not UTF-8")
        except (OverflowError, ValueError):  # such as a database's time "infinity"
            row[name] = None
    return row


def _as_text(value: object) -> str:
    # Older writers store strings as binary.
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def parse(record: bytes) -> Fields:
    return unpack(record) if record.startswith(PACKED) else json_records.parse(record)


_ENCODER = json.JSONEncoder(default=_as_text)
PARQUET = Format(split, parse)

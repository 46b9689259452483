"""Articles that are already in memory: dicts, rows, data frames and Arrow tables.

Each becomes the JSON that a parquet row does, so that it is read exactly as in a file.
"""

import dataclasses
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ...models.errors import RejectedError, UsageError
from .articles import Article, ArticleReader, Reject
from .dates import DAY_FIRST, MONTH_FIRST
from .formats.format import pack
from .formats.parquet import PARQUET, records_of

NO_FILE = "-"  # the `shard` of an article that came from no file


def reader_for(
    field: Mapping[str, str] | None, keep: Iterable[str], dates: str | None, chunks: int
) -> ArticleReader:
    if dates not in (None, DAY_FIRST, MONTH_FIRST):
        raise UsageError(f"dates must be {DAY_FIRST!r} or {MONTH_FIRST!r}, not {dates!r}")
    if chunks not in (0, 1, 2):
        raise UsageError(f"chunks must be 0, 1 or 2, not {chunks!r}")
    return ArticleReader(dict(field or {}), tuple(keep), chunks=chunks, dates=dates)


def read_objects(source: Any, reader: ArticleReader) -> Iterator[Article | Reject]:
    for number, record in enumerate(_json_records(source)):
        yield reader.read(NO_FILE, number, record, PARQUET)


def _json_records(source: Any) -> Iterator[bytes]:
    if hasattr(source, "itertuples"):  # pandas, where a column may mix types that Arrow refuses
        frame = source.reset_index(allow_duplicates=True) if any(source.index.names) else source
        rows = frame.itertuples(index=False, name=None)
        return (_as_json(dict(zip(frame.columns, row, strict=True))) for row in rows)
    if hasattr(source, "__arrow_c_stream__"):
        import pyarrow as pa

        batches = pa.RecordBatchReader.from_stream(source)
        return (record for batch in batches for record in records_of(batch))
    if isinstance(source, str | bytes | os.PathLike | Mapping) or not isinstance(source, Iterable):
        raise UsageError(
            f"expected a list of dicts, a data frame or an Arrow table, not a {type(source).__name__}"
        )
    return map(_as_json, source)


def _as_json(record: object) -> bytes:
    try:
        return json.dumps(_plain(record)).encode()
    except RecursionError:
        return pack(RejectedError("too_deep", "the record is nested too deeply, or holds itself"))
    except (ValueError, OverflowError) as error:
        return pack(RejectedError("invalid_record", str(error)))


def _plain(value: Any) -> Any:
    """The value in JSON's types. Those of pandas and Beam are known without importing them."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    if hasattr(value, "_asdict"):  # a named tuple, or Beam's Row
        return _plain(value._asdict())
    if dataclasses.is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, np.datetime64):
        return _plain(value.astype("datetime64[us]").item())
    if hasattr(value, "to_rfc3339"):  # Beam's Timestamp
        return value.to_rfc3339()
    if isinstance(value, np.floating):  # a long double has no Python type of its own
        return _plain(float(value))
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)

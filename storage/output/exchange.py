"""Files of several tables, each of which can be read alone.

Steps hand bulky rows to each other through these, since a local runner shuffles in memory.
"""

from collections.abc import Iterable

import pyarrow as pa

from .folder import Folder


def write_tables(folder: Folder, name: str, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_file(sink, schema, options=options) as writer:
        for table in tables:
            writer.write_batch(
                pa.record_batch([column.combine_chunks() for column in table.columns], schema)
            )
    folder.publish(name, sink.getvalue().to_pybytes())


def read_table(folder: Folder, name: str, number: int | None = None) -> pa.Table:
    """One of the tables, or all as one."""
    with folder.open(name) as stream:
        file = pa.ipc.open_file(stream, options=pa.ipc.IpcReadOptions(use_threads=False))
        return file.read_all() if number is None else pa.table(file.get_batch(number))

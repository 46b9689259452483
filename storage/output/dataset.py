"""The output: its manifest, and the parts that its units write."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.errors import MainEventError, UsageError
from ...models.stored import read_stored
from ..input.shards import side_by_side
from .folder import ASIDE, Folder
from .layout import MANIFEST, SPOOL, is_own, part_name, staged, unit_parts
from .lock import WRITER
from .manifest import FORMAT_VERSION, MANIFEST_JSON, RECEIPT_JSON, Manifest, Receipt
from .old_formats import converted
from .tables import DIGESTS, EVENTS, LINKS, REJECTS, STORIES, schemas

_RECEIPT = b"mainevent.receipt"  # a key of a part's metadata

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Dataset:
    folder: Folder
    kept_columns: tuple[str, ...] = ()
    is_staged: bool = False  # whether it is built beside an earlier result, to replace that

    @property
    def url(self) -> str:
        return self.folder.url

    def place(self, name: str) -> str:
        """Where a file is until the commit. Digests need no staging, since no user reads them."""
        return staged(name) if self.is_staged and not name.startswith(DIGESTS) else name

    def read_manifest(self) -> Manifest | None:
        """One of an older format is converted, but not written."""
        try:
            [data] = self.folder.read([self.place(MANIFEST)])
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            fields = read_stored(data, FORMAT_VERSION, self.url)
            if fields["format_version"] < FORMAT_VERSION:
                return converted(fields, self.folder)
            return MANIFEST_JSON.validate_python(fields)
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(
                f"{self.url}/{MANIFEST} is not mainevent's: choose another OUTPUT"
            ) from error

    def own_manifest(self) -> Manifest:
        """The one that this run wrote when it started."""
        manifest = self.read_manifest()
        if manifest is None or manifest.run != self.folder.run:
            raise MainEventError(f"a later run has taken over {self.url}, or its manifest is gone")
        return manifest

    def committed(self) -> Manifest | None:
        """The output's manifest, if this run has finished it."""
        manifest = replace(self, is_staged=False).read_manifest()
        is_done = manifest and (manifest.run, manifest.status) == (self.folder.run, "done")
        return manifest if is_done else None

    def write_manifest(self, manifest: Manifest) -> None:
        self.folder.publish(self.place(MANIFEST), MANIFEST_JSON.dump_json(manifest, indent=1))

    def refuse_strangers(self, *, is_ours: bool, overwrite: bool, has_stories: bool) -> None:
        """Others' files may lie beside a dataset, but never inside its tables."""
        if self.folder.is_file():
            raise UsageError(f"{self.url} is a file: OUTPUT must be a folder")
        tables = (EVENTS, REJECTS, STORIES, LINKS) if has_stories else (EVENTS, REJECTS)
        for name in self.folder.files():
            # The last three are written before the first manifest.
            if (is_ours and is_own(name)) or name.startswith(
                (MANIFEST, WRITER, ASIDE, "_work/turns")
            ):
                continue
            if name.rpartition("/")[2].startswith("."):
                continue
            if name.partition("/")[0] in tables or not (is_ours or overwrite):
                raise UsageError(
                    f"{self.url} holds {name}, which mainevent did not write: choose another OUTPUT"
                )

    def sweep(self, is_unwanted: Callable[[str], bool]) -> None:
        """Deletes only what mainevent wrote."""
        self.folder.remove(
            [name for name in self.folder.files() if is_own(name) and is_unwanted(name)]
        )

    def spool(self, data: bytes) -> str:
        return f"{self.url}/{self.folder.publish_in(SPOOL, data)}"

    def write_unit(self, unit: int, tables: Mapping[str, pa.Table], receipt: Receipt) -> None:
        """The events go last and hold the receipt, so an event that a reader sees is final."""
        filled = [table for table in (DIGESTS, REJECTS, EVENTS) if len(tables[table])]
        for table in filled:
            metadata = {_RECEIPT: RECEIPT_JSON.dump_json(receipt)} if table == filled[-1] else {}
            self.write_part(self.place(part_name(table, unit)), tables[table], metadata)

    def read_receipt(self, unit: int) -> Receipt | None:
        """None unless the unit is finished."""
        for table in (EVENTS, REJECTS):
            try:
                with self.folder.open(self.place(part_name(table, unit))) as stream:
                    text = (pq.read_metadata(stream).metadata or {}).get(_RECEIPT)
            except FileNotFoundError:
                continue
            return RECEIPT_JSON.validate_json(text) if text else None
        return None

    def collect_receipts(self, manifest: Manifest) -> None:
        """Brings the manifest's units into line with the parts that are there."""
        files = set(self.folder.files())

        def has(table: str, unit: int) -> bool:
            return self.place(part_name(table, unit)) in files

        for unit in manifest.units:  # a part may have been deleted
            if unit.receipt and not has(
                EVENTS if unit.receipt.counts.events else REJECTS, unit.number
            ):
                unit.receipt = None
        unsure = [
            unit
            for unit in manifest.units
            if not unit.receipt and (has(EVENTS, unit.number) or has(REJECTS, unit.number))
        ]
        receipts = side_by_side(lambda unit: self.read_receipt(unit.number), unsure, self.url)
        for unit, receipt in zip(unsure, receipts, strict=True):
            if receipt:
                unit.slices = [each for each in unit.slices if each not in receipt.unread]
                unit.receipt = receipt

    def first_rows(self, manifest: Manifest, table: str, count: int) -> list[dict[str, Any]]:
        parts = (
            self.read_part(name) for name in unit_parts(manifest, table) if self.folder.has(name)
        )
        return next((part.slice(0, count).to_pylist() for part in parts), [])

    def table_of(self, table: str, rows: Sequence[Row]) -> pa.Table:
        return pa.Table.from_pylist(rows, schemas(self.kept_columns)[table])

    def read_part(self, name: str, columns: list[str] | None = None) -> pa.Table:
        # No `pre_buffer`: its threads may let go of the stream while Python exits, which aborts it.
        with self.folder.open(name) if columns else BytesIO(*self.folder.read([name])) as stream:
            return pq.ParquetFile(stream, pre_buffer=False).read(columns, use_threads=False)

    def write_part(
        self, name: str, table: pa.Table, metadata: Mapping[bytes, bytes] | None = None
    ) -> None:
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, table.schema, compression="zstd") as writer:
            writer.write_table(table)
            writer.add_key_value_metadata(dict(metadata or {}))
        self.folder.publish(name, sink.getvalue().to_pybytes())

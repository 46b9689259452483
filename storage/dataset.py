"""The output folder: parts that appear whole or not at all, receipts, and the commit."""

import os
import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, cast

import fsspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem

from ..models.errors import MainEventError, UsageError
from ..models.runtime.stores import open_store
from ..models.stored import read_stored
from .manifest import FORMAT_VERSION, MANIFEST_JSON, RECEIPT_JSON, Manifest, Receipt
from .tables import schemas

MANIFEST = "_manifest.json"
TABLES = ("events", "rejects")
_RECEIPTS, _ASIDE, _TURNS = "_work/receipts", "_work/aside", "_work/turns"
_OWN_FILE = re.compile(
    rf"(?:(?:{'|'.join(TABLES)})/part-|{_RECEIPTS}/)(?:(?P<unit>\d{{6,}})|empty)\.(?:parquet|json)"
    rf"|{_ASIDE}/[0-9a-f]{{32}}"
)

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Dataset:
    url: str
    kept_columns: tuple[str, ...] = ()
    turn: int = 0  # runs are numbered, and each stops writing when the next one starts

    def for_next_turn(self) -> "Dataset":
        turns = (name.rpartition("/")[2] for name in self._files(_TURNS))
        return replace(self, turn=1 + max(map(int, filter(str.isdigit, turns)), default=0))

    def take_turn(self) -> None:
        """Of two runs that planned from the same state, only one gets past this."""
        store, path, mark = self._store, self._turn_path(self.turn), uuid.uuid4().bytes
        if isinstance(store, LocalFileSystem):
            store.makedirs(self._path(_TURNS), exist_ok=True)
        try:
            with store.open(path, "xb") as stream:
                stream.write(mark)  # pyright: ignore[reportArgumentType]
        except OSError:  # also when a request that worked is tried again, hence the mark
            if not store.exists(path):
                raise
        if store.cat_file(path) != mark:
            raise MainEventError(f"another run is writing to {self.url}: wait until it ends")

    def _check_turn(self) -> None:
        self._store.invalidate_cache()
        if self._store.exists(self._turn_path(self.turn + 1)):
            raise MainEventError(f"a later run has taken over {self.url}, and will finish the work")

    def _turn_path(self, turn: int) -> str:
        return self._path(f"{_TURNS}/{turn:06}")

    def read_manifest(self) -> Manifest | None:
        try:
            data = self._read(MANIFEST)
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            return MANIFEST_JSON.validate_python(read_stored(data, FORMAT_VERSION, self.url))
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(
                f"{self.url}/{MANIFEST} is not mainevent's: choose another OUTPUT"
            ) from error

    def write_manifest(self, manifest: Manifest) -> None:
        self._publish(MANIFEST, MANIFEST_JSON.dump_json(manifest, indent=1))

    def refuse_strangers(self, *, is_ours: bool, overwrite: bool) -> None:
        """Others' files may lie beside a dataset, but never inside its tables."""
        if self._store.isfile(self._path()):
            raise UsageError(f"{self.url} is a file: OUTPUT must be a folder")
        for name in self._files():
            is_own = (
                name == MANIFEST
                or name.startswith((_ASIDE, _TURNS))
                or (is_ours and _OWN_FILE.fullmatch(name))
            )
            if is_own or name.rpartition("/")[2].startswith("."):
                continue
            if name.partition("/")[0] in TABLES or not (is_ours or overwrite):
                raise UsageError(
                    f"{self.url} holds {name}, which mainevent did not write: choose another OUTPUT"
                )

    def sweep(self, units: Iterable[int]) -> None:
        """Deletes what mainevent wrote here for any unit but these."""
        live = set(units)
        matches = filter(None, map(_OWN_FILE.fullmatch, self._files()))
        if stale := [
            match[0] for match in matches if not match["unit"] or int(match["unit"]) not in live
        ]:
            self._store.rm([self._path(name) for name in stale])

    def finished_units(self) -> set[int]:
        matches = filter(None, map(_OWN_FILE.fullmatch, self._files(_RECEIPTS)))
        return {int(match["unit"]) for match in matches}

    def lost_units(self) -> set[int]:
        """Finished units of which a part has since been deleted."""
        files = set(self._files())
        return {
            unit
            for unit, receipt in self._receipts(sorted(self.finished_units())).items()
            if any(
                getattr(receipt.counts, table) and _part(table, unit) not in files
                for table in TABLES
            )
        }

    def write_unit(self, unit: int, tables: Mapping[str, Sequence[Row]]) -> None:
        for table, rows in tables.items():
            if rows:
                self._write_table(_part(table, unit), table, rows)

    def write_receipt(self, unit: int, receipt: Receipt) -> None:
        self._publish(f"{_RECEIPTS}/{unit:06}.json", RECEIPT_JSON.dump_json(receipt))

    def commit(self) -> Manifest:
        self._check_turn()
        manifest = cast(Manifest, self.read_manifest())
        self.sweep(unit.number for unit in manifest.units)  # an earlier run may have written late
        receipts = self._receipts([unit.number for unit in manifest.units])
        for table in TABLES:
            if not self._parts(table):  # readers fail on a table without files
                self._write_table(f"{table}/part-empty.parquet", table, [])
        ids = pa.chunked_array(
            [self._read_part(part, ["id"])["id"].combine_chunks() for part in self._parts("events")]
        )
        manifest.close(list(receipts.values()), len(ids) - len(pc.unique(ids)), datetime.now(UTC))  # pyright: ignore[reportAttributeAccessIssue]
        self.write_manifest(manifest)
        return manifest

    def first_events(self, count: int) -> list[dict[str, Any]]:
        return self._read_part(self._parts("events")[0]).slice(0, count).to_pylist()

    def _receipts(self, units: Sequence[int]) -> dict[int, Receipt]:
        paths = {unit: self._path(f"{_RECEIPTS}/{unit:06}.json") for unit in units}
        contents = (
            self._store.cat_ranges(list(paths.values()), None, None, on_error="raise")
            if paths
            else []
        )
        return dict(zip(paths, map(RECEIPT_JSON.validate_json, contents), strict=True))

    def _parts(self, table: str) -> list[str]:
        return [name for name in self._files(table) if _OWN_FILE.fullmatch(name)]

    def _read_part(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self._store.open(self._path(name), "rb") as stream:
            return pq.ParquetFile(stream).read(columns, use_threads=False)

    def _write_table(self, name: str, table: str, rows: Sequence[Row]) -> None:
        sink = pa.BufferOutputStream()
        pq.write_table(
            pa.Table.from_pylist(rows, schemas(self.kept_columns)[table]), sink, compression="zstd"
        )
        self._publish(name, sink.getvalue().to_pybytes())

    def _publish(self, name: str, data: bytes) -> None:
        """An object store shows an upload only once it is whole. Elsewhere a rename does that."""
        self._check_turn()
        store, path = self._store, self._path(name)
        if not isinstance(store, LocalFileSystem):
            store.pipe_file(path, data)
            return
        aside = self._path(f"{_ASIDE}/{uuid.uuid4().hex}")
        for file in (aside, path):
            os.makedirs(os.path.dirname(file), exist_ok=True)
        try:
            with open(aside, "wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(aside, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(aside)

    def _read(self, name: str) -> bytes:
        return cast(bytes, self._store.cat_file(self._path(name)))

    def _files(self, folder: str = "") -> list[str]:
        self._store.invalidate_cache()
        root = f"{self._path()}/"
        paths = self._store.find(self._path(folder))
        return sorted(
            path.removeprefix(root)
            for path in paths
            if path.startswith(root) and not path.endswith("/")
        )

    def _path(self, name: str = "") -> str:
        return f"{open_store(self.url)[1]}/{name}".rstrip("/")

    @property
    def _store(self) -> fsspec.AbstractFileSystem:
        return open_store(self.url)[0]


def _part(table: str, unit: int) -> str:
    return f"{table}/part-{unit:06}.parquet"

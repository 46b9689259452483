"""The output: its tables' parts, the receipts that mark units finished, and the commit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.errors import UsageError
from ...models.stored import read_stored
from .folder import ASIDE, TURNS, Folder
from .manifest import FORMAT_VERSION, MANIFEST_JSON, RECEIPT_JSON, Manifest, Receipt, Stories
from .tables import DIGESTS, EVENTS, LINKS, REJECTS, STORIES, schemas

MANIFEST = "_manifest.json"
GROUPINGS, EXCHANGE = "_work/groupings", "_work/exchange"
_RECEIPTS = "_work/receipts"
_UNIT_FILE = re.compile(
    rf"(?:(?:{EVENTS}|{REJECTS}|{LINKS}|{DIGESTS})/part-|{_RECEIPTS}/)(\d{{6,}})\.(?:parquet|json)"
)
_OTHER_FILE = re.compile(
    rf"(?:{EVENTS}|{REJECTS}|{LINKS})/part-empty\.parquet|{STORIES}/part-\d+-of-\d+\.parquet"
    rf"|(?:{GROUPINGS}|{EXCHANGE})/[\d-]+\.arrow|{ASIDE}/[0-9a-f]{{32}}"
)

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Dataset:
    folder: Folder
    kept_columns: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return self.folder.url

    def read_manifest(self) -> Manifest | None:
        try:
            [data] = self.folder.read([MANIFEST])
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            return MANIFEST_JSON.validate_python(read_stored(data, FORMAT_VERSION, self.url))
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(
                f"{self.url}/{MANIFEST} is not mainevent's: choose another OUTPUT"
            ) from error

    def write_manifest(self, manifest: Manifest) -> None:
        self.folder.publish(MANIFEST, MANIFEST_JSON.dump_json(manifest, indent=1))

    def refuse_strangers(self, *, is_ours: bool, overwrite: bool, has_stories: bool) -> None:
        """Others' files may lie beside a dataset, but never inside its tables."""
        if self.folder.is_file():
            raise UsageError(f"{self.url} is a file: OUTPUT must be a folder")
        tables = (EVENTS, REJECTS, STORIES, LINKS) if has_stories else (EVENTS, REJECTS)
        for name in self.folder.files():
            is_own = (
                name == MANIFEST or name.startswith((ASIDE, TURNS)) or (is_ours and _is_own(name))
            )
            if is_own or name.rpartition("/")[2].startswith("."):
                continue
            if name.partition("/")[0] in tables or not (is_ours or overwrite):
                raise UsageError(
                    f"{self.url} holds {name}, which mainevent did not write: choose another OUTPUT"
                )

    def sweep(self, units: Iterable[int], *stories: Stories) -> None:
        """Deletes what mainevent wrote here for anything but these units and these stories."""
        live, kept = set(units), {name for each in stories for name in story_files(each)}
        self.folder.remove([
            name for name in self.folder.files() if _is_own(name) and _unit_of(name) not in live and name not in kept
        ])  # fmt: skip

    def finished_units(self) -> set[int]:
        return set(self.units_in(_RECEIPTS))

    def units_in(self, table: str) -> list[int]:
        return sorted(
            unit for name in self.folder.files(table) if (unit := _unit_of(name)) is not None
        )

    def planned_units_in(self, table: str) -> list[int]:
        """Without any that a run which was taken over has written late."""
        planned = {unit.number for unit in cast(Manifest, self.read_manifest()).units}
        return [unit for unit in self.units_in(table) if unit in planned]

    def lost_units(self) -> set[int]:
        """Finished units of which a part has since been deleted."""
        files = set(self.folder.files())
        return {
            unit
            for unit, receipt in self._receipts(sorted(self.finished_units())).items()
            for table, rows in (
                (EVENTS, receipt.counts.events),
                (REJECTS, receipt.counts.rejects),
                (DIGESTS, receipt.digests),
            )
            if rows and part_name(table, unit) not in files
        }

    def has_whole(self, stories: Stories) -> bool:
        links = [part_name(LINKS, unit) for unit in self.units_in(EVENTS)]
        return {*links, *story_files(stories)} <= set(self.folder.files())

    def write_unit(self, unit: int, tables: Mapping[str, Sequence[Row]]) -> None:
        for table, rows in tables.items():
            if rows:
                self.write_part(part_name(table, unit), self.table_of(table, rows))

    def write_receipt(self, unit: int, receipt: Receipt) -> None:
        self.folder.publish(f"{_RECEIPTS}/{unit:06}.json", RECEIPT_JSON.dump_json(receipt))

    def keep_story_parts(self, count: int) -> None:
        kept = story_parts(count)
        self.folder.remove(
            [name for name in self.folder.files(STORIES) if _is_own(name) and name not in kept]
        )

    def commit(self, stories: Stories | None) -> Manifest:
        """Adds up the receipts, and marks the manifest done."""
        manifest = cast(Manifest, self.read_manifest())
        units = [unit.number for unit in manifest.units]
        receipts = list(self._receipts(units).values())
        # An earlier run may have written late. The earlier ids stay, in case this is never done.
        self.sweep(units, *filter(None, (stories, manifest.stories)))
        for table in (EVENTS, REJECTS, LINKS) if stories else (EVENTS, REJECTS):
            if not self.units_in(table):  # readers fail on a table without files
                self.write_part(f"{table}/part-empty.parquet", self.table_of(table, []))
        ids = [self.read_part(part_name(EVENTS, unit), ["id"]) for unit in self.units_in(EVENTS)]
        repeats = sum(map(len, ids)) - len(pa.concat_tables(ids)["id"].unique()) if ids else 0
        manifest.close(receipts, repeats, stories, datetime.now(UTC))
        self.write_manifest(manifest)
        return manifest

    def first_rows(self, table: str, count: int) -> list[dict[str, Any]]:
        parts = (self.read_part(part_name(table, unit)) for unit in self.units_in(table))
        return next((part.slice(0, count).to_pylist() for part in parts), [])

    def table_of(self, table: str, rows: Sequence[Row]) -> pa.Table:
        return pa.Table.from_pylist(rows, schemas(self.kept_columns)[table])

    def read_part(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self.folder.open(name) as stream:
            return pq.ParquetFile(stream, pre_buffer=True).read(columns, use_threads=False)

    def write_part(self, name: str, table: pa.Table) -> None:
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd")
        self.folder.publish(name, sink.getvalue().to_pybytes())

    def _receipts(self, units: Sequence[int]) -> dict[int, Receipt]:
        contents = self.folder.read([f"{_RECEIPTS}/{unit:06}.json" for unit in units])
        return dict(zip(units, map(RECEIPT_JSON.validate_json, contents), strict=True))


def part_name(table: str, unit: int) -> str:
    return f"{table}/part-{unit:06}.parquet"


def story_parts(count: int) -> list[str]:
    return [f"{STORIES}/part-{number:02}-of-{count:02}.parquet" for number in range(count)]


def grouping_name(turn: int) -> str:
    return f"{GROUPINGS}/{turn:06}.arrow"


def story_files(stories: Stories) -> list[str]:
    return [*story_parts(stories.parts), grouping_name(stories.turn)]


def _is_own(name: str) -> bool:
    return bool(_UNIT_FILE.fullmatch(name) or _OTHER_FILE.fullmatch(name))


def _unit_of(name: str) -> int | None:
    return int(match[1]) if (match := _UNIT_FILE.fullmatch(name)) else None

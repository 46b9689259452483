"""The step of the job that turns the scans into units, and records them before any is worked on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from pydantic import TypeAdapter

from ...models.errors import MainEventError, UsageError
from ..input.units import Unit, UnitSize, pack
from .dataset import Dataset
from .layout import PLANS, part_name, row_files
from .ledger import Ledger, Scanned
from .manifest import Manifest, UnitEntry
from .tables import EVENTS, REJECTS


@dataclass(frozen=True)
class _Planned:
    manifest: Manifest
    units: list[Unit]


_PLANNED_JSON = TypeAdapter(_Planned)


@dataclass(frozen=True)
class Planner:
    dataset: Dataset
    unit_size: UnitSize
    release: str
    is_first: bool  # as in `Plan`

    def __call__(self, scans: Sequence[Scanned]) -> list[Unit]:
        """A runner may call this again, and then gets the same units."""
        dataset, name = self.dataset, f"{PLANS}/{self.dataset.folder.run}.json"
        if dataset.folder.has(name):
            planned = _PLANNED_JSON.validate_json(dataset.folder.read([name])[0])
        else:
            planned = self._plan(dataset.own_manifest(), scans)
            dataset.folder.publish(name, _PLANNED_JSON.dump_json(planned))
        dataset.write_manifest(planned.manifest)
        # A stopped unit may have left its rejects, which the new units would repeat.
        tables = tuple(dataset.place(f"{table}/") for table in (EVENTS, REJECTS))
        live = set(map(dataset.place, row_files(planned.manifest)))
        live |= {
            dataset.place(part_name(table, unit.number))
            for unit in planned.units
            for table in (EVENTS, REJECTS)
        }
        dataset.sweep(lambda name: name.startswith(tables) and name not in live)
        return planned.units

    def _plan(self, manifest: Manifest, scans: Sequence[Scanned]) -> _Planned:
        if not manifest.shards:
            self._refuse_if_useless(scans)
        self.dataset.collect_receipts(manifest)
        manifest.units, manifest.outdated = manifest.finished_units, []
        ledger = Ledger(manifest, lru_cache(16)(partial(_load_hashes, self.dataset)))
        ledger.enter(scans)
        wanted = list(ledger.wanted(scans))
        whole = ((own, piece) for own, piece, is_fragment in wanted if not is_fragment)
        groups = [
            *pack(whole, self.unit_size),
            *([(own, piece)] for own, piece, is_fragment in wanted if is_fragment),
        ]
        units = [Unit(number, slices) for number, slices in enumerate(groups, manifest.next_unit)]
        manifest.units += (
            UnitEntry(unit.number, [own for own, _ in unit.slices], self.release) for unit in units
        )
        manifest.next_unit += len(units)
        return _Planned(manifest, units)

    def _refuse_if_useless(self, scans: Sequence[Scanned]) -> None:
        filled = [each.scan for each in scans if each.scan.records]
        if filled and all(scan.lacks_text for scan in filled):
            raise UsageError(filled[0].lacks_text)
        if not filled and self.is_first:
            first = scans[0].scan
            raise MainEventError(
                f"no records in the input: {first.file.url}: {first.problem or 'the file is empty'}"
            )


def _load_hashes(dataset: Dataset, name: str) -> bytes:
    try:
        return dataset.folder.read([name])[0]
    except FileNotFoundError:
        raise MainEventError(
            f"{dataset.url}/{name} is gone, so known records cannot be told from new ones:"
            " restore it, or use another OUTPUT or --overwrite"
        ) from None

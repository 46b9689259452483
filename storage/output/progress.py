"""How far a run has come, as its launcher can see from the output."""

from .dataset import Dataset
from .layout import PLANS, part_name
from .tables import EVENTS


class Progress:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._records: dict[str, int] = {}  # of each planned unit, by the name of its part

    def look(self) -> tuple[int, int | None]:
        """The records that are finished, and all of them once the workers have planned."""
        dataset = self._dataset
        if (
            not self._records
            and dataset.folder.files(PLANS)
            and (manifest := dataset.read_manifest())
        ):
            self._records = {
                dataset.place(part_name(EVENTS, unit.number)): unit.records
                for unit in manifest.units
                if not unit.receipt
            }
        parts = dataset.folder.files(dataset.place(EVENTS))
        return sum(self._records.get(name, 0) for name in parts), sum(
            self._records.values()
        ) or None

"""All that the story steps know of an output: where the digests are, and where their tables go."""

from dataclasses import dataclass

import pyarrow as pa

from .dataset import Dataset
from .layout import staged, story_parts, unit_parts
from .manifest import Manifest, Stories
from .previous import Previous
from .tables import DIGESTS, LINKS


@dataclass(frozen=True)
class StoryTask:
    """The steps stage `stories` and `links`, and hand `result` to the commit, which swaps them in."""

    dataset: Dataset
    digests: list[str]  # parts, with a row for each event in the output
    articles: int
    earlier_links: list[str]  # the committed parts, which hold each older row's story id
    units: int  # as in `Stories`
    previous: Previous | None

    @classmethod
    def of(cls, dataset: Dataset, manifest: Manifest, files: set[str]) -> "StoryTask":
        earlier = manifest.stories.parts_of(LINKS) if manifest.stories else []
        return cls(
            dataset,
            unit_parts(manifest, DIGESTS),
            sum(unit.receipt.counts.events for unit in manifest.units if unit.receipt),
            [name for name in earlier if name in files],
            manifest.units_checksum,
            Previous.open(url) if (url := manifest.settings.get("previous")) else None,
        )

    def part_names(self, table: str, count: int) -> list[str]:
        return story_parts(table, count, self.dataset.folder.run)

    def stage(self, name: str, table: pa.Table) -> None:
        """`name` is one of `part_names`."""
        self.dataset.write_part(staged(name), table)

    def stage_index(self, table: str, number: int, rows: pa.Table) -> str:
        """Returns the part's name, which no other run's part has."""
        self.stage(name := f"{table}/part-{number:06}-{self.dataset.folder.run}.parquet", rows)
        return name

    def result(
        self, files: list[str], count: int, copies: int, seconds: float, night: int
    ) -> Stories:
        return Stories(files, self.units, count, copies, round(seconds, 3), night)

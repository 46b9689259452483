"""All that the story steps know of an output: where the digests are, and where their tables go."""

from dataclasses import dataclass

import pyarrow as pa

from .dataset import Dataset
from .layout import staged, story_parts, unit_parts
from .manifest import Manifest, Stories
from .tables import DIGESTS, LINKS


@dataclass(frozen=True)
class StoryTask:
    """The steps stage `stories` and `links`, and hand `result` to the commit, which swaps them in."""

    dataset: Dataset
    digests: list[str]  # parts, with a row for each event in the output
    articles: int
    earlier_links: list[str]  # the committed parts, which hold each older row's story id
    units: int  # as in `Stories`

    @classmethod
    def of(cls, dataset: Dataset, manifest: Manifest, files: set[str]) -> "StoryTask":
        earlier = manifest.stories.parts_of(LINKS) if manifest.stories else []
        return cls(
            dataset,
            unit_parts(manifest, DIGESTS),
            sum(unit.receipt.counts.events for unit in manifest.units if unit.receipt),
            [name for name in earlier if name in files],
            manifest.units_checksum,
        )

    def part_names(self, table: str, count: int) -> list[str]:
        return story_parts(table, count, self.dataset.folder.run)

    def stage(self, name: str, table: pa.Table) -> None:
        """`name` is one of `part_names`, or lies in `_index/stories`."""
        self.dataset.write_part(staged(name), table)

    def result(self, files: list[str], count: int, copies: int, seconds: float) -> Stories:
        return Stories(files, self.units, count, copies, round(seconds, 3))

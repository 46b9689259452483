"""The start of the job: an older output is migrated, and files are scanned and cut into units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import apache_beam as beam

from ..models.extractive.extractor import Extractor
from ..storage.input.scan import Scanner
from ..storage.input.shards import InputFile
from ..storage.input.units import Unit
from ..storage.output.dataset import Dataset
from ..storage.output.layout import HASHES
from ..storage.output.ledger import Scanned, store_hashes
from ..storage.output.migration import add_new_columns, restore_digests
from ..storage.output.planning import Planner
from .spread import AwaitAll, Spread, SpreadEach


@dataclass(eq=False)
class Migrate(beam.PTransform):
    """Gives one element when every file of the output is there, and in today's format."""

    dataset: Dataset
    extractor: Extractor
    outdated: Sequence[str]
    undigested: Sequence[int]

    def expand(self, input_or_inputs: Any) -> Any:
        if not (self.outdated or self.undigested):
            return input_or_inputs | beam.Impulse()
        steps = [partial(add_new_columns, self.dataset, name) for name in self.outdated]
        steps += [
            partial(restore_digests, self.dataset, unit, self.extractor) for unit in self.undigested
        ]
        return (
            input_or_inputs
            | "Spread" >> Spread(steps)
            | "Rewrite" >> beam.Map(_call)
            | "Await all" >> AwaitAll()
        )


@dataclass(eq=False)
class PlanUnits(beam.PTransform):
    """Takes one element as its signal to start, and gives the units, spread over the workers."""

    tasks: Sequence[Sequence[InputFile]]
    scanner: Scanner
    planner: Planner

    def expand(self, input_or_inputs: Any) -> Any:
        tasks = list(enumerate(self.tasks))
        return (
            input_or_inputs
            | "Spread files" >> SpreadEach(lambda _: tasks)
            | "Scan" >> beam.Map(_scan, self.scanner, self.planner.dataset)
            | "Await all" >> AwaitAll()
            | "Spread units" >> SpreadEach(partial(_plan, self.planner))
        )


def _call(step: Callable[[], None]) -> None:
    step()


def _scan(
    task: tuple[int, Sequence[InputFile]], scanner: Scanner, dataset: Dataset
) -> tuple[int, list[Scanned]]:
    number, files = task
    return number, store_hashes(scanner(files), partial(dataset.folder.publish_in, HASHES))


def _plan(planner: Planner, tasks: list[tuple[int, list[Scanned]]]) -> list[Unit]:
    """In the listing's order, whichever worker was first."""
    return planner([each for _, scans in sorted(dict(tasks).items()) for each in scans])

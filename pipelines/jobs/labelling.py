"""The labelling job."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import apache_beam as beam

from ...models.errors import MainEventError, UsageError
from ...models.runtime.stores import open_store
from ...storage.input.formats import codec_of
from ...storage.input.reading import read_articles
from ...storage.input.scan import Scanner
from ...storage.input.shards import list_files, write_file
from ...storage.input.units import MOST_RECORDS, Slice, Unit, UnitSize, pack
from ...storage.outcome import DONE, DONE_WITH_PROBLEMS, too_many_rejects
from ...storage.scratch import Scratch, scratch_in
from ...transforms.label import Label, Labelled, Labeller
from ...transforms.spread import Spread
from ..runner.cluster import Cluster
from ..terminal import progress_bar

_SECONDS = 0.003  # an article


class Outcome(NamedTuple):
    labelled: int
    left_out: Counter[str]  # by reason

    @property
    def exit_status(self) -> int:
        return (
            DONE_WITH_PROBLEMS
            if too_many_rejects(self.left_out.total(), self.labelled + self.left_out.total())
            else DONE
        )


def label(
    inputs: Sequence[str], output: str, labeller: Labeller, cluster: Cluster, *, overwrite: bool
) -> Outcome:
    _check_output(output, overwrite)
    with scratch_in(cluster.temporary_folder, Labelled) as scratch:
        units = _units(inputs, labeller, scratch, cluster.size)
        first = islice(read_articles(inputs, labeller.reader), MOST_RECORDS)
        if not any(labeller(record).line for record in first):
            raise UsageError(
                "the data has no summaries: name their field with --field summary=NAME"
            )
        records = sum(own.stop - own.start for unit in units for own, _ in unit.slices)
        left_out = Counter[str]()

        def build(pipeline: beam.Pipeline) -> None:
            _ = pipeline | "Spread" >> Spread(units) | "Label" >> Label(labeller, scratch)

        def lines() -> Iterator[bytes]:
            for line, reason in scratch.read(len(units)):
                left_out.update([reason] if reason else [])
                yield f"{line}\n".encode() if line else b""

        with progress_bar("Units", len(units)) as show:
            workers = min(len(units), cluster.workers_for(records * _SECONDS))
            cluster.run(build, workers, lambda: show(scratch.count()))
        write_file(output, lines())
    return Outcome(records - left_out.total(), left_out)


def _units(
    inputs: Sequence[str], labeller: Labeller, scratch: Scratch[Labelled], workers: int
) -> list[Unit]:
    files = list_files(inputs)
    size = UnitSize.for_files(files, workers)
    slices = []
    for scan in Scanner(labeller.reader, size, scratch.save)(files):
        if scan.problem:
            raise MainEventError(f"{scan.file.url}: {scan.problem}")
        slices += [(Slice(scan.file.url, each.start, each.stop), each) for each in scan.pieces]
    return [Unit(number, joined) for number, joined in enumerate(pack(slices, size))]


def _check_output(url: str, overwrite: bool) -> None:
    if not url.lower().removesuffix(codec_of(url) or "").endswith(".jsonl"):
        raise UsageError(
            f"the labels are JSON Lines, so their file's name must end in .jsonl or .jsonl.gz, not {url}"
        )
    store, path = open_store(url)
    if not overwrite and store.exists(path):
        raise UsageError(f"{url} exists: choose another name, or add --overwrite")

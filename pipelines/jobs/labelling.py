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
from ...storage.input.shards import list_shards, write_file
from ...storage.input.survey import survey_all
from ...storage.input.units import MOST_RECORDS, into_lanes, plan_units
from ...storage.outcome import DONE, DONE_WITH_PROBLEMS, too_many_rejects
from ...storage.scratch import scratch_in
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
    surveys = survey_all(list_shards(inputs), labeller.reader)
    if damaged := [survey for survey in surveys if survey.problem]:
        raise MainEventError(f"{damaged[0].shard.url}: {damaged[0].problem}")
    if not any(
        labeller(record).line
        for record in islice(read_articles(inputs, labeller.reader), MOST_RECORDS)
    ):
        raise UsageError("the data has no summaries: name their field with --field summary=NAME")

    units = plan_units(surveys, 0, cluster.size)
    records, left_out = sum(unit.records for unit in units), Counter[str]()
    lanes = into_lanes(units, cluster.lanes_for(records * _SECONDS))
    with (
        scratch_in(cluster.temporary_folder, Labelled) as scratch,
        progress_bar("Units", len(units)) as show,
    ):

        def build(pipeline: beam.Pipeline) -> None:
            _ = pipeline | "Spread" >> Spread(lanes) | "Label" >> Label(labeller, scratch)

        def lines() -> Iterator[bytes]:
            for line, reason in scratch.read(len(units)):
                left_out.update([reason] if reason else [])
                yield f"{line}\n".encode() if line else b""

        cluster.run(build, len(lanes), lambda: show(scratch.count()))
        write_file(output, lines())
    return Outcome(records - left_out.total(), left_out)


def _check_output(url: str, overwrite: bool) -> None:
    if not url.lower().removesuffix(codec_of(url) or "").endswith(".jsonl"):
        raise UsageError(
            f"the labels are JSON Lines, so their file's name must end in .jsonl or .jsonl.gz, not {url}"
        )
    store, path = open_store(url)
    if not overwrite and store.exists(path):
        raise UsageError(f"{url} exists: choose another name, or add --overwrite")

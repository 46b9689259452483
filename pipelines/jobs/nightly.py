"""The nightly job: plan the units, then read, extract, abstract, write and commit."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from ...models.abstractive.abstractor import Abstractor
from ...models.abstractive.settings import AbstractSettings
from ...models.event import weights
from ...models.extractive.extractor import Extractor
from ...models.runtime.devices import choose_device
from ...storage.input.articles import ArticleReader
from ...storage.input.shards import canonical_url, list_shards
from ...storage.input.units import into_lanes
from ...storage.output.dataset import Dataset
from ...storage.output.events import kept_columns
from ...storage.output.folder import Folder
from ...storage.output.manifest import Manifest
from ...storage.output.plan import Plan, make_plan
from ..runner.cluster import Cluster
from ..terminal import progress_bar

if TYPE_CHECKING:
    import apache_beam as beam

# Rough costs of an article, to judge whether starting workers pays.
_EXTRACT_SECONDS, _ABSTRACT_SECONDS, _STORY_SECONDS = 0.002, 0.04, 0.0004


@dataclass(frozen=True)
class NightlyJob:
    reader: ArticleReader
    extractor: Extractor
    abstracts: AbstractSettings | None
    device: str
    cluster: Cluster
    stories: bool = True
    accelerator: str | None = None  # a resource hint for the T5 stage

    def plan(self, inputs: Sequence[str], output: str, *, overwrite: bool = False) -> Plan:
        dataset = Dataset(
            Folder(canonical_url(output)), tuple(kept_columns(self.reader.keep).values())
        )
        shards = list_shards(inputs, outside=dataset.url)
        if self.abstracts and self.cluster.is_local:
            choose_device(self.device)  # so that a missing GPU stops the run before it starts
        return make_plan(
            dataset,
            shards,
            self.reader,
            self._settings(),
            workers=self.cluster.size,
            overwrite=overwrite,
        )

    def run(self, plan: Plan) -> Manifest:
        t5 = self._abstractor
        if plan.pending and t5 and t5.checkpoint.kind == "t5" and self.cluster.is_local:
            t5.build_graphs(choose_device(self.device))  # here, to keep workers small
        if not (plan.pending or plan.stories or self.cluster.is_template):
            plan.record()
            return plan.dataset.commit(plan.manifest.stories)

        seconds = plan.records * (_EXTRACT_SECONDS + _ABSTRACT_SECONDS * bool(self.abstracts))
        if plan.stories:
            seconds += _STORY_SECONDS * sum(unit.records for unit in plan.manifest.units)
        workers = min(
            self.cluster.lanes_for(seconds),
            max(len(plan.pending), plan.stories.parts if plan.stories else 1),
        )
        with progress_bar("Articles", plan.records) as show:

            def watch() -> None:
                finished = plan.dataset.finished_units()
                show(sum(unit.records for unit in plan.pending if unit.number in finished))

            def prepare(pipeline: "beam.Pipeline") -> None:
                self.build(pipeline, plan, workers)
                plan.record()  # last, so that a wrong Beam option leaves the output as it was

            self.cluster.run(prepare, workers, watch)
        return cast(Manifest, plan.dataset.read_manifest())

    def build(self, pipeline: "beam.Pipeline", plan: Plan, workers: int) -> None:
        # Imported here, so that a run with nothing left to do never loads Beam.
        from ...transforms.abstract import AbstractBatches
        from ...transforms.extract import ExtractBatches
        from ...transforms.read import ReadUnits
        from ...transforms.regrouping import Regrouping
        from ...transforms.spread import Spread
        from ...transforms.stories import WriteStories
        from ...transforms.write import Commit, WriteUnits

        dataset, earlier = plan.dataset, plan.manifest.stories
        batches = (
            pipeline
            | "Spread" >> Spread(into_lanes(plan.pending, workers))
            | "Read" >> ReadUnits(self.reader)
            | "Extract" >> ExtractBatches(self.extractor, self.stories)
        )
        if t5 := self._abstractor:
            batches |= "Abstract" >> AbstractBatches(
                t5.settings, t5.checkpoint.revision, self.device, self.accelerator
            )
        written = batches | "Write" >> WriteUnits(dataset)
        if plan.stories:
            steps = Regrouping(
                dataset, self.extractor, plan.stories.parts, earlier.turn if earlier else None
            )
            written |= "Stories" >> WriteStories(steps, plan.undigested_units(), workers)
        _ = written | "Commit" >> Commit(dataset, plan.stories or earlier, bool(plan.stories))

    @cached_property
    def _abstractor(self) -> Abstractor | None:
        return Abstractor(self.abstracts) if self.abstracts else None

    def _settings(self) -> dict[str, Any]:
        """All that shapes a row."""
        abstract = None
        if self._abstractor:
            settings, checkpoint = self._abstractor.settings, self._abstractor.checkpoint
            abstract = asdict(settings) | {
                "style": checkpoint.style,
                "revision": checkpoint.revision,
                "max_tokens": self._abstractor.max_tokens,
            }
        return {
            "methods": self.extractor.methods,
            "method_versions": self.extractor.fingerprints(),
            "event_models": weights.fingerprint(self.extractor.model),
            "length": {
                unit: amount for unit, amount in asdict(self.extractor.length).items() if amount
            },
            "abstract": abstract,
            "section_weights": self.extractor.section_weights(),
            "chunks": self.reader.chunks or None,
            "stories": self.stories,
            "field": self.reader.renamed,
            "keep": self.reader.keep,
            "dates": self.reader.dates,
            "encoding": self.reader.encoding,
        }

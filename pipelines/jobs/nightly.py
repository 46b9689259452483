"""The nightly job: list, scan, plan, read, extract, abstract, write and commit."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ... import models
from ...models.abstractive.abstractor import Abstractor
from ...models.abstractive.settings import AbstractSettings
from ...models.errors import MainEventError
from ...models.event import weights
from ...models.extractive.extractor import Extractor
from ...models.runtime.devices import choose_device
from ...models.runtime.pretrained import Pretrained
from ...models.stories import languages
from ...models.stories import weights as story_weights
from ...storage.input.articles import ArticleReader
from ...storage.input.scan import Scanner, into_tasks
from ...storage.input.shards import canonical_url
from ...storage.input.units import UnitSize, unpacked_size
from ...storage.output.commit import commit
from ...storage.output.dataset import Dataset
from ...storage.output.events import kept_columns
from ...storage.output.folder import Folder
from ...storage.output.ledger import old_checksums
from ...storage.output.manifest import Manifest
from ...storage.output.plan import Plan, make_plan
from ...storage.output.planning import Planner
from ...storage.output.previous import Previous
from ...storage.output.progress import Progress
from ..runner.cluster import Cluster
from ..terminal import progress_bar

if TYPE_CHECKING:
    import apache_beam as beam

# Rough costs of an article, to judge whether starting workers pays.
_EXTRACT_SECONDS, _ABSTRACT_SECONDS, _STORY_SECONDS = 0.002, 0.04, 0.0004
_EMBED_SECONDS = 0.005
_ARTICLE_BYTES = 2000
_MODELS = Path(models.__file__).parent


@dataclass(frozen=True)
class NightlyJob:
    reader: ArticleReader
    extractor: Extractor
    abstracts: AbstractSettings | None
    device: str
    cluster: Cluster
    stories: bool = True
    accelerator: str | None = None  # a resource hint for the T5 stage
    previous: str | None = None  # the URL of the output whose stories it continues
    across_languages: bool = False

    def plan(self, inputs: Sequence[str], output: str, *, overwrite: bool = False) -> Plan:
        dataset = Dataset(
            Folder(canonical_url(output)), tuple(kept_columns(self.reader.keep).values())
        )
        plan = make_plan(dataset, inputs, self._settings(), overwrite=overwrite)
        if self.abstracts and self.cluster.is_local:
            choose_device(self.device)  # so that a missing GPU stops the run before it starts
        if self.previous and not plan.is_complete:
            Previous.open(self.previous)  # and so does one that cannot be continued
        return plan

    def run(self, plan: Plan) -> Manifest | None:
        """None if the job was submitted, and has not ended yet."""
        if plan.is_complete and not self.cluster.is_template:
            plan.start()
            return commit(plan.dataset, plan.manifest)
        t5 = self._abstractor
        if plan.to_scan and t5 and t5.checkpoint.kind == "t5" and self.cluster.is_local:
            t5.build_graphs(choose_device(self.device))  # here, to keep workers small
        workers, progress = self._workers_for(plan), Progress(plan.dataset)

        def prepare(pipeline: "beam.Pipeline") -> None:
            self.build(pipeline, plan, workers)
            plan.start()  # last, so that a wrong Beam option leaves the output as it was
            if plan.is_complete:  # and yet there is a job, which looks for its manifest
                plan.dataset.write_manifest(plan.manifest)

        try:
            with progress_bar("Articles", None) as show:
                watch = (lambda: show(*progress.look())) if sys.stderr.isatty() else lambda: None
                self.cluster.run(prepare, workers, watch)
        except MainEventError:
            plan.undo_if_unused()
            raise
        return plan.dataset.committed()

    def build(self, pipeline: "beam.Pipeline", plan: Plan, workers: int) -> None:
        # Imported here, so that a run with nothing left to do never loads Beam.
        from ...transforms.abstract import AbstractBatches
        from ...transforms.commit import Commit
        from ...transforms.extract import ExtractBatches
        from ...transforms.plan import Migrate, PlanUnits
        from ...transforms.read import ReadUnits
        from ...transforms.stories import WriteStories
        from ...transforms.write import WriteUnits

        dataset, size = plan.dataset, UnitSize.for_files(plan.to_scan, workers)
        scanner = Scanner(self.reader, size, dataset.spool, old_checksums(plan.manifest))
        planner = Planner(dataset, size, version("mainevent"), plan.is_first)
        batches = (
            pipeline
            | "Migrate" >> Migrate(dataset, self.extractor, plan.manifest.outdated, plan.undigested)
            | "Plan" >> PlanUnits(into_tasks(plan.to_scan, workers), scanner, planner)
            | "Read" >> ReadUnits(dataset, self.reader)
            | "Extract" >> ExtractBatches(self.extractor, self.stories)
        )
        if t5 := self._abstractor:
            batches |= "Abstract" >> AbstractBatches(
                t5.settings, t5.checkpoint.revision, self.device, self.accelerator
            )
        stories = WriteStories(self.extractor, self.across_languages) if self.stories else None
        _ = batches | "Write" >> WriteUnits(dataset) | "Commit" >> Commit(dataset, stories)

    def _workers_for(self, plan: Plan) -> int:
        new = max(len(plan.to_scan), unpacked_size(plan.to_scan) // _ARTICLE_BYTES)
        old = sum(unit.records for unit in plan.manifest.finished_units)
        seconds = new * (_EXTRACT_SECONDS + _ABSTRACT_SECONDS * bool(self.abstracts))
        seconds += (new + old) * (
            _STORY_SECONDS * self.stories + _EMBED_SECONDS * self.across_languages
        )
        return max(1, min(self.cluster.workers_for(seconds), new + old))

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
                "has_shipped_adapter": any(_MODELS in path.parents for path in checkpoint.adapters),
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
            "story_model": story_weights.fingerprint(self.extractor.model),
            "previous": self.previous,
            "across_languages": Pretrained.find(languages.MODEL).revision
            if self.across_languages
            else None,
            "field": self.reader.renamed,
            "keep": self.reader.keep,
            "dates": self.reader.dates,
            "encoding": self.reader.encoding,
        }

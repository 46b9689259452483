"""Where a pipeline runs: in this process, on local workers, or on the runner that Beam is given."""

import argparse
import os
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...models.errors import UsageError
from .logs import failure_of
from .worker_pool import WorkerPool

if TYPE_CHECKING:
    import apache_beam as beam

_WORTH_WORKERS = 10  # seconds of work; starting them takes about 4
_USUAL_CLUSTER = 256  # workers; a guess that only sets how finely a small input is cut
_LOCAL_RUNNERS = ("direct", "directrunner", "fnapirunner")


@dataclass(frozen=True)
class Cluster:
    workers: int | None = None
    beam_options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.beam_options and not self.beam_options[0].startswith("--"):
            raise UsageError(f"Beam's options follow --, and {self.beam_options[0]!r} is none")

    @property
    def is_local(self) -> bool:
        return (self._option("runner") or "direct").lower() in _LOCAL_RUNNERS

    @property
    def is_template(self) -> bool:
        """Dataflow starts a template's job itself, and expects one even with nothing to do."""
        return bool(self._option("template_location"))

    @property
    def temporary_folder(self) -> str:
        """One that the launcher and all workers can reach."""
        if folder := self._option("temp_location") or (self.is_local and tempfile.gettempdir()):
            return folder
        raise UsageError(
            "this runner needs -- --temp_location=URL, a folder that its workers can write"
        )

    @property
    def size(self) -> int:
        """How many workers there may be."""
        if self.workers or not self.is_local:
            return self.workers or _USUAL_CLUSTER
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )

    def workers_for(self, seconds: float) -> int:
        return 1 if self.is_local and not self.workers and seconds < _WORTH_WORKERS else self.size

    def run(
        self, build: Callable[["beam.Pipeline"], None], workers: int, watch: Callable[[], None]
    ) -> None:
        """Builds the pipeline and runs it, calling `watch` now and then."""
        if not self.is_local:
            self._submit(build)
            return
        with closing(WorkerPool(workers if workers > 1 else 0)) as pool:
            from .local_runner import run_locally

            run_locally(build, self.beam_options, workers, pool, watch)

    def _submit(self, build: Callable[["beam.Pipeline"], None]) -> None:
        from apache_beam import Pipeline
        from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions
        from apache_beam.runners.runner import PipelineState

        options = PipelineOptions(list(self.beam_options))
        try:
            pipeline = Pipeline(options=options)
        except ValueError as error:
            raise UsageError(" ".join(str(error).split())) from error
        build(pipeline)
        try:
            result = pipeline.run()
            waits = not (self.is_template or options.view_as(StandardOptions).no_wait_until_finish)
            if waits and (state := result.wait_until_finish()) != PipelineState.DONE:
                raise RuntimeError(f"it ended in the state {state}")
        except Exception as error:
            raise failure_of(error) from error

    def _option(self, name: str) -> str | None:
        """Read without Beam, which takes seconds to import."""
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument(f"--{name}", nargs="?")
        return getattr(parser.parse_known_args(self.beam_options)[0], name)

"""The evaluation job: a small set in this process, a large one on Beam."""

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...models.evaluation.example import Example
from ...models.evaluation.trial import Result, Trial
from ...storage.scratch import scratch_in
from ..runner.cluster import Cluster
from ..terminal import progress_bar

if TYPE_CHECKING:
    import apache_beam as beam

_CHUNK = 64
_SAMPLE = 8


def evaluate(examples: Sequence[Example], trial: Trial, cluster: Cluster) -> list[Result]:
    chunks = [examples[start : start + _CHUNK] for start in range(0, len(examples), _CHUNK)]
    lanes = min(
        len(chunks),
        cluster.lanes_for(_seconds_for(examples, trial)) if cluster.is_local else cluster.size,
    )
    with progress_bar("Articles", len(examples)) as show:
        if cluster.is_local and lanes == 1:
            results: list[Result] = []
            for chunk in chunks:
                results += trial(chunk)
                show(len(results))
            return results

        from ...transforms.evaluate import RunTrial
        from ...transforms.spread import Spread

        with scratch_in(cluster.temporary_folder, Result) as scratch:

            def build(pipeline: "beam.Pipeline") -> None:
                _ = (
                    pipeline
                    | "Spread" >> Spread(list(enumerate(chunks)))
                    | "Score" >> RunTrial(trial, scratch)
                )

            cluster.run(build, lanes, lambda: show(min(len(examples), scratch.count() * _CHUNK)))
            return list(scratch.read(len(chunks)))


def _seconds_for(examples: Sequence[Example], trial: Trial) -> float:
    """What the whole set would take here, judged from a few articles once the models are loaded."""
    if len(examples) <= _CHUNK:
        return 0
    trial(examples[:1])
    started = time.perf_counter()
    trial(examples[:: math.ceil(len(examples) / _SAMPLE)])
    return (time.perf_counter() - started) / _SAMPLE * len(examples)

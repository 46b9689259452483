"""The evaluation job: a small set in this process, a large one on Beam."""

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...models.evaluation.evaluator import Evaluator, Result
from ...models.evaluation.example import Example
from ...storage.scratch import scratch_in
from ..runner.cluster import Cluster
from ..terminal import progress_bar

if TYPE_CHECKING:
    import apache_beam as beam

_BATCH_SIZE = 64
_SAMPLE = 8


def evaluate(examples: Sequence[Example], evaluator: Evaluator, cluster: Cluster) -> list[Result]:
    batches = [
        examples[start : start + _BATCH_SIZE] for start in range(0, len(examples), _BATCH_SIZE)
    ]
    workers = min(
        len(batches),
        cluster.workers_for(_seconds_for(examples, evaluator))
        if cluster.is_local
        else cluster.size,
    )
    with progress_bar("Articles", len(examples)) as show:
        if cluster.is_local and workers == 1:
            results: list[Result] = []
            for batch in batches:
                results += evaluator(batch)
                show(len(results))
            return results

        from ...transforms.evaluate import Evaluate
        from ...transforms.spread import Spread

        with scratch_in(cluster.temporary_folder, Result) as scratch:

            def build(pipeline: "beam.Pipeline") -> None:
                _ = (
                    pipeline
                    | "Spread" >> Spread(list(enumerate(batches)))
                    | "Score" >> Evaluate(evaluator, scratch)
                )

            cluster.run(
                build, workers, lambda: show(min(len(examples), scratch.count() * _BATCH_SIZE))
            )
            return list(scratch.read(len(batches)))


def _seconds_for(examples: Sequence[Example], evaluator: Evaluator) -> float:
    """What the whole set would take here, judged from a few articles once the models are loaded."""
    if len(examples) <= _BATCH_SIZE:
        return 0
    evaluator(examples[:1])
    started = time.perf_counter()
    evaluator(examples[:: math.ceil(len(examples) / _SAMPLE)])
    return (time.perf_counter() - started) / _SAMPLE * len(examples)

"""Groups all of an output's articles into stories, once its units are written."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import PValue

from ..models.extractive.extractor import Extractor
from ..storage.output.manifest import Stories
from ..storage.output.staging import StoryTask
from .regrouping import Regrouping
from .spread import SpreadEach

_MOST_SHARES = 16  # each holds all signatures, so more would add little but memory


@dataclass(frozen=True)
class _State:
    steps: Regrouping
    shares: int
    stories: int = 0
    copies: int = 0
    seconds: float = 0


@dataclass(eq=False)
class WriteStories(beam.PTransform):
    """From a `StoryTask`, if there is one, to the `Stories` that it has staged."""

    extractor: Extractor
    workers: int

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Start" >> beam.Map(_start, self.extractor, self.workers)
            | "Match" >> _Step(lambda s, n: s.steps.match(n, s.shares), lambda s: s.shares)
            | "Assign" >> beam.Map(_assign)
            | "Link" >> _Step(lambda s, n: s.steps.link(n), lambda s: s.steps.parts)
            | "Summarize" >> _Step(lambda s, n: s.steps.summarize(n), lambda s: s.steps.parts)
            | "Result" >> beam.Map(_result)
        )


@dataclass(eq=False)
class _Step(beam.PTransform):
    """Calls a function on each number below a count, and passes the state on when all have ended."""

    function: Callable[[_State, int], None]
    count_of: Callable[[_State], int]

    def expand(self, input_or_inputs: PValue) -> PValue:
        count_of = self.count_of
        return (
            input_or_inputs
            | "Spread" >> SpreadEach(lambda state: [(state, n) for n in range(count_of(state))])
            | "Call" >> beam.Map(_call, self.function)
            | "Await all" >> beam.GroupByKey()
            | "Add up" >> beam.MapTuple(_add_up)
        )


def _start(task: StoryTask, extractor: Extractor, workers: int) -> _State:
    steps = Regrouping(task, extractor)
    return _State(steps, min(workers, steps.parts, _MOST_SHARES))


def _call(
    call: tuple[_State, int], function: Callable[[_State, int], None]
) -> tuple[int, tuple[_State, float]]:
    (state, number), started = call, time.perf_counter()
    function(state, number)
    return 0, (state, _seconds_since(started))


def _add_up(_: int, calls: Iterable[tuple[_State, float]]) -> _State:
    states, seconds = zip(*calls, strict=True)
    return replace(states[0], seconds=states[0].seconds + sum(seconds))


def _assign(state: _State) -> _State:
    started = time.perf_counter()
    stories, copies = state.steps.assign(state.shares)
    seconds = state.seconds + _seconds_since(started)
    return replace(state, stories=stories, copies=copies, seconds=seconds)


def _result(state: _State) -> Stories:
    return state.steps.task.result(state.steps.files, state.stories, state.copies, state.seconds)


def _seconds_since(started: float) -> float:
    seconds = time.perf_counter() - started
    Metrics.counter("mainevent", "stories_ms").inc(round(1000 * seconds))
    return seconds

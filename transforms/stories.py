"""Groups all of a dataset's articles into stories, once its units are written."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import PValue

from .regrouping import Regrouping
from .spread import Spread

_MOST_SHARES = 16  # each holds all signatures, so more would add little but memory


class Tally(NamedTuple):
    stories: int = 0
    copies: int = 0
    seconds: float = 0


@dataclass(eq=False)
class WriteStories(beam.PTransform):
    """Takes one element as its signal to start, and gives one: the counts and the time."""

    regrouping: Regrouping
    undigested: Sequence[int]  # units that format 1 wrote
    workers: int

    def expand(self, input_or_inputs: PValue) -> PValue:
        steps, ready = self.regrouping, input_or_inputs
        if self.undigested:
            ready |= "Digest" >> _Step(steps.digest_events, self.undigested)
        shares = min(self.workers, steps.parts, _MOST_SHARES)
        matched = ready | "Match" >> _Step(partial(steps.match, shares=shares), range(shares))
        assigned = matched | "Assign" >> beam.Map(partial(_assign, steps, shares))
        linked = assigned | "Link" >> _Step(steps.link, range(steps.parts))
        told = linked | "Tell" >> _Step(steps.tell, range(steps.parts))
        return (assigned, linked, told) | beam.Flatten() | "Add up" >> beam.CombineGlobally(_total)


@dataclass(eq=False)
class _Step(beam.PTransform):
    """Calls a function on each item, and gives one element when all calls have ended."""

    function: Callable[[int], None]
    items: Sequence[int]

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Spread" >> Spread(self.items)
            | "Call" >> beam.Map(partial(_timed, self.function))
            | "Await all" >> beam.CombineGlobally(_total)
        )


def _timed(function: Callable[[int], tuple[int, int] | None], argument: int) -> Tally:
    started = time.perf_counter()
    counts = function(argument) or (0, 0)
    seconds = time.perf_counter() - started
    Metrics.counter("mainevent", "stories_ms").inc(round(1000 * seconds))
    return Tally(*counts, seconds)


def _assign(steps: Regrouping, shares: int, matched: Tally) -> Tally:
    return _total([matched, _timed(steps.assign, shares)])


def _total(tallies: Any) -> Any:
    return Tally(*map(sum, zip(*tallies, strict=True)))

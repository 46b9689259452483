"""Hands work to different workers."""

from collections.abc import Sequence
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.pvalue import PBegin, PValue


@dataclass(eq=False)
class Spread(beam.PTransform):
    """The items, each under a key of its own, so that a runner may give each to another worker.

    After a step that gives one element, they come when that element does.
    """

    items: Sequence[object]

    def expand(self, input_or_inputs: PValue) -> PValue:
        numbered = list(enumerate(self.items))
        is_first = isinstance(input_or_inputs, PBegin)
        return (
            input_or_inputs
            | "Number"
            >> (
                beam.Create(numbered, reshuffle=False)
                if is_first
                else beam.FlatMap(lambda _: numbered)
            )
            | "Shuffle" >> beam.GroupByKey()
            | "Unwrap" >> beam.FlatMapTuple(lambda _, items: items)
        )

"""Hands work to different workers."""

from collections.abc import Sequence
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.pvalue import PValue


@dataclass(eq=False)
class Spread(beam.PTransform):
    """The items, each under a key of its own, so that a runner may give each to another worker."""

    items: Sequence[object]

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Number" >> beam.Create(list(enumerate(self.items)), reshuffle=False)
            | "Shuffle" >> beam.GroupByKey()
            | "Unwrap" >> beam.FlatMapTuple(lambda _, items: items)
        )

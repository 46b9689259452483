"""Hands work to different workers, and waits for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import apache_beam as beam
from apache_beam.pvalue import AsList, PCollection


@dataclass(eq=False)
class SpreadEach(beam.PTransform):
    """The items that a function makes of an element.

    Each crosses a shuffle under a key of its own, so that a runner may give each to another worker.
    """

    items_of: Callable[[Any], Iterable[object]]

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | "Number" >> beam.FlatMap(_numbered, self.items_of)
            | "Shuffle" >> beam.GroupByKey()
            | "Unwrap" >> beam.FlatMapTuple(lambda _, items: items)
        )


@dataclass(eq=False)
class Spread(beam.PTransform):
    """Starts a pipeline with these items."""

    items: Sequence[object]

    def expand(self, input_or_inputs: Any) -> Any:
        items = self.items
        return input_or_inputs | beam.Impulse() | SpreadEach(lambda _: items)


class AwaitAll(beam.PTransform):
    """Gives one element when the input is complete: the list of its elements, however few."""

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs.pipeline
            | beam.Impulse()
            | "Gather"
            >> beam.Map(
                lambda _, everything: everything, AsList(cast(PCollection, input_or_inputs))
            )
        )


def _numbered(
    element: Any, items_of: Callable[[Any], Iterable[object]]
) -> Iterable[tuple[int, Any]]:
    return enumerate(items_of(element))

"""Runs an evaluator on batches of examples, and leaves each batch's results in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import apache_beam as beam

from ..models.evaluation.evaluator import Evaluator, Result
from ..models.evaluation.example import Example
from ..storage.scratch import Scratch


@dataclass(eq=False)
class Evaluate(beam.PTransform):
    evaluator: Evaluator
    scratch: Scratch[Result]

    def expand(self, input_or_inputs: Any) -> Any:
        return input_or_inputs | beam.Map(
            partial(_run, evaluator=self.evaluator, scratch=self.scratch)
        )


def _run(
    batch: tuple[int, Sequence[Example]], evaluator: Evaluator, scratch: Scratch[Result]
) -> None:
    number, examples = batch
    scratch.write(number, evaluator(examples))

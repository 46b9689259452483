"""Splits and scores articles."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import apache_beam as beam

from ..models.extractive.extractor import Extractor
from ..storage.output.batch import Batch


@dataclass(eq=False)
class ExtractBatches(beam.PTransform):
    """From `(key, records)` to `(key, Batch)`. The key may be anything."""

    extractor: Extractor
    for_stories: bool = False

    def expand(self, input_or_inputs: Any) -> Any:
        extract = partial(Batch.extract, extractor=self.extractor, for_stories=self.for_stories)
        return input_or_inputs | "Extract" >> beam.MapTuple(
            lambda key, records: (key, extract(records))
        )

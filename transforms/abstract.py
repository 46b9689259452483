"""Writes abstracts with T5.

It does without Beam's `RunInference`. Importing that loads torch, and its shared model server
takes pickles from any user of the machine.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import apache_beam as beam
from apache_beam.utils.shared import Shared

from ..models.abstractive.settings import AbstractSettings
from ..models.errors import MainEventError
from ..models.runtime.devices import choose_device
from ..storage.output.batch import Batch

if TYPE_CHECKING:
    from ..models.abstractive.abstractor import Abstractor, Writer


@dataclass(eq=False)
class AbstractBatches(beam.PTransform):
    """From `(key, Batch)` to the same, with the abstracts written. The key may be anything."""

    settings: AbstractSettings
    revision: str  # of the model, which every worker must have
    device: str  # each worker settles `auto` for itself
    accelerator: str | None = None  # a resource hint

    def expand(self, input_or_inputs: Any) -> Any:
        t5 = beam.ParDo(_RunT5(self.settings, self.revision, self.device))
        if not self.accelerator:
            return input_or_inputs | "T5" >> t5
        # Fused steps share their hints, so only a shuffle keeps the earlier ones off the GPUs.
        return (
            input_or_inputs
            | "Trim" >> beam.Map(_trimmed, self.settings, self.revision)
            | "Shuffle" >> beam.Reshuffle()
            | "T5" >> t5.with_resource_hints(accelerator=self.accelerator)
        )


class _RunT5(beam.DoFn):
    def __init__(self, settings: AbstractSettings, revision: str, device: str) -> None:
        super().__init__()
        self._settings, self._revision, self._device = settings, revision, device
        self._shared = Shared()  # one engine for all threads of a process

    def setup(self) -> None:
        self._engine = self._shared.acquire(self._load)

    def process(self, element: tuple[Any, Batch]) -> Iterator[tuple[Any, Batch]]:  # pyright: ignore[reportIncompatibleMethodOverride]
        key, batch = element
        abstractor = _abstractor(self._settings, self._revision)
        write = partial(abstractor.write, generate=self._engine.generate)
        yield key, batch.with_abstracts(write, self._engine.device)

    def _load(self) -> "Writer":
        from ..models.abstractive.sharing import SharedEngine

        load = partial(_abstractor(self._settings, self._revision).checked_engine, self._device)
        if choose_device(self._device) == "cpu" or os.name != "posix":
            return load()
        # The path keeps two installed releases apart.
        return SharedEngine(f"{__file__} {self._settings} {self._revision}", load)


def _trimmed(
    keyed: tuple[Any, Batch], settings: AbstractSettings, revision: str
) -> tuple[Any, Batch]:
    key, batch = keyed
    briefs = list(map(_abstractor(settings, revision).trimmed, batch.briefs))
    return key, replace(batch, briefs=briefs)


@cache  # one tokenizer a process
def _abstractor(settings: AbstractSettings, revision: str) -> "Abstractor":
    from ..models.abstractive.abstractor import Abstractor  # a job without T5 never loads it

    abstractor = Abstractor(settings)
    if (found := abstractor.checkpoint.revision) != revision:
        raise MainEventError(f"a worker has revision {found} of the model, not {revision}")
    return abstractor

"""T5 under Beam's `RunInference`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import apache_beam as beam
from apache_beam.ml.inference.base import ModelHandler, RunInference
from apache_beam.pvalue import PValue

from ..models.abstractive.abstractor import Abstractor, Writer
from ..models.abstractive.settings import AbstractSettings
from ..models.errors import MainEventError
from ..models.runtime.devices import choose_device
from ..storage.output.batch import Batch

_abstractor = cache(Abstractor)  # one tokenizer a process


class T5Handler(ModelHandler[Any, tuple[Any, Batch], Writer]):
    """Holds only settings, so that it is cheap to ship. Each worker settles `auto` for itself."""

    def __init__(self, settings: AbstractSettings, revision: str, device: str) -> None:
        super().__init__()
        self._settings, self._revision, self._device = settings, revision, device

    def load_model(self) -> Writer:
        abstractor = _abstractor(self._settings)
        if (found := abstractor.checkpoint.revision) != self._revision:
            raise MainEventError(
                f"a worker has revision {found} of the model, not {self._revision}"
            )
        return abstractor.load_engine(choose_device(self._device))

    def share_model_across_processes(self) -> bool:
        """A GPU holds one engine, and all processes tokenise and check for it."""
        return choose_device(self._device) == "cuda"

    def run_inference(
        self, batch: Any, model: Writer, inference_args: Any = None
    ) -> Iterable[tuple[Any, Batch]]:
        write = partial(_abstractor(self._settings).write, generate=model.generate)
        key, extracted = batch
        return [(key, extracted.with_abstracts(write, choose_device(self._device)))]

    def get_num_bytes(self, batch: Any) -> int:
        return sum(
            len(brief.main_sentence) for brief in batch[1].briefs
        )  # the default would pickle it

    def get_metrics_namespace(self) -> str:
        return "mainevent"


@dataclass(eq=False)
class AbstractBatches(beam.PTransform):
    """From `(key, Batch)` to the same, with the abstracts written. The key may be anything."""

    settings: AbstractSettings
    revision: str  # of the model, which every worker must have
    device: str
    accelerator: str | None = None  # a resource hint

    def expand(self, input_or_inputs: PValue) -> PValue:
        t5 = RunInference(T5Handler(self.settings, self.revision, self.device).with_no_batching())
        if not self.accelerator:
            return input_or_inputs | "T5" >> t5
        # Fused steps share their hints, so only a shuffle keeps the earlier ones off the GPUs.
        return (
            input_or_inputs
            | "To the GPUs" >> beam.Reshuffle()
            | "T5" >> t5.with_resource_hints(accelerator=self.accelerator)
        )

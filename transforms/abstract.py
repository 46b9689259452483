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
from .chunk import Chunk

_abstractor = cache(Abstractor)  # one tokenizer a process


class T5Handler(ModelHandler[Any, Chunk, Writer]):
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
    ) -> Iterable[Chunk]:
        write = partial(_abstractor(self._settings).write, generate=model.generate)
        return [batch.with_abstracts(write, choose_device(self._device))]

    def get_num_bytes(self, batch: Any) -> int:
        return sum(
            len(brief.main_sentence) for brief in batch.briefs
        )  # the default would pickle it

    def get_metrics_namespace(self) -> str:
        return "mainevent"


@dataclass(eq=False)
class WriteAbstracts(beam.PTransform):
    settings: AbstractSettings
    revision: str  # the one that the manifest records
    device: str

    def expand(self, input_or_inputs: PValue) -> PValue:
        return input_or_inputs | RunInference(
            T5Handler(self.settings, self.revision, self.device).with_no_batching()
        )

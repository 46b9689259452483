"""Runs a trained GRU or Transformer, as the only use of torch in a job."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load_file

from ..runtime.devices import Device
from ..runtime.pretrained import WEIGHTS, Pretrained
from ..t5.rules import Prompt, Tokens
from .gru import Gru
from .pointer import Pointer, Shape
from .transformer import Transformer

NETWORKS: dict[str, type[Gru | Transformer]] = {"gru": Gru, "transformer": Transformer}


class BaselineEngine:
    """One prompt at a time, so that no result depends on its batch."""

    def __init__(self, model: Pretrained, steps: int, device: Device) -> None:
        shape = Shape(**model.config())
        self._network: Pointer = NETWORKS[shape.model_type](shape)
        self._network.load_state_dict(load_file(model.folder / WEIGHTS))
        self._network.to(device).eval()
        self._steps = steps
        self.device: Device = device
        torch.set_num_threads(1)  # the job runs one worker a core

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        sources = (
            torch.tensor(prompt.ids[None], dtype=torch.long, device=self.device)
            for prompt in prompts
        )
        return [
            np.array(self._network.generate(source, self._steps), np.int32) for source in sources
        ]

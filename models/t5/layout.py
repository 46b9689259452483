"""The sizes and conventions that the graphs and the decode loop agree on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..runtime.devices import Device, Precision, float_type

START, END, UNKNOWN = 0, 1, 2  # T5's tokens; START also pads
NOT_FINITE = -1  # what a step answers for a slot whose numbers overflowed
UNSURE = -2  # and for one that cannot tell how far to cut; it also ends that slot's output
MASKED = -3e4  # as good as minus infinity, and fits float16
BANS = 8  # how many columns a slot can ban in one step


class Cache(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


@dataclass(frozen=True)
class Layout:
    layers: int  # of the decoder
    heads: int
    head_width: int
    width: int
    window: int  # the most tokens in
    steps: int  # the most tokens out
    common: tuple[int, ...]  # tokens that every prompt may choose
    device: Device
    precision: Precision

    def slot_caches(self) -> dict[str, Cache]:
        """What one slot needs. Each step reads the prompt's keys and values whole, so int8 pays."""
        floats, is_int8 = np.dtype(float_type(self.precision)), self.precision == "int8"
        caches = {
            "choice_rows": Cache((self.window, self.width), floats),
            "choice_biases": Cache((self.window,), floats),
        }
        for name in (f"{part}{block}" for part in "kv" for block in range(self.layers)):
            caches[f"self_{name}"] = Cache((self.heads, self.steps, self.head_width), floats)
            caches[f"cross_{name}"] = Cache(
                (self.heads, self.window, self.head_width), np.dtype(np.int8) if is_int8 else floats
            )
            if is_int8:
                caches[f"scales_{name}"] = Cache((1, self.heads * self.head_width), floats)
        return caches


def output_scale(config: dict[str, Any]) -> float:
    """What a T5 multiplies its scores by. The first ones, with one table for in and out, shrink them."""
    is_scaled = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    return config["d_model"] ** -0.5 if is_scaled else 1.0

"""Greedy decoding of many prompts: one loop for the CPU and the GPU."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import MainEventError
from .batching import Batch, Batching
from .layout import END, MASKED, NOT_FINITE, START, UNSURE, Layout
from .rules import Prompt, Rules, Slots, Tokens

Arrays = Mapping[str, NDArray[Any]]


class Decoder:
    """Works in a fixed set of slots, and gives each a new prompt as soon as it is free."""

    def __init__(
        self, layout: Layout, batching: Batching, rules: Rules,
        encode: Callable[..., None], step: Callable[..., Tokens],
    ) -> None:  # fmt: skip
        self._layout, self._batching, self._rules = layout, batching, rules
        self._run_encoder, self._run_step = encode, step
        slots = batching.slots
        # The token behind each column of the output layer: first a slot's own, then the common.
        self._choices = np.zeros((slots, layout.window), np.int32)
        self._common = np.array([START, *layout.common], np.int32)
        self._written = np.zeros((slots, layout.steps + 1), np.int32)  # START, then the output
        self._position = np.zeros(slots, np.int32)
        self._last_source = np.zeros(slots, np.int32)

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        outputs = np.zeros((len(prompts), self._layout.steps), np.int32)
        sizes = np.zeros(len(prompts), np.int32)
        waiting = self._batching.queue([len(prompt.ids) for prompt in prompts])
        owner = np.full(self._batching.slots, -1)  # which prompt each slot works on
        while waiting or owner.max() >= 0:
            free = np.flatnonzero(owner < 0)
            self._position[free] = self._last_source[free] = 0  # an idle slot attends to little
            while batch := waiting.take(len(free)):
                slots, free = np.split(free, [len(batch.members)])
                owner[slots] = batch.members
                self._admit(slots, [prompts[member] for member in batch.members], batch)
            busy = np.flatnonzero(owner >= 0)
            tokens = self._step(busy)
            is_last = (tokens == END) | (tokens == UNSURE)
            done = busy[is_last | (self._position[busy] == self._layout.steps)]
            outputs[owner[done]], sizes[owner[done]] = self._written[done, 1:], self._position[done]
            owner[done] = -1
        return [output[:size] for output, size in zip(outputs, sizes.tolist(), strict=True)]

    def _admit(self, slots: Slots, prompts: list[Prompt], batch: Batch) -> None:
        rows, length = batch.rows, batch.length
        counts = np.pad([len(prompt.choices) for prompt in prompts], (0, rows - len(prompts)))
        inputs = {
            "ids": _pad([prompt.ids for prompt in prompts], (rows, length), START),
            "choices": _pad([prompt.choices for prompt in prompts], (rows, length), START),
            "biases": np.where(np.arange(self._layout.window) < counts[:, None], 0, MASKED),
            "slots": np.pad(slots, (0, rows - len(slots)), constant_values=self._batching.slots),
        }
        self._run_encoder(inputs, prompts=rows, length=length)
        self._choices[slots, :length] = inputs["choices"][: len(slots)]
        self._last_source[slots] = [len(prompt.ids) - 1 for prompt in prompts]
        self._rules.admit(slots, prompts, self._choices[slots])

    def _step(self, busy: Slots) -> Tokens:
        """Moves each busy slot on by one token, and returns those tokens."""
        last = self._written[np.arange(len(self._position)), self._position]
        inputs = {"token": last, "position": self._position, "last_source": self._last_source}
        rows = self._batching.decoder_rows(int(busy[-1]) + 1)
        columns = self._run_step(inputs | self._rules.inputs(), rows=rows)[busy]
        if (columns == NOT_FINITE).any():
            raise MainEventError("T5 computed a value that is not finite")

        window = self._layout.window
        own = self._choices[busy, np.minimum(columns, window - 1)]
        tokens = np.where(columns < window, own, self._common[np.maximum(columns - window + 1, 0)])
        tokens[columns == UNSURE] = UNSURE
        self._rules.advance(busy, columns, self._position[busy])
        self._position[busy] += 1
        self._written[busy, self._position[busy]] = tokens
        return tokens


def _pad(sequences: list[NDArray[Any]], shape: tuple[int, int], filler: float) -> NDArray[Any]:
    padded = np.full(shape, filler, sequences[0].dtype)
    filled = np.arange(shape[1]) < np.array(list(map(len, sequences)))[:, None]
    padded[: len(sequences)][filled] = np.concatenate(sequences)
    return padded

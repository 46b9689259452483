"""Greedy decoding of many prompts: one loop for the CPU and the GPU."""

import math
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..errors import MainEventError
from ..runtime.devices import Device, Precision, float_type
from ..runtime.session import BoundSession, Buffer
from .batching import batching_for
from .layout import BANS, END, NOT_FINITE, START, Layout
from .rules import Prompt, Rules, Slots, Tokens


class Engine:
    """Decodes in a fixed set of slots, and gives each slot a new prompt as soon as it is free."""

    def __init__(
        self, graphs: Path, layout: Layout, device: Device, precision: Precision,
        rules: Callable[[Layout, int], Rules],
    ) -> None:  # fmt: skip
        self.device: Device = device
        self._layout, self._lock = layout, threading.Lock()
        self._encoder = BoundSession(graphs / "encoder.onnx", device)
        self._decoder = BoundSession(graphs / "step.onnx", device)

        dtype, shapes = np.dtype(float_type(precision)), layout.slot_shapes()
        self._batching = batching_for(device, sum(map(math.prod, shapes.values())) * dtype.itemsize)
        slots, tokens = self._batching.slots, max(self._batching.encoder_tokens, layout.window)
        # One slot more takes what the encoder writes for padding.
        self._buffers = {
            name: Buffer((slots + 1, *shape), dtype, device) for name, shape in shapes.items()
        } | {
            "ids": Buffer((tokens,), np.int32, device),
            "choices": Buffer((tokens,), np.int32, device),
            "slots": Buffer((slots,), np.int64, device),
            "places": Buffer((layout.window,), np.int64, device),
            "token": Buffer((slots,), np.int32, device),
            "position": Buffer((slots,), np.int32, device),
            "last_source": Buffer((slots,), np.int32, device),
            "allowed": Buffer((slots, layout.window), np.bool_, device),
            "banned": Buffer((slots, BANS), np.int32, device),
        }
        self._buffers["places"].write(np.arange(layout.window))

        self._rules = rules(layout, slots)
        self._common = np.array([START, *layout.common], np.int32)
        self._choices = np.zeros((slots, layout.window), np.int32)
        self._written = np.zeros((slots, layout.steps + 1), np.int32)  # START, then the output
        self._position = np.zeros(slots, np.int32)
        self._last_source = np.zeros(slots, np.int32)

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        """Each prompt's output. It ends in END, unless it ran out of steps."""
        with self._lock:
            return self._generate(prompts)

    def _generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        outputs = np.zeros((len(prompts), self._layout.steps), np.int32)
        sizes = np.zeros(len(prompts), np.int32)
        waiting = self._batching.queue([len(prompt.ids) for prompt in prompts])
        owner = np.full(self._batching.slots, -1)  # which prompt each slot works on
        while waiting or owner.max() >= 0:
            free = np.flatnonzero(owner < 0)
            while batch := waiting.take(len(free)):
                slots, free = np.split(free, [len(batch.members)])
                owner[slots] = batch.members
                self._encode(
                    slots, [prompts[member] for member in batch.members], batch.rows, batch.length
                )
            busy = np.flatnonzero(owner >= 0)
            tokens = self._step(busy)
            done = busy[(tokens == END) | (self._position[busy] == self._layout.steps)]
            outputs[owner[done]], sizes[owner[done]] = self._written[done, 1:], self._position[done]
            owner[done] = -1
            self._position[done] = self._last_source[done] = 0  # an idle slot attends to little
        return [output[:size] for output, size in zip(outputs, sizes.tolist(), strict=True)]

    def _encode(self, slots: Slots, prompts: list[Prompt], rows: int, length: int) -> None:
        ids = _pad([prompt.ids for prompt in prompts], rows, length)
        choices = _pad([prompt.choices for prompt in prompts], rows, length)
        targets = np.full(rows, self._batching.slots)
        targets[: len(slots)] = slots
        for name, array in (("ids", ids), ("choices", choices), ("slots", targets)):
            self._buffers[name].write(array)
        vectors = (self._batching.slots + 1) * self._layout.window
        self._encoder.run(
            self._buffers,
            prompts=rows,
            length=length,
            choice_vectors=vectors,
            cross_vectors=vectors * self._layout.heads,
        )
        self._choices[slots, :length] = choices[: len(slots)]
        self._position[slots] = 0
        self._last_source[slots] = [len(prompt.ids) - 1 for prompt in prompts]
        self._rules.admit(slots, prompts, choices[: len(slots)])

    def _step(self, busy: Slots) -> Tokens:
        """Moves each busy slot on by one token, and returns those tokens."""
        last = self._written[np.arange(len(self._position)), self._position]
        state = {"token": last, "position": self._position, "last_source": self._last_source}
        for name, array in (state | self._rules.inputs()).items():
            self._buffers[name].write(array)
        self._decoder.run(self._buffers, rows=self._batching.decoder_rows(int(busy[-1]) + 1))

        columns, window = self._buffers["token"].read()[busy], self._layout.window
        if (columns == NOT_FINITE).any():
            self._position[:] = 0
            raise MainEventError("T5 computed a value that is not finite")
        own = self._choices[busy, np.minimum(columns, window - 1)]
        tokens = np.where(columns < window, own, self._common[np.maximum(columns - window + 1, 0)])
        self._rules.advance(busy, columns, self._position[busy])
        self._position[busy] += 1
        self._written[busy, self._position[busy]] = tokens
        return tokens


def _pad(sequences: list[Tokens], rows: int, length: int) -> Tokens:
    padded = np.full((rows, length), START, np.int32)
    filled = np.arange(length) < np.array([len(sequence) for sequence in sequences])[:, None]
    padded[: len(sequences)][filled] = np.concatenate(sequences)
    return padded

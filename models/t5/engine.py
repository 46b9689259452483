"""T5 on a device: one copy of the weights, and the buffers that its decoders work in."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..errors import MainEventError
from ..runtime.devices import Device, float_type
from ..runtime.session import RESULT, BoundSession, Buffer, open_session
from .batching import batching_for
from .decoder import Arrays, Decoder
from .layout import BANS, Layout
from .rules import Prompt, Rules, Tokens


class Engine:
    """Any thread may call it. With two decoders, a GPU works for one while Python serves the other."""

    def __init__(self, graphs: Path, layout: Layout, rules: Callable[[Layout, int], Rules]) -> None:
        self._layout = layout
        self.device: Device = layout.device
        self._sessions = [
            open_session(graphs / name, layout.device) for name in ("encoder.onnx", "step.onnx")
        ]
        caches = layout.slot_caches().values()
        self._batching = batching_for(
            layout.device, sum(math.prod(shape) * dtype.itemsize for shape, dtype in caches)
        )
        # A CUDA graph belongs to the thread that recorded it, and no copy may run while it does.
        self._device_thread = ThreadPoolExecutor(1)
        self._idle: SimpleQueue[tuple[Decoder, list[Buffer]]] = SimpleQueue()
        for _ in range(self._batching.decoders):
            self._idle.put(self._decoder(rules(layout, self._batching.slots)))

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        """Each prompt's output. It ends in END or UNSURE, unless it ran out of steps."""
        share = max(self._batching.slots, math.ceil(len(prompts) / self._batching.decoders))
        if len(prompts) <= share:
            return self._generate(prompts)
        shares = [prompts[start : start + share] for start in range(0, len(prompts), share)]
        with ThreadPoolExecutor(len(shares)) as pool:
            return list(chain.from_iterable(pool.map(self._generate, shares)))

    def _generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        decoder, caches = self._idle.get()
        try:
            return decoder.generate(prompts)
        except MainEventError:
            # A mask does not hide NaN, so what an overflow left would spoil every later prompt.
            for cache in caches:
                self._device_thread.submit(cache.clear).result()
            raise
        finally:
            self._idle.put((decoder, caches))

    def _decoder(self, rules: Rules) -> tuple[Decoder, list[Buffer]]:
        buffers = self._buffers(self._layout.device)
        encode, step = (
            partial(self._run, BoundSession(session, buffers)) for session in self._sessions
        )
        caches = [buffers[name] for name in self._layout.slot_caches()]
        return Decoder(self._layout, self._batching, rules, encode, step), caches

    def _run(self, session: BoundSession, inputs: Arrays, **sizes: int) -> Any:
        if self._layout.device == "cpu":
            return session.run(inputs, **sizes)
        return self._device_thread.submit(session.run, inputs, **sizes).result()

    def _buffers(self, device: Device) -> dict[str, Buffer]:
        slots, window, floats = (
            self._batching.slots,
            self._layout.window,
            float_type(self._layout.precision),
        )
        tokens = max(self._batching.encoder_tokens, window)
        # One slot more takes what the encoder writes for padding.
        sizes: dict[str, tuple[int, DTypeLike]] = {
            name: ((slots + 1) * math.prod(shape), dtype)
            for name, (shape, dtype) in self._layout.slot_caches().items()
        }
        sizes |= dict.fromkeys(("ids", "choices"), (tokens, np.int32))
        sizes |= dict.fromkeys(("token", "position", "last_source", RESULT), (slots, np.int32))
        sizes |= {
            "slots": (slots, np.int64),
            "places": (window, np.int64),
            "biases": (self._batching.most_prompts * window, floats),
            "costs": (slots * window, floats),
            "banned": (slots * BANS, np.int32),
        }
        buffers = {name: Buffer(size, dtype, device) for name, (size, dtype) in sizes.items()}
        buffers["places"].write(np.arange(window))
        return buffers

"""T5 (Raffel et al., 2020) as two ONNX graphs that share their caches in place.

The decoder works on a fixed set of slots, each with its own article, length and position. The
encoder fills free slots. The output layer is cut down to what a slot may choose: its own
`choices`, and after them the `common` tokens that all slots share.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.graph import BYTE_STEP, CONTRIB, Graph, Value
from ..runtime.pretrained import Weights
from ..runtime.session import RESULT, UPDATED
from .layout import BANS, MASKED, NOT_FINITE, START, UNSURE, Layout, output_scale

# The residual stream reaches 270,000, past float16. Only RMS norms read it, and they ignore its
# scale, so dividing all that writes to it leaves the model as it was.
RESIDUAL_SCALE = 32
_DOUBT = 0.5  # in log odds: the least lead of a cut over every other cut
_SAME = 1e-3  # closer scores are those of one token in two places
_INT8_CACHE = {"k_quant_type": "PER_TENSOR", "v_quant_type": "PER_TENSOR", "kv_cache_bit_width": 8}


def write_graphs(folder: Path, weights: Weights, config: dict[str, Any], layout: Layout) -> None:
    Encoder(weights, config, layout).build().save(folder / "encoder.onnx")
    DecoderStep(weights, config, layout).build().save(folder / "step.onnx")


class Stack:
    """What the encoder and the decoder have in common. It holds the residual stream."""

    def __init__(self, weights: Weights, config: dict[str, Any], layout: Layout) -> None:
        self.g, self.weights, self.config, self.layout = (
            Graph(layout.precision),
            weights,
            config,
            layout,
        )
        self.on_gpu, self.caches = layout.device == "cuda", layout.slot_caches()
        self.output_layer = weights.get("lm_head.weight", weights["shared.weight"])
        self.output_layer = self.output_layer * output_scale(config)
        self.attention: dict[str, Any] = {
            "domain": CONTRIB,
            "num_heads": layout.heads,
            "scale": 1.0,
        }
        self._stream, self._update = "", ""

    def embed(self, ids: Value) -> None:
        self._stream = self.g.lookup(self.weights["shared.weight"] / RESIDUAL_SCALE, ids)

    def write(self, x: Value, name: str) -> None:
        """Adds a layer's output to the stream, in time for the next `read`."""
        self._update = self.g.linear(x, self.weights[f"{name}.weight"] / RESIDUAL_SCALE)

    def read(self, norm: str) -> Value:
        g, scale = self.g, self.g.constant(self.weights[f"{norm}.weight"])
        epsilon = self.config["layer_norm_epsilon"] / RESIDUAL_SCALE**2
        if self._update and self.on_gpu:  # twice as fast there, and half as fast on a CPU
            normed, _, _, self._stream = g.ops(
                "SkipSimplifiedLayerNormalization", self._stream, self._update, scale,
                outputs=4, unused=(1, 2), epsilon=epsilon, domain=CONTRIB,
            )  # fmt: skip
            return normed
        if self._update:
            self._stream = g.op("Add", self._stream, self._update)
        return g.op("RMSNormalization", self._stream, scale, epsilon=epsilon)

    def linear(self, x: Value, name: str) -> Value:
        return self.g.linear(x, self.weights[f"{name}.weight"])

    def feed_forward(self, layer: str) -> None:
        x, dense = self.read(f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        if f"{dense}.wi.weight" in self.weights:
            x = self.g.op("Relu", self.linear(x, f"{dense}.wi"))
        else:
            gate = self.g.op("FastGelu", self.linear(x, f"{dense}.wi_0"), domain=CONTRIB)
            x = self.g.op("Mul", gate, self.linear(x, f"{dense}.wi_1"))
        self.write(x, f"{dense}.wo")

    def position_bias(self, stack: str, length: int) -> NDArray[np.floating]:
        """(heads, query, key). Near distances get a bucket each; far ones share, by logarithm."""
        buckets = self.config["relative_attention_num_buckets"]
        farthest = self.config.get("relative_attention_max_distance", 128)
        ahead = np.arange(length)[None] - np.arange(length)[:, None]
        if stack == "encoder":
            buckets //= 2
            side, distance = (ahead > 0) * buckets, np.abs(ahead)
        else:
            side, distance = 0, np.maximum(-ahead, 0)
        near = buckets // 2
        far = np.log(np.maximum(distance, 1) / near) / math.log(farthest / near) * (buckets - near)
        bucket = np.where(
            distance < near, distance, np.minimum(near + (far + 1e-6).astype(int), buckets - 1)
        )
        table = self.weights[
            f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        ]
        bias = table[bucket + side].transpose(2, 0, 1)
        return bias if stack == "encoder" else np.where(ahead > 0, MASKED, bias)


class Encoder(Stack):
    """Encodes prompts of one padded length, and writes what the decoder needs to their slots."""

    def build(self) -> Graph:
        g, layout = self.g, self.layout
        ids = g.input("ids", ["prompts", "length"], np.int32)
        choices = g.input("choices", ["prompts", "length"], np.int32)
        biases = g.input("biases", ["prompts", layout.window])
        slots = g.input("slots", ["prompts", 1, 1], np.int64)
        places = g.input("places", ["length", 1], np.int64)  # 0, 1, 2...

        bias = self._attention_bias(ids, places)
        self.embed(ids)  # (prompts, length, width)
        for block in range(self.config["num_layers"]):
            layer = f"encoder.block.{block}.layer"
            x = self.read(f"{layer}.0.layer_norm")
            q, k, v = (self.linear(x, f"{layer}.0.SelfAttention.{part}") for part in "qkv")
            x = g.op("MultiHeadAttention", q, k, v, "", "", bias, **self.attention)
            self.write(x, f"{layer}.0.SelfAttention.o")
            self.feed_forward(f"{layer}.1")
        x = self.read("encoder.final_layer_norm")

        targets = self._targets(slots, places, layout.heads, layout.head_width)
        whole_slots = g.reshape(slots, -1, 1)
        for block in range(layout.layers):
            for part in "kv":
                vectors = self.linear(x, f"decoder.block.{block}.layer.1.EncDecAttention.{part}")
                if scales := self.caches.get(name := f"scales_{part}{block}"):
                    vectors, peaks = g.quantize(vectors, axis=1, zero=np.int8(0))  # by channel
                    self._scatter(name, whole_slots, peaks, scales.shape[1])
                self._scatter(f"cross_{part}{block}", targets, vectors, self._piece)
        targets = self._targets(slots, places, 1, layout.width)
        self._scatter("choice_rows", targets, g.lookup(self.output_layer, choices), self._piece)
        self._scatter("choice_biases", whole_slots, biases, layout.window)
        return g

    def _attention_bias(self, ids: Value, places: Value) -> Value:
        g = self.g
        bias = g.constant(self.position_bias("encoder", self.layout.window)[None])
        if not self.on_gpu:  # a CPU pads nothing, and slices faster than it gathers
            length = g.op("Shape", ids, start=1)
            return g.op(
                "Slice", bias, g.ints(0, 0), g.op("Concat", length, length, axis=0), g.ints(2, 3)
            )
        places = g.reshape(places, -1)
        bias = g.op("Gather", g.op("Gather", bias, places, axis=2), places, axis=3)
        is_padding = g.op("Equal", ids, g.constant(START, np.int32))
        mask = g.op("Where", is_padding, g.constant(MASKED), g.constant(0))
        return g.op("Add", bias, g.op("Unsqueeze", mask, g.ints(1, 2)))

    @property
    def _piece(self) -> int:
        """How many numbers a scatter moves at once. A GPU gives each piece a single thread."""
        return 2 if self.on_gpu else self.layout.head_width

    def _targets(self, slots: Value, places: Value, heads: int, width: int) -> Value:
        """Where each piece of (prompts, length, heads, width) lies in (slots, heads, window, width)."""
        g, pieces = self.g, width // self._piece
        a_head = self.layout.window * pieces
        starts = g.op(
            "Add", g.op("Mul", slots, g.ints(heads * a_head)), g.op("Mul", places, g.ints(pieces))
        )
        offsets = (np.arange(heads)[:, None] * a_head + np.arange(pieces)).ravel()
        return g.reshape(g.op("Add", starts, g.constant(offsets, np.int64)), -1, 1)

    def _scatter(self, name: str, targets: Value, values: Value, piece: int) -> None:
        dtype = self.caches[name].dtype
        cache = self.g.input(name, [f"{name}_pieces", piece], dtype)
        self.g.output(
            UPDATED + name,
            self.g.op("ScatterND", cache, targets, self.g.reshape(values, -1, piece)),
            dtype=dtype,
        )


class DecoderStep(Stack):
    """Reads each slot's last token, and answers with the column that the slot chooses next."""

    def build(self) -> Graph:
        g, layout = self.g, self.layout
        token = g.input("token", ["rows", 1], np.int32)
        position = g.input("position", ["rows"], np.int32)
        last_source = g.input("last_source", ["rows"], np.int32)  # the prompt's length, less one

        biases = self.position_bias("decoder", layout.steps).transpose(1, 0, 2)
        bias = g.op("Gather", g.constant(biases), position)  # (rows, heads, steps)
        attend_to_self = self._attend_by_row if self.on_gpu else self._attend_by_head
        self.embed(token)  # (rows, 1, width)
        for block in range(layout.layers):
            layer = f"decoder.block.{block}.layer"
            x, own = self.read(f"{layer}.0.layer_norm"), f"{layer}.0.SelfAttention"
            qkv = [self.linear(x, f"{own}.{part}") for part in "qkv"]
            self.write(attend_to_self(block, qkv, position, bias), f"{own}.o")
            q = self.linear(self.read(f"{layer}.1.layer_norm"), f"{layer}.1.EncDecAttention.q")
            self.write(
                self._attend_to_prompt(block, q, last_source), f"{layer}.1.EncDecAttention.o"
            )
            self.feed_forward(f"{layer}.2")
        x = self.read("decoder.final_layer_norm")

        column = self._choose_freely(x) if layout.common else self._choose_in_order(x)
        is_broken = g.op("IsNaN", g.op("ReduceSum", g.op("Sub", x, x), g.ints(-1), keepdims=0))
        g.output(
            RESULT,
            g.op("Where", is_broken, g.constant(NOT_FINITE, np.int32), column),
            ["rows", 1],
            np.int32,
        )
        return g

    def _own_scores(self, x: Value) -> Value:
        """(rows, 1, window)."""
        g, layout = self.g, self.layout
        rows = g.input("choice_rows", ["rows", layout.window, layout.width])
        own = g.op("FusedMatMul", x, rows, transB=1, domain=CONTRIB)
        return g.op("Add", own, g.input("choice_biases", ["rows", 1, layout.window]))

    def _choose_in_order(self, x: Value) -> Value:
        g = self.g
        costs = g.input("costs", ["rows", 1, self.layout.window])
        scores = g.op("Sub", self._own_scores(x), costs)
        best = g.op("ReduceMax", scores, g.ints(-1))
        behind, is_cut = g.op("Sub", best, scores), g.op("Greater", costs, g.constant(0))

        def least(where: Value) -> Value:
            chosen = g.op("Where", where, behind, g.constant(-MASKED))
            return g.op("ReduceMin", chosen, g.ints(-1), keepdims=0)

        is_rival = g.op("And", is_cut, g.op("Greater", behind, g.constant(_SAME)))
        is_unsure = g.op(
            "And",
            g.op("Greater", least(g.op("Not", is_cut)), g.constant(0)),  # a cut is best
            g.op("Less", least(is_rival), g.constant(_DOUBT)),
        )
        return g.op("Where", is_unsure, g.constant(UNSURE, np.int32), self._best(scores))

    def _choose_freely(self, x: Value) -> Value:
        g = self.g
        # Never in int8: rounding here does fifteen times the harm of all other layers together.
        common = g.op("MatMul", x, g.constant(self.output_layer[list(self.layout.common)].T))
        scores = g.op("Concat", self._own_scores(x), common, axis=-1)
        banned = g.input("banned", ["rows", 1, BANS], np.int32)
        masks = g.op("Add", g.op("Mul", g.cast(banned), g.constant(0)), g.constant(MASKED))
        return self._best(g.op("ScatterElements", scores, banned, masks, axis=-1))

    def _best(self, scores: Value) -> Value:
        return self.g.cast(self.g.op("ArgMax", scores, axis=-1, keepdims=0), np.int32)

    def _attend(
        self, kind: str, block: int, qkv: list[Value], last: Value, bias: Value = ""
    ) -> Value:
        """Appends any new key and value, and attends to each row's cache up to its own `last`."""
        g, (shape, dtype) = self.g, self.caches[f"{kind}_k{block}"]
        caches = [g.input(f"{kind}_{part}{block}", ["rows", *shape], dtype) for part in "kv"]
        inputs = (*qkv, *caches, last, g.constant(shape[1], np.int32), "", "", "", bias)
        options: dict[str, Any] = self.attention | {"kv_num_heads": shape[0]}
        if dtype == np.int8:
            inputs, options = (*inputs, "", *[g.constant([BYTE_STEP])] * 2), options | _INT8_CACHE
        result, *updated = g.ops("GroupQueryAttention", *inputs, outputs=3, **options)
        for cache, value in zip(caches, updated, strict=True):
            g.output(UPDATED + cache, value, dtype=dtype)
        return result

    def _attend_to_prompt(self, block: int, q: Value, last: Value) -> Value:
        """The scales of an int8 cache go onto the query and the result, which are far smaller."""
        g = self.g

        def scaled(x: Value, name: str) -> Value:
            scales = self.caches.get(name)
            return g.op("Mul", x, g.input(name, ["rows", *scales.shape])) if scales else x

        nothing = g.op("Slice", q, g.ints(0), g.ints(0), g.ints(1))
        mixed = self._attend(
            "cross", block, [scaled(q, f"scales_k{block}"), nothing, nothing], last
        )
        return scaled(mixed, f"scales_v{block}")

    def _attend_by_head(self, block: int, qkv: list[Value], position: Value, bias: Value) -> Value:
        return self._attend("self", block, qkv, position, self.g.reshape(bias, 0, 0, 1, -1))

    def _attend_by_row(self, block: int, qkv: list[Value], position: Value, bias: Value) -> Value:
        """Self-attention as one product a row, since one a head is too small for a GPU.

        Each head's query is zero outside its own stretch of the keys.
        """
        g, heads, width = self.g, self.layout.heads, self.layout.head_width
        (q, k, v), caches = qkv, []
        for name, new in ((f"self_k{block}", k), (f"self_v{block}", v)):
            cache = g.input(name, ["rows", self.layout.steps, heads * width])
            g.output(
                UPDATED + name,
                g.op("TensorScatter", cache, new, g.cast(position, np.int64), axis=1),
            )
            caches.append(UPDATED + name)
        queries = g.op(
            "Mul", q, g.constant(np.repeat(np.eye(heads), width, axis=1))
        )  # (rows, heads, all widths)
        scores = g.op("FusedMatMul", queries, caches[0], transB=1, domain=CONTRIB)
        mixed = g.op("MatMul", g.op("Softmax", g.op("Add", scores, bias)), caches[1])
        diagonal = g.op(
            "Gather",
            g.reshape(mixed, 0, heads * heads, width),
            g.ints(*range(0, heads * heads, heads + 1)),
            axis=1,
        )
        return g.reshape(diagonal, 0, 1, -1)

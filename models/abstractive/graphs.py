"""T5 (Raffel et al., 2020) as two ONNX graphs that share their caches in place.

The decoder works on a fixed set of slots, each with its own article, length and position. The
encoder fills free slots. The output layer is cut down to what a slot may choose: its own
`choices`, and after them the `common` tokens that all slots share.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.devices import Precision
from ..runtime.graph import CONTRIB, Graph, Value
from ..runtime.pretrained import Weights
from ..runtime.session import UPDATED
from .layout import BANS, NOT_FINITE, Layout

MASKED = -3e4  # as good as minus infinity, and fits float16
# The residual stream reaches 270,000, past float16. Only RMS norms read it, and they ignore its
# scale, so dividing all that writes to it leaves the model as it was.
RESIDUAL_SCALE = 32


def write_graphs(
    folder: Path, weights: Weights, config: dict[str, Any], layout: Layout, precision: Precision
) -> None:
    T5Graph(Graph(precision), weights, config, layout).encoder().save(folder / "encoder.onnx")
    T5Graph(Graph(precision), weights, config, layout).decoder_step().save(folder / "step.onnx")


@dataclass(frozen=True)
class T5Graph:
    g: Graph
    weights: Weights
    config: dict[str, Any]
    layout: Layout

    def encoder(self) -> Graph:
        """Encodes prompts of one padded length, and writes what the decoder needs to their slots."""
        g, heads, window = self.g, self.layout.heads, self.layout.window
        ids = g.input("ids", ["prompts", "length"], np.int32)
        choices = g.input("choices", ["prompts", "length"], np.int32)
        slots = g.input("slots", ["prompts", 1, 1], np.int64)
        places = g.input("places", ["length"], np.int64)  # 0, 1, 2...

        bias = g.constant(self._position_bias("encoder", window)[None])
        bias = g.op("Gather", g.op("Gather", bias, places, axis=2), places, axis=3)
        if self.layout.padded:
            is_padding = g.op("Equal", ids, g.constant(0, np.int32))
            mask = g.op("Where", is_padding, g.constant(MASKED), g.constant(0))
            bias = g.op("Add", bias, g.op("Unsqueeze", mask, g.ints(1, 2)))

        x = self._embed(ids)  # (prompts, length, width)
        for block in range(self.config["num_layers"]):
            layer = f"encoder.block.{block}.layer"
            h = self._norm(x, f"{layer}.0.layer_norm")
            q, k, v = (self._linear(h, f"{layer}.0.SelfAttention.{part}") for part in "qkv")
            h = g.op("MultiHeadAttention", q, k, v, "", "", bias, **self._attention)
            x = self._add(x, h, f"{layer}.0.SelfAttention.o")
            x = self._feed_forward(x, f"{layer}.1")
        x = self._norm(x, "encoder.final_layer_norm")

        # Caches are seen here as flat lists of vectors, so that one scatter also transposes.
        column = g.reshape(places, -1, 1)
        first = g.op(
            "Add",
            g.op("Mul", slots, g.ints(heads * window)),
            g.ints(*range(0, heads * window, window)),
        )
        targets = g.op(
            "Unsqueeze", g.op("Add", first, column), g.ints(-1)
        )  # (prompts, length, heads, 1)
        for block in range(self.layout.layers):
            for part in "kv":
                h = self._linear(x, f"decoder.block.{block}.layer.1.EncDecAttention.{part}")
                h = g.reshape(h, 0, 0, heads, -1)
                self._scatter(
                    f"cross_{part}{block}", "cross_vectors", self.layout.head_width, targets, h
                )
        targets = g.op("Add", g.op("Mul", slots, g.ints(window)), column)  # (prompts, length, 1)
        rows = g.lookup(self._output_layer, choices)
        self._scatter("choice_rows", "choice_vectors", self.layout.width, targets, rows)
        return g

    def decoder_step(self) -> Graph:
        """Reads each slot's last token, and writes over it the column that the slot chooses."""
        g, layout = self.g, self.layout
        token = g.input("token", ["rows", 1], np.int32)
        position = g.input("position", ["rows"], np.int32)
        last_source = g.input("last_source", ["rows"], np.int32)  # the prompt's length, less one

        biases = self._position_bias("decoder", layout.steps).transpose(1, 0, 2)[:, :, None]
        bias = g.op("Gather", g.constant(biases), position)  # (rows, heads, 1, steps)
        x = self._embed(token)  # (rows, 1, width)
        for block in range(layout.layers):
            layer = f"decoder.block.{block}.layer"
            h = self._norm(x, f"{layer}.0.layer_norm")
            h = self._attend_to_self(h, block, position, bias)
            x = self._add(x, h, f"{layer}.0.SelfAttention.o")
            h = self._linear(self._norm(x, f"{layer}.1.layer_norm"), f"{layer}.1.EncDecAttention.q")
            h = self._attend_to_source(h, block, last_source)
            x = self._add(x, h, f"{layer}.1.EncDecAttention.o")
            x = self._feed_forward(x, f"{layer}.2")
        x = self._norm(x, "decoder.final_layer_norm")

        column = g.cast(g.op("ArgMax", self._scores(x), axis=-1, keepdims=0), np.int32)
        is_broken = g.op("IsNaN", g.op("ReduceSum", g.op("Sub", x, x), g.ints(-1), keepdims=0))
        g.output(
            UPDATED + "token",
            g.op("Where", is_broken, g.constant(NOT_FINITE, np.int32), column),
            np.int32,
        )
        return g

    def _scores(self, x: Value) -> Value:
        """(rows, 1, window + common). A tied output layer's scale changes no order."""
        g, layout = self.g, self.layout
        rows = g.input("choice_rows", ["rows", layout.window, layout.width])
        own = g.op("FusedMatMul", x, rows, transB=1, domain=CONTRIB)
        allowed = g.input("allowed", ["rows", 1, layout.window], np.bool_)
        own = g.op("Where", allowed, own, g.constant(MASKED))
        if not layout.common:
            return own
        # Never in int8: rounding here does fifteen times the harm of all other layers together.
        common = g.op("MatMul", x, g.constant(self._output_layer[list(layout.common)].T))
        scores = g.op("Concat", own, common, axis=-1)
        banned = g.input("banned", ["rows", 1, BANS], np.int32)
        masks = g.op("Add", g.op("Mul", g.cast(banned), g.constant(0)), g.constant(MASKED))
        return g.op("ScatterElements", scores, banned, masks, axis=-1)

    def _attend_to_self(self, x: Value, block: int, position: Value, bias: Value) -> Value:
        name = f"decoder.block.{block}.layer.0.SelfAttention"
        qkv = self.g.linear(x, np.vstack([self.weights[f"{name}.{part}.weight"] for part in "qkv"]))
        return self._attend_to_cache(
            "self", block, self.layout.steps, (qkv, "", ""), position, bias
        )

    def _attend_to_source(self, q: Value, block: int, last_source: Value) -> Value:
        nothing = self.g.op("Slice", q, self.g.ints(0), self.g.ints(0), self.g.ints(1))
        return self._attend_to_cache(
            "cross", block, self.layout.window, (q, nothing, nothing), last_source
        )

    def _attend_to_cache(
        self,
        kind: str,
        block: int,
        size: int,
        qkv: tuple[Value, Value, Value],
        last: Value,
        bias: Value = "",
    ) -> Value:
        """Appends any new key and value, and attends to each row's cache up to its own `last`."""
        g, layout = self.g, self.layout
        shape = ["rows", layout.heads, size, layout.head_width]
        caches = [g.input(f"{kind}_{part}{block}", shape) for part in "kv"]
        inputs = (*qkv, *caches, last, g.constant(size, np.int32), "", "", "", bias)
        result, *updated = g.ops(
            "GroupQueryAttention", *inputs, outputs=3, kv_num_heads=layout.heads, **self._attention
        )
        for cache, value in zip(caches, updated, strict=True):
            g.output(UPDATED + cache, value)
        return result

    def _scatter(self, name: str, count: str, width: int, targets: Value, vectors: Value) -> None:
        cache = self.g.input(name, [count, width])
        self.g.output(UPDATED + name, self.g.op("ScatterND", cache, targets, vectors))

    def _feed_forward(self, x: Value, layer: str) -> Value:
        h, dense = self._norm(x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        if f"{dense}.wi.weight" in self.weights:
            h = self.g.op("Relu", self._linear(h, f"{dense}.wi"))
        else:
            gate = self.g.op("FastGelu", self._linear(h, f"{dense}.wi_0"), domain=CONTRIB)
            h = self.g.op("Mul", gate, self._linear(h, f"{dense}.wi_1"))
        return self._add(x, h, f"{dense}.wo")

    def _embed(self, ids: Value) -> Value:
        return self.g.lookup(self.weights["shared.weight"] / RESIDUAL_SCALE, ids)

    def _add(self, stream: Value, x: Value, name: str) -> Value:
        return self.g.op(
            "Add", stream, self.g.linear(x, self.weights[f"{name}.weight"] / RESIDUAL_SCALE)
        )

    def _linear(self, x: Value, name: str) -> Value:
        return self.g.linear(x, self.weights[f"{name}.weight"])

    def _norm(self, x: Value, name: str) -> Value:
        epsilon = self.config["layer_norm_epsilon"] / RESIDUAL_SCALE**2
        return self.g.op(
            "RMSNormalization", x, self.g.constant(self.weights[f"{name}.weight"]), epsilon=epsilon
        )

    @property
    def _attention(self) -> dict[str, Any]:
        return {
            "domain": CONTRIB,
            "num_heads": self.layout.heads,
            "scale": 1.0,
        }  # T5 does not scale

    @property
    def _output_layer(self) -> NDArray[np.floating]:
        return self.weights.get("lm_head.weight", self.weights["shared.weight"])

    def _position_bias(self, stack: str, length: int) -> NDArray[np.floating]:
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
        return table[bucket + side].transpose(2, 0, 1)

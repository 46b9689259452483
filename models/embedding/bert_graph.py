"""BERT (Devlin et al., 2019) as an ONNX graph: from token ids to a vector for each token."""

from typing import Any

import numpy as np

from ..runtime.devices import Precision
from ..runtime.graph import CONTRIB, Graph, Value
from ..runtime.pretrained import Weights
from ..runtime.session import RESULT


def bert_graph(
    weights: Weights, config: dict[str, Any], last_layers: int, precision: Precision
) -> Graph:
    """The result is the mean of the last layers' outputs."""
    g = Graph(precision)
    weights = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): weight
        for name, weight in weights.items()
    }

    def dense(x: Value, name: str) -> Value:
        return g.op(
            "Add", g.linear(x, weights[f"{name}.weight"]), g.constant(weights[f"{name}.bias"])
        )

    def add_and_norm(x: Value, update: Value, name: str) -> Value:
        scale, shift = (
            g.constant(weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")
        )
        return g.op(
            "LayerNormalization",
            g.op("Add", x, update),
            scale,
            shift,
            epsilon=config["layer_norm_eps"],
        )

    ids = g.input("ids", ["sentences", "length"], np.int32)
    mask = g.input("mask", ["sentences", "length"], np.int32)
    segments = g.input("segments", ["sentences", "length"], np.int32)
    places = g.constant(weights["embeddings.position_embeddings.weight"])
    places = g.op("Slice", places, g.ints(0), g.op("Shape", ids, start=1))
    places = g.op(
        "Add",
        places,
        g.op("Gather", g.constant(weights["embeddings.token_type_embeddings.weight"]), segments),
    )
    outputs = [
        add_and_norm(
            g.lookup(weights["embeddings.word_embeddings.weight"], ids), places, "embeddings"
        )
    ]
    for block in range(config["num_hidden_layers"]):
        layer, x = f"encoder.layer.{block}", outputs[-1]
        q, k, v = (dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        h = g.op(
            "MultiHeadAttention",
            q,
            k,
            v,
            "",
            mask,
            num_heads=config["num_attention_heads"],
            domain=CONTRIB,
        )
        x = add_and_norm(
            x, dense(h, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
        )
        h = g.op("Gelu", dense(x, f"{layer}.intermediate.dense"))
        outputs.append(add_and_norm(x, dense(h, f"{layer}.output.dense"), f"{layer}.output"))
    g.output(RESULT, g.op("Mean", *outputs[1:][-last_layers:]))
    return g

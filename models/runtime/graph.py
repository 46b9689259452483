"""Writes an ONNX graph op by op, with linear layers in float32, float16 or int8."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper

from .devices import Precision, float_type

CONTRIB = "com.microsoft"
BYTE_STEP = 1 / 127
Value = str  # the name of a tensor in the graph


class Graph:
    """Collects nodes and weights. Each method returns the name of its result."""

    def __init__(self, precision: Precision) -> None:
        self.precision, self.float = precision, float_type(precision)
        self._graph = onnx.GraphProto(name="mainevent")
        self._quantized: dict[Value, tuple[Value, Value]] = {}

    def ops(
        self, kind: str, *inputs: Value, outputs: int, unused: Sequence[int] = (), **attributes: Any
    ) -> list[Value]:
        names = [
            "" if index in unused else f"{kind}{len(self._graph.node)}_{index}"
            for index in range(outputs)
        ]
        self._graph.node.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> Value:
        return self.ops(kind, *inputs, outputs=1, **attributes)[0]

    def constant(self, value: ArrayLike, dtype: DTypeLike | None = None) -> Value:
        name = f"constant{len(self._graph.initializer)}"
        array = np.asarray(value, dtype or self.float)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def ints(self, *values: int) -> Value:
        return self.constant(values, np.int64)

    def input(self, name: str, shape: Sequence[int | str], dtype: DTypeLike | None = None) -> Value:
        self._graph.input.append(helper.make_tensor_value_info(name, self._type(dtype), shape))
        return name

    def output(
        self,
        name: str,
        value: Value,
        shape: Sequence[int | str] | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        for node in self._graph.node:  # renamed, since an Identity would copy a whole cache
            for names in (node.input, node.output):
                if value in names:
                    names[:] = [name if other == value else other for other in names]
        self._graph.output.append(helper.make_tensor_value_info(name, self._type(dtype), shape))

    def cast(self, x: Value, dtype: DTypeLike | None = None) -> Value:
        return self.op("Cast", x, to=self._type(dtype))

    def reshape(self, x: Value, *shape: int) -> Value:
        """0 keeps a dimension and -1 takes the rest."""
        return self.op("Reshape", x, self.ints(*shape))

    def lookup(self, table: NDArray[np.floating], ids: Value) -> Value:
        """Rows of an embedding table, which only float32 graphs store at full width."""
        stored = np.float32 if self.precision == "float32" else np.float16
        return self.cast(self.op("Gather", self.constant(table, stored), ids))

    def linear(self, x: Value, weight: NDArray[np.floating]) -> Value:
        """`x @ weight.T`."""
        if self.precision != "int8":
            return self.op("MatMul", x, self.constant(weight.T))
        rows, row_scales = self._quantize_rows(x)
        matrix, scales = quantize_weight(weight)
        return self.op(
            "MatMulIntegerToFloat",
            rows,
            self.constant(matrix.T, np.int8),
            row_scales,
            self.constant(scales * BYTE_STEP),
            self.constant(128, np.uint8),
            domain=CONTRIB,
        )

    def quantize(self, x: Value, axis: int, zero: np.uint8 | np.int8) -> tuple[Value, Value]:
        """Bytes and the peaks along an axis, so that x = (bytes - zero) * peaks * BYTE_STEP."""
        peaks = self.op("ReduceMax", self.op("Abs", x), self.ints(axis))
        peaks = self.op("Add", peaks, self.constant(1e-12))
        levels = self.constant(BYTE_STEP), self.constant(zero, zero.dtype)
        return self.op("QuantizeLinear", self.op("Div", x, peaks), *levels), peaks

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", 24), helper.make_opsetid(CONTRIB, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=11)
        # Weights in a file of their own are mapped into memory, so workers share the tables.
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def _quantize_rows(self, x: Value) -> tuple[Value, Value]:
        """Bytes with a scale for each token.

        One scale for the tensor could not hold T5's outliers, and would tie a row to its batch.
        """
        if x not in self._quantized:
            self._quantized[x] = self.quantize(x, axis=-1, zero=np.uint8(128))
        return self._quantized[x]

    def _type(self, dtype: DTypeLike | None) -> int:
        return helper.np_dtype_to_tensor_dtype(np.dtype(dtype or self.float))


def quantize_weight(weight: NDArray[np.floating]) -> tuple[NDArray[np.int8], NDArray[np.floating]]:
    """Signed bytes, and a scale for each output.

    AVX2 adds two neighbouring products in 16 bits. Keeping the sum of two neighbouring weights
    within 128 rules out an overflow there, and costs less than the usual 7-bit weights.
    """
    pairs = np.abs(weight[:, 0::2] + weight[:, 1::2]).max(axis=1)
    scales = np.maximum(np.maximum(np.abs(weight).max(axis=1), pairs) / 127, 1e-12)
    return np.rint(weight / scales[:, None]).astype(np.int8), scales

"""ONNX Runtime sessions that read and write fixed buffers, so that CUDA graphs can replay them."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import DTypeLike, NDArray

from ..errors import MainEventError
from .devices import Device

UPDATED = "updated_"  # an output named so is written over the input with the rest of its name


def open_session(path: Path, device: Device) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1  # the job runs one worker a core
    options.enable_mem_pattern = False  # it would keep a block for each shape
    options.log_severity_level = 3
    # The graphs are written as they should run; a fusion could tie a row to its batch.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    cuda = ("CUDAExecutionProvider", {"enable_cuda_graph": 1, "use_tf32": 0})
    providers = [cuda if device == "cuda" else "CPUExecutionProvider"]
    session = ort.InferenceSession(path, options, providers, enable_fallback=False)
    if device == "cuda" and cuda[0] not in session.get_providers():
        raise MainEventError("ONNX Runtime could not start CUDA; its log above names the cause")
    return session


class Buffer:
    """A block of zeros on the device. A session may see its start in any shape."""

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike, device: Device) -> None:
        self.dtype, self.device = np.dtype(dtype), device
        self._host = np.zeros(shape, dtype)  # costs no memory until it is written
        self._value = ort.OrtValue.ortvalue_from_numpy(self._host, device, 0)

    @property
    def address(self) -> int:
        return self._value.data_ptr()

    def write(self, array: NDArray[Any]) -> None:
        self._host.reshape(-1)[: array.size] = array.reshape(-1)
        if self.device != "cpu":
            self._value.update_inplace(self._host)

    def read(self) -> NDArray[Any]:
        return self._value.numpy()


class BoundSession:
    """Runs a graph on the buffers named after its inputs and outputs."""

    def __init__(self, path: Path, device: Device) -> None:
        self._session = open_session(path, device)
        self._runs: dict[tuple[int, ...], Callable[[], None]] = {}

    def run(self, buffers: Mapping[str, Buffer], **sizes: int) -> None:
        """`sizes` gives the graph's named dimensions. Each set of sizes is bound only once."""
        key = tuple(sizes.values())
        if key not in self._runs:
            self._runs[key] = self._bind(buffers, sizes)
        self._runs[key]()

    def _bind(self, buffers: Mapping[str, Buffer], sizes: dict[str, int]) -> Callable[[], None]:
        binding = self._session.io_binding()
        outputs = {value.name for value in self._session.get_outputs()}
        for value in self._session.get_inputs():
            buffer = buffers[value.name]
            shape = [sizes.get(dimension, dimension) for dimension in value.shape]
            place = (buffer.device, 0, buffer.dtype, shape, buffer.address)
            binding.bind_input(value.name, *place)
            if UPDATED + value.name in outputs:
                binding.bind_output(UPDATED + value.name, *place)
        options = ort.RunOptions()
        options.add_run_config_entry("gpu_graph_id", str(len(self._runs)))
        return partial(self._session.run_with_iobinding, binding, options)

"""ONNX Runtime sessions that read and write fixed buffers, so that CUDA graphs can replay them."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import DTypeLike, NDArray

from ..errors import MainEventError
from .devices import Device

RESULT = "result"
UPDATED = "updated_"  # an output named so is written over the input with the rest of its name
_ERRORS = 3  # the least severe messages to show


def open_session(path: Path, device: Device) -> ort.InferenceSession:
    ort.set_default_logger_severity(_ERRORS)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1  # the job runs one worker a core
    options.enable_mem_pattern = False  # it would keep a block for each shape
    options.log_severity_level = _ERRORS
    # The graphs are written as they should run; a fusion could tie a row to its batch.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # sdpa_kernel 3 is flash or memory-efficient attention. Newer cards would otherwise take cuDNN's.
    cuda = ("CUDAExecutionProvider", {"enable_cuda_graph": 1, "use_tf32": 0, "sdpa_kernel": 3})
    providers = [cuda if device == "cuda" else "CPUExecutionProvider"]
    session = ort.InferenceSession(path, options, providers, enable_fallback=False)
    if device == "cuda" and cuda[0] not in session.get_providers():
        raise MainEventError("ONNX Runtime could not start CUDA; its log above names the cause")
    return session


class Buffer:
    """A flat block of zeros on the device. A session may see its start in any shape."""

    def __init__(self, size: int, dtype: DTypeLike, device: Device) -> None:
        self.size, self.dtype, self.device = size, np.dtype(dtype), device
        self._host = np.zeros(size, dtype)  # costs no memory until it is written
        self._value = ort.OrtValue.ortvalue_from_numpy(self._host, device, 0)

    @property
    def address(self) -> int:
        return self._value.data_ptr()

    def write(self, array: NDArray[Any]) -> None:
        self._host[: array.size] = array.reshape(-1)
        if self.device != "cpu":
            self._value.update_inplace(self._host)

    def clear(self) -> None:
        self.write(np.zeros(self.size, self.dtype))

    def read(self) -> NDArray[Any]:
        return self._value.numpy()


class BoundSession:
    """Runs a graph on the buffers named after its inputs and outputs.

    CUDA runs a graph more than once while recording it, so that must change nothing.
    """

    _graph_ids = itertools.count()

    def __init__(self, session: ort.InferenceSession, buffers: Mapping[str, Buffer]) -> None:
        self._session, self._buffers = session, buffers
        self._outputs = {value.name: value.shape for value in session.get_outputs()}
        self._runs: dict[tuple[int, ...], Callable[[], None]] = {}

    def run(self, inputs: Mapping[str, NDArray[Any]], **sizes: int) -> NDArray[Any] | None:
        """Returns the output `result`, if there is one.

        `sizes` gives the named dimensions; one that it does not give takes the whole buffer.
        """
        key = tuple(sizes.values())
        if key not in self._runs:
            self._runs[key] = self._bind(sizes)
        for name, array in inputs.items():
            self._buffers[name].write(array)
        self._runs[key]()
        return self._buffers[RESULT].read() if RESULT in self._outputs else None

    def _bind(self, sizes: dict[str, int]) -> Callable[[], None]:
        binding = self._session.io_binding()

        def place(name: str, dimensions: list[int | str]) -> tuple[Any, ...]:
            buffer = self._buffers[name]
            shape = [sizes.get(size, 0) if isinstance(size, str) else size for size in dimensions]
            rest = buffer.size // math.prod(filter(None, shape))
            return buffer.device, 0, buffer.dtype, [size or rest for size in shape], buffer.address

        for value in self._session.get_inputs():
            binding.bind_input(value.name, *place(value.name, value.shape))
            if UPDATED + value.name in self._outputs:
                binding.bind_output(UPDATED + value.name, *place(value.name, value.shape))
        if RESULT in self._outputs:
            binding.bind_output(RESULT, *place(RESULT, self._outputs[RESULT]))
        options = ort.RunOptions()
        options.add_run_config_entry("gpu_graph_id", str(next(self._graph_ids)))
        return partial(self._session.run_with_iobinding, binding, options)

"""Which device runs a model, and in what precision."""

import ctypes
import io
import logging
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from typing import Literal

import numpy as np

from ..errors import MainEventError

Device = Literal["cpu", "cuda"]
Precision = Literal["int8", "float16", "float32"]

DEFAULT_PRECISION: dict[Device, Precision] = {"cpu": "int8", "cuda": "float16"}
_DRIVER, _RUNTIME, *_LIBRARIES = (
    ("nvcuda.dll", "cudart64_13.dll", "cublas64_13.dll", "cudnn64_9.dll")
    if sys.platform == "win32"
    else ("libcuda.so.1", "libcudart.so.13", "libcublas.so.13", "libcurand.so.10", "libcudnn.so.9")
)
_CUDA_13 = 13_000  # as the driver numbers it
_CAPABILITIES = (*range(75, 91), 120)  # those that ONNX Runtime's wheel has code for
_MAJOR, _MINOR = 75, 76  # the driver's numbers for these two attributes of a device


def float_type(precision: Precision) -> type[np.floating]:
    return np.float16 if precision == "float16" else np.float32


@cache
def choose_device(wanted: str) -> Device:
    """Settles `auto`, `cpu` or `cuda`, without taking any of the GPU's memory."""
    if wanted == "cpu" or (wanted == "auto" and not _has_gpu()):
        return "cpu"
    missing = _missing_for_cuda()
    return "cuda" if missing is None else give_up_gpu(wanted, f"needs {missing}")


def give_up_gpu(wanted: str, reason: str) -> Device:
    """Says why. It is an error unless the choice was left to us."""
    if wanted == "cuda":
        raise MainEventError(f"--device cuda {reason}")
    logging.getLogger(__name__).warning("T5 runs on the CPU, since the GPU %s", reason)
    return "cpu"


def free_gpu_memory() -> int:
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    if status := ctypes.CDLL(_RUNTIME).cudaMemGetInfo(ctypes.byref(free), ctypes.byref(total)):
        raise MainEventError(f"the GPU does not answer (CUDA error {status})")
    return free.value


def _has_gpu() -> bool:
    try:
        return ctypes.CDLL(_DRIVER).cuInit(0) == 0
    except OSError:
        return False


def _missing_for_cuda() -> str | None:
    import onnxruntime

    if not _has_gpu():
        return f"an NVIDIA GPU and its driver ({_DRIVER}), and none answers"
    driver = ctypes.CDLL(_DRIVER)
    if (version := _asked(driver.cuDriverGetVersion)) < _CUDA_13:
        return f"a driver for CUDA 13, not {version // 1000}.{version % 1000 // 10}"
    device = _asked(driver.cuDeviceGet, 0)
    major, minor = (_asked(driver.cuDeviceGetAttribute, each, device) for each in (_MAJOR, _MINOR))
    if 10 * major + minor not in _CAPABILITIES:
        return f"a compute capability of 7.5 to 9.0 or 12.0, not {major}.{minor}"
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        return "onnxruntime-gpu in place of onnxruntime"
    with redirect_stdout(io.StringIO()):  # it prints, and standard output may be JSON
        onnxruntime.preload_dlls()
    for library in (_RUNTIME, *_LIBRARIES):
        try:
            ctypes.CDLL(library)
        except OSError:
            return f"{library}: install mainevent with its `cuda` extra"
    return None


def _asked(function: Callable[..., int], *arguments: int) -> int:
    """The number that a function of the driver answers, or 0 if it fails."""
    answer = ctypes.c_int()
    function(ctypes.pointer(answer), *arguments)
    return answer.value

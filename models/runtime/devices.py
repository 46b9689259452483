"""Which device runs a model, and in what precision."""

import ctypes
import logging
import sys
from functools import cache
from typing import Literal

import numpy as np

from ..errors import MainEventError

Device = Literal["cpu", "cuda"]
Precision = Literal["int8", "float16", "float32"]

DEFAULT_PRECISION: dict[Device, Precision] = {"cpu": "int8", "cuda": "float16"}
_DRIVER, _RUNTIME, _BLAS = (
    ("nvcuda.dll", "cudart64_13.dll", "cublas64_13.dll")
    if sys.platform == "win32"
    else ("libcuda.so.1", "libcudart.so.13", "libcublas.so.13")
)


def float_type(precision: Precision) -> type[np.floating]:
    return np.float16 if precision == "float16" else np.float32


@cache
def choose_device(wanted: str) -> Device:
    """Settles `auto`, `cpu` or `cuda`, without taking any of the GPU's memory."""
    if wanted == "cpu" or (wanted == "auto" and not _has_gpu()):
        return "cpu"
    missing = _missing_for_cuda()
    if missing is None:
        return "cuda"
    if wanted == "cuda":
        raise MainEventError(f"--device cuda needs {missing}")
    logging.getLogger(__name__).warning("T5 runs on the CPU, since the GPU needs %s", missing)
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
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        return "onnxruntime-gpu in place of onnxruntime"
    onnxruntime.preload_dlls()
    for library in (_RUNTIME, _BLAS):
        try:
            ctypes.CDLL(library)
        except OSError:
            return f"{library}: install mainevent with its `cuda` extra"
    return None

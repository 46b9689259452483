"""Which GPUs are taken, against a stand-in for NVIDIA's libraries."""

import ctypes
from types import SimpleNamespace

import onnxruntime
import pytest
from mainevent.models import MainEventError
from mainevent.models.runtime import devices

choose = devices.choose_device.__wrapped__


@pytest.fixture
def machine(monkeypatch):
    def machine(version=13_000, capability=(8, 9), lacks=None):
        def answer(value):
            return lambda out, *asked: setattr(out.contents, "value", value(*asked))

        def load(name):
            if name == lacks:
                raise OSError(name)
            return SimpleNamespace(
                cuInit=lambda _: 0,
                cuDriverGetVersion=answer(lambda: version),
                cuDeviceGet=answer(lambda number: number),
                cuDeviceGetAttribute=answer(lambda name, _: capability[name - 75]),
            )

        monkeypatch.setattr(ctypes, "CDLL", load)
        monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load"))
        monkeypatch.setattr(
            onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"]
        )

    return machine


@pytest.mark.parametrize("capability", [(7, 5), (8, 9), (9, 0), (12, 0)])
def test_a_fit_gpu_is_taken_and_nothing_is_printed(machine, capability, capfd):
    machine(capability=capability)
    assert (choose("auto"), choose("cpu"), capfd.readouterr().out) == ("cuda", "cpu", "")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"version": 12_040}, "a driver for CUDA 13, not 12.4"),
        ({"capability": (7, 0)}, "not 7.0"),
        ({"capability": (10, 0)}, "not 10.0"),
        *(({"lacks": name}, f"{name}: install") for name in devices._LIBRARIES),
    ],
)
def test_an_unfit_gpu_means_the_cpu_or_an_error(machine, fault, cause, caplog):
    machine(**fault)
    assert (choose("auto"), cause in caplog.text) == ("cpu", True)
    with pytest.raises(MainEventError, match=cause):
        choose("cuda")


def test_without_a_driver_only_cuda_is_an_error(machine, caplog):
    machine(lacks=devices._DRIVER)
    assert (choose("auto"), caplog.text) == ("cpu", "")
    with pytest.raises(MainEventError, match="--device cuda needs an NVIDIA GPU and its driver"):
        choose("cuda")

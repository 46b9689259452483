"""Beam's FnApiRunner, made fit for a laptop.

As it comes, it listens on every network interface and waits for ever on a worker that has died.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.portability import python_urns
from apache_beam.runners.portability.fn_api_runner.fn_runner import FnApiRunner
from apache_beam.runners.portability.fn_api_runner.worker_handlers import (
    GrpcWorkerHandler,
    WorkerHandler,
)
from google.protobuf import json_format

from ..models.errors import MainEventError
from . import worker
from .logs import cause_of

_WATCH_SECONDS = 0.5
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_ONE_HEAP = {"ARROW_DEFAULT_MEMORY_POOL": "system"}  # so that NumPy can reuse what Arrow frees
# Beam makes the handlers, and does not hand them over.
_processes: list[subprocess.Popen[bytes]] = []


@WorkerHandler.register_environment(python_urns.SUBPROCESS_SDK, bytes)  # pyright: ignore[reportArgumentType]
class _Worker(GrpcWorkerHandler):
    """A worker process that the launcher can watch, and that ends when its input is closed."""

    def __init__(self, command: bytes, state: Any, provision_info: Any, grpc_server: Any) -> None:
        super().__init__(state, provision_info, grpc_server)

    def start_worker(self) -> None:
        environment = {
            "CONTROL_API_SERVICE_DESCRIPTOR": f'url: "{self.control_address}"',
            "PIPELINE_OPTIONS": json_format.MessageToJson(
                self.provision_info.provision_info.pipeline_options
            ),  # pyright: ignore[reportOptionalMemberAccess]
            "WORKER_ID": self.worker_id,
        }
        command = [sys.executable, "-P", "-m", worker.__name__]
        _processes.append(
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                env=_ONE_THREAD | _ONE_HEAP | os.environ | environment,
            )
        )

    def stop_worker(self) -> None:
        """`run_locally` ends all workers together."""


def run_locally(
    build: Callable[[beam.Pipeline], None],
    options: PipelineOptions,
    workers: int,
    watch: Callable[[], None],
) -> None:
    direct = options.view_as(DirectOptions)
    direct.direct_num_workers = workers
    direct.direct_running_mode = "multi_processing" if workers > 1 else "in_memory"
    pipeline = beam.Pipeline(FnApiRunner(), options)
    build(pipeline)
    try:
        with _only_loopback():
            outcome = _in_background(pipeline.run)
            is_running = True
            while is_running:
                is_running = not wait([outcome], _WATCH_SECONDS).done
                if statuses := [process.returncode for process in _processes if process.poll()]:
                    raise MainEventError(
                        f"a worker died with status {statuses[0]}: run the command again to resume"
                    )
                watch()
    finally:
        while _processes:
            _processes.pop().communicate()
    if error := outcome.exception():
        raise MainEventError(f"the job failed: {cause_of(error)}") from error


def _in_background(function: Callable[[], object]) -> Future[object]:
    """On a daemon thread, which a pool would not give, so that the program can end without it."""
    outcome: Future[object] = Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return outcome


@contextmanager
def _only_loopback() -> Iterator[None]:
    make_server = grpc.server

    def loopback_server(*arguments: Any, **keywords: Any) -> grpc.Server:
        server = make_server(*arguments, **keywords)
        add_port = server.add_insecure_port
        server.add_insecure_port = lambda address: add_port(address.replace("[::]", "localhost"))
        return server

    grpc.server = loopback_server
    try:
        yield
    finally:
        grpc.server = make_server

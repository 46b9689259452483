"""Beam's FnApiRunner, made fit for a laptop.

As it comes, it listens on every network interface and waits for ever on a worker that has died.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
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
from threadpoolctl import threadpool_limits

from .logs import failure_of
from .spilling import spilling_shuffles
from .worker_pool import WorkerPool

_WATCH_SECONDS = 0.5


def run_locally(
    build: Callable[[beam.Pipeline], None],
    beam_options: Sequence[str],
    workers: int,
    pool: WorkerPool,
    watch: Callable[[], None],
) -> None:
    options = PipelineOptions(list(beam_options))
    direct = options.view_as(DirectOptions)
    direct.direct_num_workers = workers
    direct.direct_running_mode = "multi_processing" if workers > 1 else "in_memory"
    WorkerHandler.register_environment(python_urns.SUBPROCESS_SDK, bytes)(partial(_Worker, pool))
    pipeline = beam.Pipeline(FnApiRunner(), options)
    build(pipeline)
    # As in the worker processes: on an article's small matrices, more threads only spin.
    with _only_loopback(), spilling_shuffles(), threadpool_limits(1, "blas"):
        outcome = _in_background(pipeline.run)
        is_running = True
        while is_running:
            is_running = not wait([outcome], _WATCH_SECONDS).done
            pool.require_alive()
            watch()
    if error := outcome.exception():
        raise failure_of(error) from error


class _Worker(GrpcWorkerHandler):
    """Takes its process from the pool, where the launcher can watch it."""

    def __init__(
        self, pool: WorkerPool, command: bytes, state: Any, provision_info: Any, grpc_server: Any
    ) -> None:
        super().__init__(state, provision_info, grpc_server)
        self._pool, self._options = pool, provision_info.provision_info.pipeline_options

    def start_worker(self) -> None:
        self._pool.employ(
            {
                "CONTROL_API_SERVICE_DESCRIPTOR": f'url: "{self.control_address}"',
                "PIPELINE_OPTIONS": json_format.MessageToJson(self._options),
                "WORKER_ID": self.worker_id,
            }
        )

    def stop_worker(self) -> None:
        """The pool ends all workers together."""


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

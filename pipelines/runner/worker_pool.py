"""The local worker processes. They start before the launcher imports Beam, and import it meanwhile."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, cast

from ...models.errors import MainEventError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_ONE_HEAP = {"ARROW_DEFAULT_MEMORY_POOL": "system"}  # so that NumPy can reuse what Arrow frees


class WorkerPool:
    """A worker waits for one line on its input, and ends when that input is closed."""

    def __init__(self, size: int) -> None:
        self._waiting = [_start() for _ in range(size)]
        self._working: list[subprocess.Popen[bytes]] = []

    def employ(self, environment: Mapping[str, str]) -> None:
        process = self._waiting.pop() if self._waiting else _start()
        self._working.append(process)
        with suppress(BrokenPipeError):  # `require_alive` reports it
            cast(IO[bytes], process.stdin).write(f"{json.dumps(environment)}\n".encode())

    def require_alive(self) -> None:
        if statuses := [process.returncode for process in self._working if process.poll()]:
            raise MainEventError(
                f"a worker died with status {statuses[0]}: run the command again to resume"
            )

    def close(self) -> None:
        for process in (*self._waiting, *self._working):
            process.communicate()


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.worker"],
        bufsize=0,
        stdin=subprocess.PIPE,
        env=_ONE_THREAD | _ONE_HEAP | os.environ,
    )

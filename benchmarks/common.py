"""What the benchmarks share."""

import gzip
import json
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
COMMAND = Path(sys.executable).with_name("mainevent")
# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(status not in (0, 3))
"""


class Usage(NamedTuple):
    seconds: float  # from start to exit
    cpu_seconds: float
    megabytes: float  # the largest process's peak


def measure(*arguments: object, program: object = COMMAND) -> Usage:
    started = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, *map(str, (program, *arguments))]
    )
    return Usage(time.perf_counter() - started, *map(float, printed.split()))


def read_rows(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def fastest(work: Callable[[], T], runs: int = 3) -> tuple[float, T]:
    """The seconds of the fastest run, and the result."""
    timed = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        timed.append(time.perf_counter() - started)
    return min(timed), result


def timed(work: Callable[[], T], device: str = "cpu") -> tuple[float, T]:
    """The seconds and the result. On a CPU they are CPU time, which other programs disturb less."""
    clock = time.process_time if device == "cpu" else time.perf_counter
    started = clock()
    result = work()
    return clock() - started, result


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(cells: Iterable[str]) -> None:
    cells = list(cells)
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.split(": ")[1] for line in lines if "model name" in line), platform.machine())

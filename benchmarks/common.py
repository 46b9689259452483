"""What the benchmarks share."""

import gzip
import json
import platform
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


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

import json
import socket
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent
MAINEVENT = Path(sys.executable).with_name("mainevent")


def rows(out, table="events", store=None):
    found = pq.read_table(f"{out}/{table}", filesystem=store)
    return found.sort_by([("shard", "ascending"), ("record", "ascending")]).to_pylist()


def manifest(out):
    return json.loads((out / "_manifest.json").read_text())


def part_times(out):
    return {part.name: part.stat().st_mtime_ns for part in (out / "events").iterdir()}


def receipts(out):
    return len(list(out.glob("_work/receipts/*")))


def children(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]

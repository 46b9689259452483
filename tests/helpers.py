import json
import re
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


def placeless(found):
    """Rows as the public transforms give them, in an order that can be compared."""
    found = (row | {"shard": None, "record": None} for row in found)
    return sorted(json.dumps(row, default=lambda time: time.isoformat()) for row in found)


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def manifest(out):
    return json.loads((out / "_manifest.json").read_text())


def part_times(out):
    return {part.name: part.stat().st_mtime_ns for part in (out / "events").iterdir()}


def receipts(out):
    """How many units are finished. Each one's receipt is in its part."""
    return len(list(out.glob("events/*")))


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


BILL = """SECTION 1. SHORT TITLE.

    This Act may be cited as the ``Sea Wall Repair Act''.

SEC. 2. GRANTS FOR SEA WALLS.

    (a) In General.--The Secretary of Harbours shall--
            (1) make grants to ports for the repair of sea walls that
        storms have damaged; and
            (2) publish each year a report on--
                    (A) the walls that were repaired; and
                    (B) what each repair cost.
    (b) Inspections.--Section 4 of the Harbours Act, other than paragraph
(3) of that section, is amended by adding at the end the following:
    ``(c) Duties of Ports.--Each port shall--
            ``(1) inspect its sea wall before every winter; and
            ``(2) send its findings to the Secretary.''.
    (c) Limit.--No port may receive more than $5,000,000 in one year.

SEC. 3. FUNDING.

    There are authorized to be appropriated $40,000,000 for each of the
fiscal years 2027 to 2030. These sums remain available until they are spent.
"""

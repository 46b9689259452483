"""A local worker process: Beam's harness, tied to the life of its launcher."""

import json
import os
import signal
import sys
import threading
from queue import SimpleQueue

from ... import transforms  # noqa: F401  # before Beam unpickles anything
from .logs import configure_logs


def _follow_launcher(orders: SimpleQueue[bytes]) -> None:
    """Passes on its one line, and ends the process when it closes the pipe or dies."""
    for line in open(sys.stdin.fileno(), "rb", buffering=0):  # noqa: SIM115
        orders.put(line)
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the launcher to handle
    orders = SimpleQueue[bytes]()
    threading.Thread(target=_follow_launcher, args=[orders], daemon=True).start()
    configure_logs()
    # Beam prints each traceback; the launcher names the cause.
    if not os.environ.get("MAINEVENT_LOG"):
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115

    from apache_beam.runners.worker import sdk_worker_main

    os.environ |= json.loads(orders.get())
    sdk_worker_main.main(sys.argv)

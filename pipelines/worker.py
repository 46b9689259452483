"""A local worker process: Beam's harness, tied to the life of its launcher."""

import os
import signal
import sys
import threading

from .. import transforms  # noqa: F401  # before Beam unpickles anything
from .logs import configure_logs


def _end_with_launcher() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the launcher closes the pipe, or dies
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the launcher to handle
    threading.Thread(target=_end_with_launcher, daemon=True).start()
    configure_logs()
    if not os.environ.get(
        "MAINEVENT_LOG"
    ):  # Beam prints each traceback; the launcher names the cause
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115

    from apache_beam.runners.worker import sdk_worker_main

    sdk_worker_main.main(sys.argv)

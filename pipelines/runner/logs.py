"""What the launcher and its workers log."""

import logging
import os
import re
import threading

from ...models.errors import MainEventError, UsageError


def configure_logs() -> None:
    """Only mainevent's own warnings, since Beam raises whatever it logs as an error.

    `MAINEVENT_LOG=info` or `debug` shows the libraries' logs and warnings too.
    """
    level = os.environ.get("MAINEVENT_LOG", "").upper()
    handler = logging.StreamHandler()
    if not level:
        handler.addFilter(logging.Filter("mainevent"))
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    logging.basicConfig(
        format="mainevent: %(message)s", level=level or logging.WARNING, handlers=[handler]
    )
    logging.captureWarnings(True)
    threading.excepthook = _log_thread_failure


def cause_of(error: BaseException) -> str:
    """The last line of a worker's traceback, without Beam's wrapping."""
    last_line = (str(error).strip().splitlines() or [repr(error)])[-1]
    return re.sub(r"^(?:[\w.]+Error: )+| ?\[while running .*", "", last_line)


def failure_of(error: BaseException) -> MainEventError:
    """A runner hands back only text. Wrong usage that a worker found is still wrong usage."""
    last_line = str(error).strip().rpartition("\n")[2]
    if isinstance(error, UsageError) or re.match(r"(?:[\w.]+: )*[\w.]*UsageError: ", last_line):
        return UsageError(cause_of(error))
    return MainEventError(f"the job failed: {cause_of(error)}")


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    """Beam's reader threads die with a worker, which the launcher reports in one line."""
    logging.getLogger("threading").error("a thread failed", exc_info=failure.exc_value)

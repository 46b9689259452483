"""One run writes to an output at a time.

On one machine, a lock turns the second run away. Across machines no lock could tell a killed run
from a slow one, so the later run takes over: it leaves its id in the output, and the earlier one
finds that before its next write.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...models.errors import MainEventError
from ..input.shards import canonical_url, read_bytes

WRITER = "_work/writer"  # holds the id of the latest run


def busy_error(output: str) -> MainEventError:
    return MainEventError(f"another run is writing to {output}: wait until it ends")


@contextmanager
def exclusively(output: str) -> Iterator[None]:
    """The system lets go of the lock when its holder dies, so a killed run blocks nothing."""
    name = hashlib.sha256(canonical_url(output).encode()).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"mainevent-{name}.lock"), mode=0o666)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise busy_error(output) from None
    try:
        yield
    finally:
        lock.release()


def require_latest(output: str, run: str) -> None:
    try:
        latest = read_bytes(f"{output}/{WRITER}").decode()
    except FileNotFoundError:  # `_work` was deleted, and no run has started since
        return
    if latest != run:
        raise MainEventError(f"a later run has taken over {output}, and will finish the work")

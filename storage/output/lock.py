"""Keeps two runs on one machine out of each other's output."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...models.errors import MainEventError
from ..input.shards import canonical_url


@contextmanager
def exclusively(output: str) -> Iterator[None]:
    """The system lets go of the lock when its holder dies, so a killed run blocks nothing."""
    name = hashlib.sha256(canonical_url(output).encode()).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"mainevent-{name}.lock"), mode=0o666)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise MainEventError(f"another run is writing to {output}: wait until it ends") from None
    try:
        yield
    finally:
        lock.release()

"""One engine for all of a user's processes on a machine, since a GPU has room for only one.

The first process to take a lock loads the engine and serves the others over a Unix socket. The
messages are pickles, so the socket lies in a folder that no other user can enter.
"""

import hashlib
import os
import stat
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import MainEventError
from ..runtime.devices import Device
from ..t5.rules import Prompt, Tokens
from .abstractor import Writer

_ATTEMPTS, _PAUSE = 600, 0.1  # seconds


class SharedEngine:
    """Processes that give the same name share an engine. If its host ends, another takes over."""

    def __init__(self, name: str, load: Callable[[], Writer]) -> None:
        path = _private_folder() / hashlib.sha256(name.encode()).hexdigest()[:16]
        self._socket, self._load = f"{path}.sock", load
        self._host_lock = FileLock(f"{path}.lock", thread_local=False)
        self._thread_lock = threading.Lock()
        self._engine: Writer | None = None
        self._own_engine()  # now, so that a model that cannot load is no article's fault

    @property
    def device(self) -> Device:
        return self._ask([])[1]

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        return self._ask(prompts)[0]

    def _ask(self, prompts: Sequence[Prompt]) -> tuple[list[Tokens], Device]:
        for _ in range(_ATTEMPTS):
            if engine := self._own_engine():
                return engine.generate(prompts), engine.device
            try:
                with Client(self._socket, "AF_UNIX") as host:
                    host.send(prompts)
                    answer, failure = host.recv()
            except (OSError, EOFError):  # the host is starting, or has ended
                time.sleep(_PAUSE)
                continue
            if failure:
                raise MainEventError(f"T5 failed: {failure}")
            return answer
        raise MainEventError(f"the process that holds T5 does not answer at {self._socket}")

    def _own_engine(self) -> Writer | None:
        """None while another process is the host."""
        with self._thread_lock:
            if self._engine is None:
                with suppress(Timeout):
                    self._host_lock.acquire(blocking=False)
                if self._host_lock.is_locked:
                    self._host()
            return self._engine

    def _host(self) -> None:
        Path(self._socket).unlink(missing_ok=True)  # an earlier host's
        # It listens first, so that the others wait for as long as loading takes.
        listener = Listener(self._socket, "AF_UNIX", backlog=128)
        try:
            self._engine = self._load()
        except BaseException:
            listener.close()
            self._host_lock.release()
            raise
        threading.Thread(target=self._serve, args=[listener], daemon=True).start()

    def _serve(self, listener: Listener) -> None:
        while True:
            threading.Thread(target=self._answer, args=[listener.accept()], daemon=True).start()

    def _answer(self, client: Connection) -> None:
        with client, suppress(OSError, EOFError):  # the client has ended
            prompts = client.recv()
            try:
                reply = self._ask(prompts), None
            except Exception as error:
                reply = None, repr(error)
            client.send(reply)


def _private_folder() -> Path:
    folder = Path(tempfile.gettempdir(), f"mainevent-t5-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise MainEventError(f"{folder} is open to other users: remove it, or set TMPDIR")
    return folder

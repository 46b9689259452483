"""A folder in any store, in which files appear whole or not at all."""

import ctypes
import os
import sys
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ...models.runtime.stores import open_store
from ..input.shards import open_unbuffered, side_by_side
from .lock import WRITER, require_latest

ASIDE = "_work/aside"
_HERE, _EXCHANGE = -100, 2  # Linux's AT_FDCWD and RENAME_EXCHANGE


@dataclass(frozen=True)
class Folder:
    url: str
    run: str = field(default_factory=lambda: uuid.uuid4().hex[:12])  # the id of the one that writes

    @property
    def is_local(self) -> bool:
        return isinstance(self._store, LocalFileSystem)

    def take_over(self) -> None:
        """From here on, any earlier run stops before it writes."""
        self._write(WRITER, self.run.encode())

    def is_file(self) -> bool:
        return self._store.isfile(self._path())

    def has(self, name: str) -> bool:
        self._store.invalidate_cache()
        return self._store.exists(self._path(name))

    def files(self, folder: str = "") -> list[str]:
        self._store.invalidate_cache()
        root = f"{self._path()}/"
        paths = self._store.find(self._path(folder))
        return sorted(
            path.removeprefix(root)
            for path in paths
            if path.startswith(root) and not path.endswith("/")
        )

    def read(self, names: Sequence[str]) -> list[bytes]:
        store, root = open_store(self.url)
        paths = [f"{root}/{name}" for name in names]
        return store.cat_ranges(paths, None, None, on_error="raise") if paths else []

    def open(self, name: str) -> IO[Any]:
        return open_unbuffered(f"{self.url}/{name}")

    def publish(self, name: str, data: bytes) -> None:
        require_latest(self.url, self.run)
        self._write(name, data)

    def publish_in(self, folder: str, data: bytes) -> str:
        """Under a new name, which is returned. So a retry never replaces what is in use."""
        self.publish(name := f"{folder}/{uuid.uuid4().hex}", data)
        return name

    def remove(self, names: Sequence[str]) -> None:
        if not names:
            return
        require_latest(self.url, self.run)
        self._store.rm([self._path(name) for name in names])

    def prune(self, folder: str = "") -> None:
        """Removes local folders that hold no file."""
        for path, _, _ in os.walk(self._path(folder), topdown=False) if self.is_local else ():
            with suppress(OSError):  # it is not empty
                os.rmdir(path)

    def move(self, moves: Sequence[tuple[str, str]]) -> None:
        """Each file replaces any at its new name. In an object store the old name stays too."""
        require_latest(self.url, self.run)
        paths = [(self._path(old), self._path(new)) for old, new in moves]
        if not self.is_local:
            side_by_side(lambda pair: self._store.cp_file(*pair), paths, self.url)
            return
        for old, new in paths:
            os.makedirs(os.path.dirname(new), exist_ok=True)
            os.replace(old, new)

    def exchange(self, staged: str, current: str) -> None:
        """Swaps two local folders: in one step where the system can, else in three renames."""
        require_latest(self.url, self.run)
        new, old = self._path(staged), self._path(current)
        os.makedirs(old, exist_ok=True)
        rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
        if not rename or rename(_HERE, os.fsencode(new), _HERE, os.fsencode(old), _EXCHANGE):
            os.makedirs(self._path(ASIDE), exist_ok=True)
            os.rename(old, aside := self._path(f"{ASIDE}/{uuid.uuid4().hex}"))
            os.rename(new, old)
            os.rename(aside, new)

    def _write(self, name: str, data: bytes) -> None:
        """An object store shows an upload only once it is whole. Elsewhere a rename does that."""
        path = self._path(name)
        if not self.is_local:
            self._store.pipe_file(path, data)
            return
        aside = self._path(f"{ASIDE}/{uuid.uuid4().hex}")
        for file in (aside, path):
            os.makedirs(os.path.dirname(file), exist_ok=True)
        try:
            with open(aside, "wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(aside, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(aside)

    def _path(self, name: str = "") -> str:
        return f"{open_store(self.url)[1]}/{name}".rstrip("/")

    @property
    def _store(self) -> fsspec.AbstractFileSystem:
        return open_store(self.url)[0]

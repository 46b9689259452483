"""A folder in any store, in which files appear whole or not at all, and one run writes at a time."""

import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any, cast

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ...models.errors import MainEventError
from ...models.runtime.stores import open_store

ASIDE, TURNS = "_work/aside", "_work/turns"


@dataclass(frozen=True)
class Folder:
    url: str
    turn: int = 0  # runs are numbered, and each stops writing when the next one starts

    def for_next_turn(self) -> "Folder":
        turns = (name.rpartition("/")[2] for name in self.files(TURNS))
        return replace(self, turn=1 + max(map(int, filter(str.isdigit, turns)), default=0))

    def take_turn(self) -> None:
        """Of two runs that planned from the same state, only one gets past this."""
        store, path, mark = self._store, self._turn_path(self.turn), uuid.uuid4().bytes
        if isinstance(store, LocalFileSystem):
            store.makedirs(self._path(TURNS), exist_ok=True)
        try:
            with store.open(path, "xb") as stream:
                stream.write(mark)  # pyright: ignore[reportArgumentType]
        except OSError:  # also when a request that worked is tried again, hence the mark
            if not store.exists(path):
                raise
        if store.cat_file(path) != mark:
            raise MainEventError(f"another run is writing to {self.url}: wait until it ends")

    def is_file(self) -> bool:
        return self._store.isfile(self._path())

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
        """For readers that fetch just the ranges they need."""
        return cast(IO[Any], self._store.open(self._path(name), "rb", cache_type="none"))

    def publish(self, name: str, data: bytes) -> None:
        """An object store shows an upload only once it is whole. Elsewhere a rename does that."""
        self._check_turn()
        store, path = self._store, self._path(name)
        if not isinstance(store, LocalFileSystem):
            store.pipe_file(path, data)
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

    def remove(self, names: Sequence[str]) -> None:
        if names:
            self._check_turn()
            self._store.rm([self._path(name) for name in names])

    def _check_turn(self) -> None:
        self._store.invalidate_cache()
        if self._store.exists(self._turn_path(self.turn + 1)):
            raise MainEventError(f"a later run has taken over {self.url}, and will finish the work")

    def _turn_path(self, turn: int) -> str:
        return self._path(f"{TURNS}/{turn:06}")

    def _path(self, name: str = "") -> str:
        return f"{open_store(self.url)[1]}/{name}".rstrip("/")

    @property
    def _store(self) -> fsspec.AbstractFileSystem:
        return open_store(self.url)[0]

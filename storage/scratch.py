"""A temporary folder through which workers hand small results back to their launcher."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from pydantic import TypeAdapter

from ..models.runtime.stores import open_store

T = TypeVar("T")


@dataclass(frozen=True)
class Scratch(Generic[T]):
    url: str
    kind: type[T]

    def write(self, number: int, items: list[T]) -> None:
        store, path = open_store(self.url)
        store.pipe_file(f"{path}/{number}.json", self._adapter.dump_json(items))

    def save(self, data: bytes) -> str:
        """Keeps other bytes beside the results, and returns their URL."""
        url = f"{self.url}/{uuid.uuid4().hex}"
        store, path = open_store(url)
        store.pipe_file(path, data)
        return url

    def count(self) -> int:
        store, path = open_store(self.url)
        store.invalidate_cache()
        return sum(name.endswith(".json") for name in store.find(path))

    def read(self, count: int) -> Iterator[T]:
        store, path = open_store(self.url)
        parts = (cast(bytes, store.cat_file(f"{path}/{number}.json")) for number in range(count))
        return (item for part in parts for item in self._adapter.validate_json(part))

    @property
    def _adapter(self) -> TypeAdapter[list[T]]:
        return TypeAdapter(list[self.kind])  # pyright: ignore[reportInvalidTypeForm]


@contextmanager
def scratch_in(folder: str, kind: type[T]) -> Iterator[Scratch[T]]:
    scratch = Scratch(f"{folder.rstrip('/')}/mainevent-{uuid.uuid4().hex}", kind)
    store, path = open_store(scratch.url)
    store.makedirs(path, exist_ok=True)
    try:
        yield scratch
    finally:
        if store.exists(path):
            store.rm(path, recursive=True)

"""Finds input files and reads their records."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from glob import has_magic
from posixpath import basename, dirname
from typing import TypeVar, cast

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from ..models.errors import MainEventError
from ..models.runtime.stores import Listing, open_store, stamp_of, url_in
from .formats import Hints, codec_of, format_of
from .streams import CODECS, unpacked

_DOWNLOAD = 8 * 2**20  # bytes a request
_READERS = 16
A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Shard:
    """`stamp` changes when the file does, and perhaps when it does not."""

    url: str
    stamp: str


def canonical_url(url: str) -> str:
    store, path = open_store(url)
    return url_in(store, path, url)


def list_shards(inputs: Iterable[str], outside: str | None = None) -> list[Shard]:
    """Every file that the inputs name, once, in their order. Those under `outside` are left out."""
    shards: dict[str, Shard] = {}
    for given in inputs:
        found = [
            shard
            for shard in _expand(given)
            if not outside or not shard.url.startswith(f"{outside}/")
        ]
        if not found:
            raise MainEventError(
                f"no input at {given}: give a file, a folder with files, or a glob in quotes"
            )
        shards |= {shard.url: shard for shard in found}
    return list(shards.values())


def current_stamp(url: str) -> str | None:
    """None if the file is gone."""
    store, path = open_store(url)
    store.invalidate_cache(path)
    try:
        return stamp_of(store.info(path))
    except FileNotFoundError:
        return None


def read_records(url: str, hints: Hints) -> Iterator[bytes]:
    kind = format_of(url)
    store, path = open_store(url)
    with store.open(path, "rb", block_size=_DOWNLOAD) as file:
        yield from kind.split(unpacked(file, codec_of(url)), hints)


def write_file(url: str, pieces: Iterable[bytes]) -> None:
    """The file appears whole, and is compressed if its name says so."""
    store, path = open_store(url)
    if isinstance(store, LocalFileSystem):
        store.makedirs(dirname(path), exist_ok=True)
    pack = CODECS[codec] if (codec := codec_of(url)) else lambda file, _: nullcontext(file)
    with store.transaction, store.open(path, "wb") as file, pack(file, "wb") as stream:
        for piece in pieces:
            stream.write(piece)


def side_by_side(read: Callable[[A], B], items: Sequence[A], place: str) -> list[B]:
    """Overlaps the waits of a remote store. On a local disk, threads would only contend."""
    if place.startswith("file://"):
        return list(map(read, items))
    with ThreadPoolExecutor(_READERS) as pool:
        return list(pool.map(read, items))


def _expand(given: str) -> Iterator[Shard]:
    store, path = open_store(given)
    is_pattern = has_magic(path) and not store.exists(path)
    matches = _glob(store, path) if is_pattern else {path: {}}
    named = re.sub(r"[^/]*[*?[].*", "", path) if is_pattern else path  # what is named may be hidden
    for match, info in sorted(matches.items()):
        is_file = info.get("type") == "file"
        files = {match: info} if is_file else _find(store, match)
        for name in sorted(files):
            if name.endswith("/") or any(map(_is_hidden, name.removeprefix(named).split("/"))):
                continue
            if not isinstance(store, LocalFileSystem):
                yield Shard(url_in(store, name, given), stamp_of(files[name] or store.info(name)))
            elif not os.path.isdir(real := os.path.realpath(name)):  # a file has one name
                yield Shard(store.unstrip_protocol(real), current_stamp(real) or "")
            elif not os.path.realpath(dirname(name)).startswith(real):  # no loop
                yield from _expand(real)


def _glob(store: AbstractFileSystem, pattern: str) -> Listing:
    if not store.async_impl:
        _try_folders(store, cast(Listing, store.glob(dirname(pattern), detail=True)))
    return cast(Listing, store.glob(pattern, detail=True))


def _find(store: AbstractFileSystem, path: str) -> Listing:
    found = cast(Listing, store.find(path, withdirs=not store.async_impl, detail=True))
    _try_folders(store, found)
    return {name: info for name, info in found.items() if info.get("type") != "directory"}


def _try_folders(store: AbstractFileSystem, listing: Listing) -> None:
    """fsspec takes a folder that it may not list for an empty one. Object stores have none."""
    for name, info in listing.items():
        if info.get("type") == "directory" and not _is_hidden(basename(name)):
            store.ls(name, detail=False)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) or name.endswith(".crc")

"""Finds input files and reads their records."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from glob import has_magic
from typing import Any, BinaryIO, cast

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ..models.errors import MainEventError, UsageError
from .formats import format_of

Listing = dict[str, dict[str, Any]]

_HAS_SECRET = re.compile(r"://[^/@]*:[^/@]*@|^https?://.*\?.*=")
_VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "updated", "last_modified", "created")


@dataclass(frozen=True)
class Shard:
    """`stamp` changes when the file does, and perhaps when it does not."""

    url: str
    stamp: str


def open_store(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    if _HAS_SECRET.search(url):  # URLs are written to the manifest and to every row
        raise UsageError(
            "a URL may hold no password and no query: give credentials through fsspec's configuration"
        )
    try:
        store, path = fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise MainEventError(f"cannot open {url}: {error}") from error
    return store, os.path.realpath(path) if isinstance(store, LocalFileSystem) else path


def canonical_url(url: str) -> str:
    store, path = open_store(url)
    return store.unstrip_protocol(path)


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
        return _stamp(store.info(path))
    except FileNotFoundError:
        return None


def read_records(url: str) -> Iterator[bytes]:
    kind = format_of(url)
    store, path = open_store(url)
    with store.open(path, "rb", compression="infer") as stream:
        yield from kind.split(cast(BinaryIO, stream))


def _expand(given: str) -> Iterator[Shard]:
    store, path = open_store(given)
    is_pattern = has_magic(path) and not store.exists(path)
    matches = cast(Listing, store.glob(path, detail=True)) if is_pattern else {path: {}}
    named = re.sub(r"[^/]*[*?[].*", "", path) if is_pattern else path  # what is named may be hidden
    for match, info in sorted(matches.items()):
        is_file = info.get("type") == "file"
        files = {match: info} if is_file else cast(Listing, store.find(match, detail=True))
        for name in sorted(files):
            if name.endswith("/") or any(map(_is_hidden, name.removeprefix(named).split("/"))):
                continue
            if not isinstance(store, LocalFileSystem):
                yield Shard(store.unstrip_protocol(name), _stamp(files[name] or store.info(name)))
            elif not os.path.isdir(real := os.path.realpath(name)):  # a file has one name
                yield Shard(store.unstrip_protocol(real), current_stamp(real) or "")
            elif not os.path.realpath(os.path.dirname(name)).startswith(real):  # no loop
                yield from _expand(real)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) or name.endswith(".crc")


def _stamp(info: dict[str, Any]) -> str:
    version = next((info[key] for key in _VERSION_KEYS if info.get(key)), "")
    return f"{info['size']}/{version.timestamp() if isinstance(version, datetime) else version}"

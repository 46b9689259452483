"""Finds input files and reads their records."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from glob import has_magic
from io import BufferedReader
from pathlib import Path
from posixpath import basename, dirname
from tempfile import TemporaryDirectory
from typing import IO, Any, TypeVar, cast

from fsspec import AbstractFileSystem
from fsspec.callbacks import Callback
from fsspec.implementations.local import LocalFileSystem

from ...models.errors import MainEventError
from ...models.runtime.stores import Listing, open_store, stamp_of, url_in
from .formats import Hints, codec_of, ending_of, format_of
from .streams import CODECS, check_expansion, unpacked

_DOWNLOAD = 8 * 2**20  # bytes a request
_READERS = 16
_GZIP_START = b"\x1f\x8b"
_UNDECODED = re.compile("[\udc80-\udcff]")  # how Python shows a name's bytes that are not UTF-8
_ESCAPED = re.compile("%([89A-F][0-9A-F])")
_LOG = logging.getLogger(__name__)
A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class InputFile:
    """`stamp` changes when the file does, and perhaps when it does not."""

    url: str
    stamp: str

    @property
    def size(self) -> int:
        """In bytes, or 0 where the store does not tell."""
        size = self.stamp.partition("/")[0]
        return int(size) if size.isdigit() else 0


def canonical_url(url: str) -> str:
    store, path = open_store(url)
    return url_in(store, path, url)


def list_files(
    inputs: Iterable[str], outside: str | None = None, gone: list[str] | None = None
) -> list[InputFile]:
    """Every file that the inputs name, once, in their order. Those under `outside` are left out.

    An input that names no file is an error, or with `gone`, a line in that list.
    """
    files: dict[str, InputFile] = {}
    for given in inputs:
        found = [
            (real, file)
            for real, file in _expand(given, set())
            if not outside or not real.startswith(f"{outside}/")
        ]
        if not found and gone is not None:
            gone.append(f"no input at {given}")
        elif not found:
            raise MainEventError(
                f"no input at {given}: give a file, a folder with files, or a glob in quotes"
            )
        for real, file in found:  # of a file's names, the first that gives a format
            if real not in files or not ending_of(files[real].url):
                files[real] = file
    return list(files.values())


def current_stamp(url: str) -> str | None:
    """None if the file is gone."""
    store, path = _locate(url)
    store.invalidate_cache(path)
    try:
        return stamp_of(store.info(path))
    except FileNotFoundError:
        return None


def read_records(url: str, hints: Hints) -> Iterator[bytes]:
    kind = format_of(url)
    with opened(url) as (stream, _):
        yield from kind.split(stream, hints)


def read_bytes(url: str, start: int | None = None, stop: int | None = None) -> bytes:
    store, path = _locate(url)
    return cast(bytes, store.cat_file(path, start=start, end=stop))


def open_unbuffered(url: str) -> IO[Any]:
    """For readers that fetch just the ranges they need."""
    store, path = _locate(url)
    store.invalidate_cache(path)  # another worker may have written it since the last listing
    return cast(IO[Any], store.open(path, "rb", cache_type="none"))


@contextmanager
def opened(url: str) -> Iterator[tuple[BufferedReader, bool]]:
    """The file's content, and whether an offset in that is one in the file."""
    store, path = _locate(url)
    jumps = ending_of(url) == ".parquet"  # from column to column, so reading ahead is wasted
    with open_unbuffered(url) if jumps else store.open(path, "rb", block_size=_DOWNLOAD) as file:
        details = getattr(file, "details", {}) if "gcs" in store.protocol else {}
        if details.get("contentEncoding") != "gzip":
            content = cast(BufferedReader, file) if jumps else unpacked(file, codec_of(url))
            yield content, not codec_of(url)
            return
    # GCS unpacks such an object as it sends it, so neither its size nor a range of it is true.
    with TemporaryDirectory() as folder:
        limit: Any = Callback(
            hooks={"limit": lambda _, done: check_expansion(details["size"], done)}
        )
        store.get_file(path, f"{folder}/copy", callback=limit, concurrency=1)
        with open(f"{folder}/copy", "rb") as file:
            own_codec = None if codec_of(url) == ".gz" else codec_of(url)
            yield unpacked(file, ".gz" if file.peek().startswith(_GZIP_START) else own_codec), False


def _locate(url: str) -> tuple[AbstractFileSystem, str]:
    """Undoes the escapes of `_local_file`, unless they are the file's own name."""
    store, path = open_store(url)
    if isinstance(store, LocalFileSystem) and not os.path.lexists(path):
        path = os.path.realpath(_ESCAPED.sub(lambda byte: chr(0xDC00 + int(byte[1], 16)), path))
    return store, path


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


def _expand(given: str, followed: set[str]) -> Iterator[tuple[str, InputFile]]:
    """Each file, after the one URL that its file has without links."""
    store, path = open_store(given)
    is_local = isinstance(store, LocalFileSystem)
    if is_local and os.path.isfile(path):
        yield _local_file(cast(str, store._strip_protocol(given)))  # a link keeps its name
        return
    is_pattern = has_magic(path) and not store.exists(path)
    matches = _glob(store, path) if is_pattern else {path: {}}
    # What is named may be hidden.
    named = re.sub(r"(?<![^/])[^/*?[]*+[*?[].*", "", path) if is_pattern else path
    for match, info in sorted(matches.items()):
        is_file = info.get("type") == "file" or (is_local and os.path.islink(match))
        files = {match: info} if is_file else _find(store, match)
        for name in sorted(files):
            if name.endswith("/") or any(map(_is_hidden, name.removeprefix(named).split("/"))):
                continue
            if not is_local:
                url = url_in(store, name, given)
                yield url, InputFile(url, stamp_of(files[name] or store.info(name)))
            elif os.path.isdir(real := os.path.realpath(name)):
                if real not in followed and not Path(name).parent.resolve().is_relative_to(real):
                    followed.add(real)
                    yield from _expand(real, followed)
            elif os.path.exists(real) and not os.path.isfile(real):  # a pipe would never end
                _LOG.warning("skipped %r, which is no regular file", name)
            else:
                yield _local_file(name)


def _local_file(name: str) -> tuple[str, InputFile]:
    """A file goes by its real name, unless only a link's name gives its format."""
    real = os.path.realpath(name)
    has_own_ending = ending_of(name) in (None, ending_of(real))
    path = real if has_own_ending else os.path.join(os.path.realpath(dirname(name)), basename(name))
    escaped = _UNDECODED.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", path)
    return f"file://{real}", InputFile(f"file://{escaped}", current_stamp(real) or "")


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

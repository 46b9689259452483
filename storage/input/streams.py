"""A file's bytes: unpacked within a limit, and recoded on request."""

import bz2
import gzip
import io
import lzma
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Unlike fsspec's own table, these all raise on a stream that is cut short.
CODECS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
BLOCK = 2**16
_MOST_EXPANSION = 500  # news packs to about a third
_ALWAYS_UNPACKED = 64 * 2**20


def unpacked(file: Any, codec: str | None = None) -> io.BufferedReader:
    """A stream whose `peek` shows a whole block, and which gives all that precedes any damage."""
    return io.BufferedReader(_Unpacked(file, CODECS[codec](file) if codec else file), BLOCK)


def check_expansion(packed: int, size: int) -> None:
    if size > max(_ALWAYS_UNPACKED, _MOST_EXPANSION * packed):
        raise ValueError(f"the file unpacks to more than {_MOST_EXPANSION} times its size")


class Expansion:
    """Adds up what a file expands to, and raises once that is too much."""

    def __init__(self, packed: int) -> None:
        self._packed, self._size = packed, 0

    def add(self, size: int) -> None:
        self._size += size
        check_expansion(self._packed, self._size)


def as_utf8(stream: io.BufferedReader, encoding: str | None) -> io.BufferedReader:
    """Bytes that the encoding lacks stay invalid, so that they cost only their own record."""
    if encoding is None:
        return stream
    text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    return unpacked(_Encoded(text))


class _Unpacked(io.RawIOBase):
    def __init__(self, file: Any, content: Any) -> None:
        self._file, self._content = file, content
        self._read = getattr(content, "read1", content.read)
        self._damage: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._content.seekable()

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._content.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        filled = 0
        try:
            while not self._damage and filled < len(buffer):
                if not (data := self._read(len(buffer) - filled)):
                    break
                buffer[filled : filled + len(data)] = data
                filled += len(data)
                if self._content is not self._file:
                    check_expansion(self._file.tell(), self._content.tell())
        except Exception as error:
            self._damage = error
        if self._damage and not filled:
            raise self._damage
        return filled


class _Encoded(io.RawIOBase):
    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text, self._pending = text, b""

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._text.readline(BLOCK).encode(errors="surrogateescape")
        size = min(len(buffer), len(data))
        buffer[:size], self._pending = data[:size], data[size:]
        return size

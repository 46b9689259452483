"""Input formats, told apart by the ending of a file's name."""

from pathlib import PurePosixPath

from fsspec.utils import infer_compression

from .format import Format
from .json_lines import JSON_LINES
from .parquet import PARQUET
from .text import TEXT

__all__ = ["JSON_LINES", "TEXT", "Format", "format_of"]

FORMATS = {
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".parquet": PARQUET,
    ".txt": TEXT,
    ".xml": TEXT,
}


def format_of(url: str) -> Format:
    name = PurePosixPath(url.lower())
    suffix = name.with_suffix("").suffix if infer_compression(url) else name.suffix
    if suffix not in FORMATS:
        raise ValueError(
            f"unknown kind of file: the name must end in {', '.join(FORMATS)}, perhaps with .gz"
        )
    return FORMATS[suffix]

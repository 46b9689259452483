"""Input formats, told apart by the ending of a file's name."""

from posixpath import splitext

from ..streams import CODECS
from .delimited import DELIMITED
from .exports import refusing_exports
from .feed import FEED
from .format import Format, Hints
from .json_records import JSON, JSON_LINES
from .page import PAGE
from .parquet import PARQUET
from .text import TEXT
from .warc import WARC
from .workbook import WORKBOOK
from .xml import XML

__all__ = ["JSON", "JSON_LINES", "TEXT", "Format", "Hints", "codec_of", "ending_of", "format_of"]

_SAVED_PAGE = refusing_exports(PAGE)
FORMATS = {
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".json": JSON,
    ".csv": DELIMITED,
    ".tsv": DELIMITED,
    ".xlsx": WORKBOOK,
    ".parquet": PARQUET,
    ".txt": TEXT,
    ".xml": XML,
    ".rss": FEED,
    ".atom": FEED,
    ".rdf": FEED,
    ".html": _SAVED_PAGE,
    ".htm": _SAVED_PAGE,
    ".warc": WARC,
    ".wet": WARC,
}


def codec_of(url: str) -> str | None:
    suffix = splitext(url.lower())[1]
    return suffix if suffix in CODECS else None


def ending_of(url: str) -> str | None:
    """The format's and the codec's together. None if the format is unknown."""
    codec = codec_of(url) or ""
    suffix = splitext(url.lower().removesuffix(codec))[1]
    return suffix + codec if suffix in FORMATS else None


def format_of(url: str) -> Format:
    if (ending := ending_of(url)) is None:
        raise ValueError(
            f"unknown kind of file: the name must end in {', '.join(FORMATS)},"
            f" perhaps followed by {', '.join(CODECS)}"
        )
    return FORMATS[ending.removesuffix(codec_of(url) or "")]

"""WARC, as in Common Crawl News: one record a response."""

from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from io import BufferedReader
from typing import Any

from ...models.errors import RejectedError, require
from ..fields import Fields
from . import page
from .format import LARGEST_RECORD, Format, Hints, pack, unpack


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    """Each record is a line about the response, then its body."""
    require("web", "warcio", "trafilatura")
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(stream)
    end = 0
    for record in records:
        is_wanted = record.rec_type in ("response", "resource")
        body = record.content_stream().read(LARGEST_RECORD + 1) if is_wanted else b""
        end = records.get_record_offset() + records.get_record_length()
        if record.length is None or record.raw_stream.tell() < record.length:
            raise EOFError("the file ends in the middle of a record")
        if is_wanted:
            yield pack(_about(record)) + b"\n" + body
    stream.read(1)  # warcio takes damage for the end of the file
    if stream.tell() > end + len(b"\r\n\r\n"):
        raise EOFError("the file ends in the middle of a record")


def _about(record: Any) -> Fields | RejectedError:
    url, http = record.rec_headers.get_header("WARC-Target-URI"), record.http_headers
    content = Message()
    content["Content-Type"] = (http or record.rec_headers).get_header("Content-Type") or "text/html"
    status = http.get_statuscode() if http else "200"
    if status != "200" or "html" not in content.get_content_type():
        return RejectedError("not_a_page", f"{url} gave {status} {content.get_content_type()}")
    if record.rec_headers.get_header("WARC-Truncated"):
        return RejectedError("not_a_page", f"the crawler saved only the start of {url}")
    return {
        "id": (record.rec_headers.get_header("WARC-Record-ID") or "").strip("<>"),
        "url": url,
        "crawled": record.rec_headers.get_header("WARC-Date"),
        "charset": content.get_content_charset(),
    }


def parse(record: bytes) -> Fields:
    line, _, body = record.partition(b"\n")
    about = unpack(line)
    if charset := about.pop("charset"):
        with suppress(LookupError, UnicodeDecodeError):  # the page may know better than its server
            body = body.decode(charset)
    return about | page.parse(body, about["url"])


WARC = Format(split, parse, has_named_fields=False)

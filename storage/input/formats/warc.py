"""WARC, as in Common Crawl: one record a response, or in a WET file the text of one."""

import io
from collections.abc import Iterator
from typing import Any

from ....models.errors import RejectedError, require
from ....models.text.titles import without_site_name
from ..fields import Fields
from . import page
from .damage import DamageError, reads_past_damage
from .format import LARGEST_RECORD, Format, Hints, pack, unpack

_WITHOUT_A_PAGE = ("warcinfo", "request", "metadata", "revisit")
_CUT = "the file ends in the middle of a record"


@reads_past_damage
def split(stream: io.BufferedReader, hints: Hints) -> Iterator[bytes | DamageError]:
    """Each record is a line about the response, then its body."""
    require("web", "warcio", "trafilatura", "brotli")
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(stream)
    records.INC_RECORD = ""  # pyright: ignore[reportAttributeAccessIssue]  # it would be printed
    end, kinds = 0, set()
    for record in _with_clear_errors(records):
        kinds.add(record.rec_type)
        is_wanted, errors = record.rec_type not in _WITHOUT_A_PAGE, records.err_count
        body = _body(record) if is_wanted else b""
        end = records.get_record_offset() + records.get_record_length()
        if record.length is None or record.raw_stream.tell() < record.length:
            raise DamageError(_CUT)
        if records.err_count > errors:  # so its body may hold the next record
            yield DamageError("a record does not end where its Content-Length says")
        elif [name.lower() for name, _ in record.rec_headers.headers].count("warc-type") > 1:
            yield DamageError("a record's header runs into the next record")
        elif is_wanted:
            yield pack(_about(record)) + b"\n" + body
    stream.read(1)  # warcio takes damage for the end of the file
    if stream.tell() > end + len(b"\r\n\r\n"):
        raise DamageError(_CUT)
    if kinds - {"warcinfo"} == {"metadata"}:
        raise DamageError("the file holds only metadata, as a WAT file does: give its WARC or WET")


def _with_clear_errors(records: Any) -> Iterator[Any]:
    from warcio.exceptions import ArchiveLoadFailed

    try:
        yield from records
    except (ArchiveLoadFailed, AttributeError) as error:  # the second for want of an address
        raise DamageError("the file is no WARC, or a record's header is broken") from error


def _body(record: Any) -> bytes:
    """Still compressed, since warcio would unpack it without a limit."""
    from warcio.bufferedreaders import ChunkedDataReader

    http = record.http_headers
    is_chunked = http and "chunked" in http.get_header("Transfer-Encoding", "").lower()
    return (ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream).read(
        LARGEST_RECORD + 1
    )


def _about(record: Any) -> Fields | RejectedError:
    warc, http = record.rec_headers, record.http_headers
    url = warc.get_header("WARC-Target-URI")
    content_type = (http or warc).get_header("Content-Type") or "text/html"
    kind = content_type.partition(";")[0].strip().lower()
    status = http.get_statuscode() if http else "200"
    is_text = record.rec_type == "conversion" and kind == "text/plain"
    if status != "200" or not (is_text or "html" in kind):
        return RejectedError("not_a_page", f"{url} gave {status} {kind}")
    if warc.get_header("WARC-Truncated") or warc.get_header("WARC-Segment-Number"):
        return RejectedError("not_a_page", f"the crawler saved only a part of {url}")
    return {
        "id": (warc.get_header("WARC-Record-ID") or "").strip("<>"),
        "url": url,
        "crawled": warc.get_header("WARC-Date"),
        "content_type": None if is_text else content_type,
        "compression": http.get_header("Content-Encoding") if http else None,
    }


def parse(record: bytes) -> Fields:
    line, _, body = record.partition(b"\n")
    about = unpack(line)
    content_type, compression = about.pop("content_type"), about.pop("compression")
    if content_type is None:
        return about | _from_text(body.decode())
    # Some crawlers unpack the body and keep the header.
    if compression and not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        body = _unpacked(body, compression)
    return about | page.parse(body, about["url"], content_type)


def _unpacked(body: bytes, compression: str) -> bytes:
    from urllib3 import HTTPResponse

    headers = {"Content-Encoding": compression}
    return HTTPResponse(io.BytesIO(body), headers, preload_content=False).read(
        page.LARGEST_PAGE + 1
    )


def _from_text(text: str) -> Fields:
    """A WET record has a line for each block of the page, the first of them its title."""
    title, *blocks = text.strip().splitlines() or [""]
    return (
        {"title": without_site_name(title), "text": "\n\n".join(blocks)}
        if blocks
        else {"text": title}
    )


WARC = Format(split, parse, has_named_fields=False)

"""A saved web page, of which trafilatura finds the article."""

from collections.abc import Iterator
from io import BufferedReader
from typing import Any

from ...models.errors import RejectedError, require
from ..fields import Fields
from .format import LARGEST_RECORD, Format, Hints

_LARGEST_PAGE = 8 * 2**20  # finding the article takes about a second a megabyte
# Only a date that the page states: a wider search finds the year in its footer.
_DATES = {"original_date": True, "extensive_search": False, "outputformat": "%Y-%m-%dT%H:%M:%S%z"}


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    require("web", "trafilatura")
    yield stream.read(LARGEST_RECORD + 1)


def parse(record: bytes | str, url: str | None = None) -> Fields:
    from trafilatura import bare_extraction

    if len(record) > _LARGEST_PAGE:
        raise RejectedError("too_large", f"the page exceeds {_LARGEST_PAGE // 2**20} MB")
    page: Any = bare_extraction(
        record, url=url, with_metadata=True, include_comments=False, include_tables=False,
        date_extraction_params=dict(_DATES),
    )  # fmt: skip
    if page is None or not page.text:
        raise RejectedError("empty_text", "the page holds no article")
    return {
        "title": page.title,
        "text": page.text.replace("\n", "\n\n"),
        "url": url or page.url,
        "source": page.sitename or page.hostname,
        "published": page.date,
        "author": page.author,
    }


PAGE = Format(split, parse, has_named_fields=False)

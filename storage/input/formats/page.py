"""A saved web page, of which trafilatura finds the article."""

from collections import Counter
from collections.abc import Iterator
from io import BufferedReader
from typing import Any

from ....models.errors import RejectedError, require
from ....models.text.markup import READING_AIDS, is_hidden
from ..fields import Fields
from .format import LARGEST_RECORD, Format, Hints
from .page_metadata import declared, is_headline

LARGEST_PAGE = 8 * 2**20  # finding the article takes about a second a megabyte
# For a page that declares no time. A wider search would find the year in its footer.
_DATES = {"original_date": True, "extensive_search": False}
_LONGEST_HEADING = 300  # characters; a longer one was left open, and holds the article
_LONGEST_TEASER = 600  # characters
_FEWEST_TEASERS = 3


def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
    require("web", "trafilatura")
    yield stream.read(LARGEST_RECORD + 1)


def parse(record: bytes, url: str | None = None, content_type: str | None = None) -> Fields:
    """`url` and `content_type` are the response's, where a crawler has kept them."""
    from trafilatura import bare_extraction, extract_metadata, load_html
    from trafilatura.utils import detect_encoding
    from w3lib.encoding import html_to_unicode

    if len(record) > LARGEST_PAGE:
        raise RejectedError("too_large", f"the page exceeds {LARGEST_PAGE // 2**20} MB")
    _, html = html_to_unicode(
        content_type, record, auto_detect_fun=lambda data: next(iter(detect_encoding(data)), None)
    )
    tree: Any = load_html(html)
    if tree is None:
        raise RejectedError("empty_text", "the page holds no article")
    _drop_reading_aids(tree)
    guessed = extract_metadata(tree, url, dict(_DATES))
    host = guessed.hostname or ""
    stated = declared(tree, [guessed.sitename or "", host, host.partition(".")[0]])
    teasers = [] if stated.is_article else _teasers(tree)
    _drop_all_but_the_body(tree)
    page: Any = bare_extraction(tree, url=url, include_comments=False, include_tables=False)
    lines = map(str.strip, page.text.splitlines() if page else ())
    paragraphs = [line for line in lines if line and not is_headline(line, stated.headlines)]
    if _is_index(paragraphs, teasers):
        raise RejectedError("index_page", "the page lists other articles, and holds none")
    if not paragraphs:
        raise RejectedError("empty_text", "the page holds no article")
    return {
        "title": next(iter(stated.headlines), guessed.title),
        "text": "\n\n".join(paragraphs),
        "url": url or guessed.url,
        "source": guessed.sitename or guessed.hostname,
        "published": stated.published or guessed.date,
        "author": guessed.author,
    }


def _drop_reading_aids(tree: Any) -> None:
    for aid in list(tree.iter(*READING_AIDS)):
        aid.drop_tree()
    for word in list(tree.iter("ruby", "rb")):
        word.drop_tag()


def _drop_all_but_the_body(tree: Any) -> None:
    # Only for speed: these are most of a page, and trafilatura copies it several times.
    for code in list(tree.iter("script", "style", "svg")):
        if code.get("type") != "application/ld+json":
            code.clear(keep_tail=True)
    for heading in list(tree.iter("h1")):
        if len(_text(heading)) < _LONGEST_HEADING:
            heading.clear(keep_tail=True)
    # Many a page hides all of its article until a script has run.
    half = _prose_length(tree) / 2
    for attribute in tree.xpath("body//@hidden | body//@style | body//p/@class | body//p/*/@class"):
        element = attribute.getparent()
        if is_hidden(element.attrib) and _prose_length(element) <= half:
            element.clear(keep_tail=True)


def _prose_length(element: Any) -> int:
    return sum(len(paragraph.text_content()) for paragraph in element.iter("p"))


def _teasers(tree: Any) -> list[str]:
    """The text of each small block around one heading that links to another page."""
    link = "a[@href and not(starts-with(@href, '#'))]"
    headings = [
        each for each in tree.iter("h2", "h3", "h4") if each.xpath(f".//{link} | ancestor::{link}")
    ]
    held = Counter(block for heading in headings for block in heading.iterancestors())
    teasers = []
    for heading in headings:
        blocks = [block for block in heading.iterancestors() if held[block] == 1]
        teasers.append(
            _text(blocks[-1] if blocks else heading)
            + ("" if blocks or heading.getnext() is None else _text(heading.getnext()))
        )
    return [teaser for teaser in teasers if len(teaser) < _LONGEST_TEASER]


def _is_index(paragraphs: list[str], teasers: list[str]) -> bool:
    """Whether most of what was taken for the article comes from teasers."""
    if len(teasers) < _FEWEST_TEASERS:
        return False
    teased = "".join("".join(teasers).split())
    pieces = ["".join(paragraph.removeprefix("- ").split()) for paragraph in paragraphs[:200]]
    return 3 * sum(len(piece) for piece in pieces if piece in teased) > 2 * sum(map(len, pieces))


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


PAGE = Format(split, parse, has_named_fields=False)

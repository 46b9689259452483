"""HTML in a field, as the text that a reader would see."""

import re
from collections.abc import Mapping

from .document import resolve_entities

# A lone "<b>" may be what an article is about. These are markup, unless a sentence names them.
_SIGN = re.compile(
    r"</(?:p|div|span|a|b|i|u|em|strong|font|small|sub|sup|ruby|li|h[1-6]|td|blockquote|figure"
    r"|section|article|body)>|<(?:br\s?/?|p)>|<(?:img|p|div)\s[\w-]{1,30}=|<img\s",
    re.IGNORECASE,
)
# A bare tag that stands in a sentence as a word does: "a flaw in the <iframe> tag".
_MENTION = re.compile(
    r"<(?:(?<=[\w,] <)|(?<=[\"'`“‘(]<))(/?\w{1,12})>(?= [a-z]|[,.;:\"'`”’)](?!\w))"
    r"(?:(?<!<br>)|(?= tag| element))"
)
_HAS_LAYOUT = re.compile(r"<(?:p|br|div)[\s/>]", re.IGNORECASE)
_CLOSING = re.compile(r"</(\w{1,12})>")
_BLOCKS = frozenset(
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote pre table tr section article"
    " header footer figure main".split()
)
_SEPARATORS = dict.fromkeys(_BLOCKS, "\n\n") | {"td": " ", "th": " "}
READING_AIDS = ("rt", "rp", "rtc")  # how to pronounce a word, set above it
_UNSEEN = frozenset(
    "script style template noscript head title svg iframe nav aside button select figcaption"
    " video audio".split()
).union(READING_AIDS)
_HIDING_STYLE = re.compile(r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden", re.I)
_HIDING_CLASSES = frozenset(("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"))
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def plain_text(text: str) -> str:
    """A text without markup is left as it is."""
    return markup_to_text(text) if has_markup(text) else text


def plain_title(title: str | None) -> str | None:
    if not title:
        return None
    return resolve_entities(plain_text(title)).strip() or None


def has_markup(text: str) -> bool:
    return "<" in text and any(
        not _MENTION.match(text, sign.start()) for sign in _SIGN.finditer(text)
    )


def is_hidden(attributes: Mapping[str, str]) -> bool:
    """Whether an element's own attributes keep it off the screen."""
    return (
        "hidden" in attributes
        or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]) is not None)
        or ("class" in attributes and not _HIDING_CLASSES.isdisjoint(attributes["class"].split()))
    )


def markup_to_text(html: str) -> str:
    """Paragraphs with a blank line between them, without captions, menus, scripts or hidden text."""
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    html = _escape_mentions(html)
    parser = etree.HTMLParser(target=_Text(), huge_tree=True)
    parser.feed(f"<div>{html}")
    text = parser.close()
    paragraphs = _BLANK_LINE.split(text) if _HAS_LAYOUT.search(html) else text.splitlines()
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _escape_mentions(html: str) -> str:
    """An "<iframe>" that is only named, and never closed, would hide all that follows it."""
    if not _MENTION.search(html):
        return html
    markup = {"p", "li", *_CLOSING.findall(html.lower())}
    return _MENTION.sub(
        lambda tag: tag[0] if tag[1].lower().lstrip("/") in markup else f"&lt;{tag[1]}>", html
    )


class _Text:
    """Takes the parser's events, since a tree would have a limit to its depth."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.data = self._pieces.append
        self._unseen = 0  # how deep the parser is within an element that is not shown
        self._shown = 0  # how many pieces came before that element

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen:
            self._unseen += 1
        elif tag in _UNSEEN or (attributes and is_hidden(attributes)):
            self._unseen, self._shown = 1, len(self._pieces)
        elif tag in _SEPARATORS:
            self.data(_SEPARATORS[tag])

    def end(self, tag: str) -> None:
        if self._unseen:
            self._unseen -= 1
            del self._pieces[self._shown :]
        elif tag in _SEPARATORS:
            self.data(_SEPARATORS[tag])

    def close(self) -> str:
        return "".join(self._pieces[: self._shown] if self._unseen else self._pieces)

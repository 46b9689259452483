"""HTML in a field, as the text that a reader would see."""

import re

# A lone "<b>" may be what an article is about. These are markup.
_SIGN = re.compile(
    r"</(?:p|div|span|a|b|i|u|em|strong|li|h[1-6]|td|blockquote|article|body)>|<(?:br\s*/?|p)>|<img\s",
    re.IGNORECASE,
)
_HAS_LAYOUT = re.compile(r"<(?:p|br|div)[\s/>]", re.IGNORECASE)
_BLOCKS = frozenset(
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote pre table tr section article"
    " header footer figure main".split()
)
_UNSEEN = frozenset(
    "script style template noscript head title svg iframe nav aside button select figcaption".split()
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def has_markup(text: str) -> bool:
    return "<" in text and _SIGN.search(text) is not None


def markup_to_text(html: str) -> str:
    """Paragraphs with a blank line between them. Captions, menus and scripts are left out."""
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    parser = etree.HTMLParser(target=_Text(), huge_tree=True)
    parser.feed(f"<div>{html}")
    text = parser.close()
    paragraphs = _BLANK_LINE.split(text) if _HAS_LAYOUT.search(html) else text.splitlines()
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


class _Text:
    """Takes the parser's events, since a tree would have a limit to its depth."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._unseen = 0

    def start(self, tag: str, attributes: object) -> None:
        self._unseen += tag in _UNSEEN
        self._separate(tag)

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        self._separate(tag)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)

    def _separate(self, tag: str) -> None:
        self.data("\n\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

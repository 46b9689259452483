"""One name for each outlet."""

import re

_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)
_SITE = re.compile(
    r"(?:https?://)?(?:(?:www\d?|m|amp|mobile)\.(?=[\w-]+\.))?([\w-]++(?:\.[\w-]{2,}+)++)(?:[/:?#]|$)",
    re.IGNORECASE,
)


def outlet_of(source: str | None, url: str | None = None) -> str | None:
    """A site is named without its `www.`. The address stands in for a missing source."""
    if site := _SITE.match((source or web_address(url) or "").strip()):
        return site[1].lower()
    return " ".join((source or "").split()) or None


def web_address(url: str | None) -> str | None:
    """Any other kind, such as `javascript:`, must not become a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None

"""Writes a briefing as one page. All text is escaped or packed, and the page may load nothing."""

import base64
import hashlib
import json
from pathlib import Path

from jinja2 import Environment

from .briefing import Briefing
from .health import health_of
from .packing import TooManyWordsError, pack

MOST_BYTES = 20_000_000
_SHRINK = 0.95  # a page that is too large is cut a little more than in proportion

ASSETS = Path(__file__).with_name("assets")
# They are joined into one script, in this order.
_SCRIPTS = "dom night search view card reasons articles lists timeline map controls main".split()


def render_page(briefing: Briefing) -> tuple[bytes, Briefing]:
    """The page, and as much of the briefing as fits on it."""
    while True:
        count = len(briefing.kept)
        try:
            page = _render(briefing).encode()
        except TooManyWordsError:
            briefing = briefing.cut(count // 2)
            continue
        if len(page) < MOST_BYTES or count <= 1:
            return page, briefing
        briefing = briefing.cut(max(1, int(count * _SHRINK * MOST_BYTES / len(page))))


def _render(briefing: Briefing) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"number": "{:,}".format, "sha256": _sha256}
    return environment.from_string(_asset("page.html")).render(
        health=health_of(briefing),
        sections=briefing.sections(),
        cut_note=briefing.cut_note(),
        night=pack(briefing),
        land=json.loads(_asset("land.json"))["path"],
        style=_asset("page.css"),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def _asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

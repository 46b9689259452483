"""Renders an output as one page. The template escapes all text, and the page may load nothing."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment

from ...storage.output.overview import Overview

_MOST_BARS = 8
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)


def render(overview: Overview) -> str:
    page, style, script = (
        Path(__file__).with_name(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"number": "{:,}".format, "sha256": _sha256}
    environment.tests["web_address"] = lambda url: bool(url and _WEB_ADDRESS.fullmatch(url))
    manifest, counts = overview.manifest, overview.manifest.counts
    seconds = {stage: round(time, 2) for stage, time in manifest.timings.stage_seconds.items()}
    charts = {
        "Articles by source": overview.sources,
        "Articles by language": counts.languages,
        "Rejects by reason": counts.reject_reasons,
        "Fallbacks by reason": counts.fallbacks,
        "Seconds by stage": seconds,
    }
    return environment.from_string(page).render(
        manifest=manifest,
        stories=overview.stories,
        sources=sorted({source for story in overview.stories for source in story["sources"]}),
        languages=sorted({story["language"] for story in overview.stories} - {None}),
        charts={title: _bars(amounts) for title, amounts in charts.items()},
        style=style,
        script=script,
    )


def _bars(amounts: Mapping[str, float]) -> list[tuple[str, float]]:
    bars: list[tuple[str, float]] = list(Counter(amounts).most_common())
    if len(bars) <= _MOST_BARS + 1:
        return bars
    others = bars[_MOST_BARS:]
    return [*bars[:_MOST_BARS], (f"{len(others):,} others", sum(amount for _, amount in others))]


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

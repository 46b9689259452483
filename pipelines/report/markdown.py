"""Writes a briefing as Markdown that also reads well as plain text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from ..terminal import printable
from .briefing import Briefing, Section
from .health import health_of
from .story import Article, Story
from .wording import counted, day_in_words

_MARKUP = re.compile(
    r"[\\`*_\[\]<>~|#@]|&(?=#?\w{1,32};)"
    r"|^[-+=]"  # a list or an underline, at the start of a line
    r"|:(?=//|[a-z]\w{0,40}:)|(?<=www)\.",  # many readers make links and emoji of these
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?= |$)")
_MARKED_GENRES = ("opinion", "analysis")


def render_markdown(briefing: Briefing, top: int) -> str:
    """All watched stories, and the `top` largest of all."""
    health, stories = health_of(briefing), briefing.stories()
    blocks = ["# The night's briefing", f"{health.day}. {health.extent}. {health.verdict}."]
    for section in briefing.sections():
        blocks += _section(section, stories)
    if largest := stories[:top]:
        which = "largest" if briefing.manifest.stories else "first"
        is_all = len(largest) == briefing.total
        blocks.append(
            "## All stories"
            if is_all
            else f"## The {which} {len(largest):,} of {briefing.total:,} stories"
        )
        blocks += (block for story in largest for block in _card(story))
    lines = [*health.problems, *health.notes]
    lines += (
        f"{table.title}: {'; '.join(f'{label} ({amount:,})' for label, amount in table.rows)}."
        for table in health.tables
    )
    blocks += ["## How the run went", "\n".join(f"- {escape(line)}" for line in lines)]
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """One line that a Markdown reader shows as it is."""
    line = " ".join(printable(text).split())
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))


def _section(section: Section, stories: list[Story]) -> Iterator[str]:
    yield f"## {escape(section.name)}"
    if not section.total:
        yield "No story names it."
    for place in section.about:
        yield from _card(stories[place])
    if section.mentioning:
        yield f"Only mentioned in {counted(len(section.mentioning), 'story', 'stories')}:"
        mentioning = (stories[place] for place in section.mentioning)
        yield "\n".join(
            f"- {_sourced(each.event, each.articles[each.lead])}" for each in mentioning
        )
    if left := section.total - len(section.about) - len(section.mentioning):
        yield f"There was no room for {left:,} more."


def _card(story: Story) -> Iterator[str]:
    yield f"### {escape(story.event)}"
    facts = {
        "Who": story.actor,
        "Where": story.place and story.place.name,
        "When": story.day and day_in_words(story.day),
    }
    parts = [f"{label}: {escape(value)}" for label, value in facts.items() if value]
    if outlets := len(story.outlets):
        parts.append(counted(outlets, "outlet") + (" tonight" if story.is_new is False else ""))
    if len(story.articles) > max(outlets, 1):
        parts.append(counted(len(story.articles), "article"))
    if story.first_outlet and (outlets > 1 or story.is_new is False):
        parts.append(f"First in {escape(story.first_outlet)}")
    if story.is_new is not None:
        parts.append("New" if story.is_new else "Continues")
    if source := _source(story.articles[story.lead]):
        parts.append(f"From {source}")
    if parts:
        yield " · ".join(parts)
    if story.headline:
        yield escape(story.headline)
    if story.sentences and len(story.articles) == 1:
        yield " ".join(escape(text) for text, _ in story.sentences)
    elif story.sentences:
        yield "\n".join(f"- {_sourced(text, story.articles[at])}" for text, at in story.sentences)


def _sourced(text: str, article: Article) -> str:
    return f"{escape(text)} ({source})" if (source := _source(article)) else escape(text)


def _source(article: Article) -> str:
    name = escape(article.outlet or ("the article" if article.url else ""))
    if article.url:
        name = f"[{name}]({quote(article.url, safe=':/?#@!$&+,;=%')})"
    genre = article.genre if article.genre in _MARKED_GENRES else None
    return ", ".join(filter(None, [name, genre]))

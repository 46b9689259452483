"""The night's briefing: its stories, what they hold for the watchlist, and how the run went."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import starmap
from typing import NamedTuple

from ...storage.output.manifest import Manifest
from ...storage.output.overview import Overview
from .outlets import outlet_of
from .story import Story, story_of
from .watchlist import Watchlist

MOST_ARTICLES = 60_000


class Section(NamedTuple):
    """For one watched name. Stories are given by their places in the briefing."""

    name: str
    aliases: list[str]
    about: list[int]
    mentioning: list[int]
    total: int  # with any that the briefing has no room for


@dataclass(frozen=True)
class Briefing:
    manifest: Manifest
    total: int  # stories in the output
    kept: list[Story]  # the watched ones first, since a cut takes from the end
    outlets: Counter[str | None]  # of all articles
    watchlist: Watchlist
    watched: Counter[str]  # how many stories of the output have each name

    def cut(self, count: int) -> "Briefing":
        return replace(self, kept=self.kept[:count])

    def stories(self) -> list[Story]:
        """The largest first, and of equals the newest."""
        return sorted(self.kept, key=_rank)

    def sections(self) -> list[Section]:
        sections = {
            name: Section(name, aliases, [], [], self.watched[name])
            for name, aliases in self.watchlist.aliases.items()
        }
        for place, story in enumerate(self.stories()):
            for name in story.named:
                section = sections[name]
                (section.about if name in story.about else section.mentioning).append(place)
        return list(sections.values())

    def cut_note(self) -> str | None:
        if len(self.kept) == self.total:
            return None
        which = "the largest" if self.manifest.stories else "the first"
        which = f"the watched ones, then {which}" if self.watched else which
        return f"This briefing holds {len(self.kept):,} of the {self.total:,} stories: {which}."


def read_briefing(url: str, watchlist: Watchlist, top: int | None) -> Briefing:
    """With `top`, it keeps only the watched stories and that many of the largest."""
    overview = Overview.open(url)
    named = overview.find(watchlist.named_by) if watchlist.aliases else {}
    rows = overview.stories(named, top, MOST_ARTICLES)
    return Briefing(
        overview.manifest,
        overview.story_count,
        [story_of(row, watchlist, named.get(row["story_id"], set())) for row in rows],
        Counter(starmap(outlet_of, overview.sources())),
        watchlist,
        Counter(name for names in named.values() for name in names),
    )


def _rank(story: Story) -> tuple[int, float]:
    times = (each.published.timestamp() for each in story.articles if each.published)
    return -len(story.articles), -max(times, default=0)

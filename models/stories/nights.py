"""What one night hands on to the next, so that its stories go on under their ids.

That is the signatures of recent articles, a `Past` for each story, and the term counts of forgotten
articles, without which a small night could not tell a rare word from a common one. Time is counted
by the articles' own dates, so a rerun forgets the same stories as the first run did.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Flags
from .assignment import Assignments
from .lead import is_later
from .profiles import TermCounts
from .rows import Past

QUIET_DAYS = 21  # after which a story is forgotten
_QUIET_DAYS_ALONE = 7  # for one of a single article, as most are
_ALL_FOR_DAYS, _KEPT_AFTER = 2, 5  # after so many days, only so many of a story's articles stay
_MOST_BACKGROUND = 5000  # articles

Row = dict[str, Any]


def count_days(published: Iterable[datetime | None]) -> Counter[int]:
    return Counter(when.toordinal() for when in published if when)


def night_of(days: Mapping[int, int], night_before: int) -> int:
    """The median day of its articles. If they have none, or are old ones, it is the next night."""
    counted = zip(sorted(days), accumulate(days[day] for day in sorted(days)), strict=True)
    total = sum(days.values())
    median = next((day for day, count in counted if 2 * count > total), None)
    if median is None or median < night_before - QUIET_DAYS:
        return night_before + 1
    return max(median, night_before)


def is_recent(nights: ArrayLike, tonight: int) -> Flags:
    return tonight - np.asarray(nights) <= QUIET_DAYS


def is_remembered(assignments: Assignments, nights: ArrayLike, tonight: int) -> Flags:
    """For each article, whether the next night is matched against it. Copies add nothing to that."""
    ages, ranks = tonight - np.asarray(nights), assignments["rank"]
    is_wanted = (assignments["duplicate_of"] == 0) & (
        (ages < _ALL_FOR_DAYS) | (ranks < _KEPT_AFTER)
    )
    oldest = np.where(assignments["is_alone"], _QUIET_DAYS_ALONE, QUIET_DAYS)
    return (is_wanted | (ranks == 0)) & (ages <= oldest)


def fade(background: TermCounts) -> TermCounts:
    """Halves the counts, in place, until they are of few articles. So old words give way to new."""
    while background.articles > _MOST_BACKGROUND:
        background.articles //= 2
        background.counts //= 2
    return background


def continued(
    stories: Iterable[Row], pasts: Iterable[Past], tonight: int
) -> tuple[list[Row], list[Past]]:
    """Tonight's rows with what their earlier nights add, and the pasts to hand on."""
    by_id = {past["story_id"]: past for past in pasts}
    rows = [_with_past(story, by_id.get(story["story_id"])) for story in stories]
    for row in rows:
        by_id[row["story_id"]] = Past(
            story_id=row["story_id"],
            total_articles=row["total_articles"],
            first_source=row["first_source"],
            first_published=row["first_published"],
            night=tonight,
        )
    return rows, [past for _, past in sorted(by_id.items()) if is_recent(past["night"], tonight)]


def _with_past(story: Row, past: Past | None) -> Row:
    if past is None:
        return story
    # An article may arrive a night late, and still have been the first.
    came_late = is_later(past["first_published"], story["first_published"])
    dates = filter(None, (past["first_published"], story["first_published"]))
    return story | {
        "first_published": min(dates, default=None),
        "first_source": (story if came_late else past)["first_source"],
        "total_articles": past["total_articles"] + story["new_articles"],
        "is_new": False,
    }

"""How much grouping loses when articles come night by night, against one run of them all.

python benchmarks/nights.py ARTICLES.jsonl.gz...

Each day on which articles were published is a night, or else each tenth of them, by date.
Articles without a date are left out.
"""

import argparse

import numpy as np
from common import print_header, print_row
from mainevent.models.evaluation.bcubed import bcubed
from mainevent.models.evaluation.stories import labelled_signatures
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.stories.grouping import group
from mainevent.models.stories.nights import fade, is_remembered
from mainevent.models.stories.profiles import TermCounts
from mainevent.models.stories.signature import unpack
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.story_examples import read_story_examples
from numpy.typing import NDArray


def night_by_night(signatures: list[bytes], nights: NDArray[np.int64]) -> list[int]:
    """Each article's story, by the steps that `run --previous` takes."""
    stories, index = np.zeros(len(signatures), np.uint64), np.zeros(0, int)
    background = TermCounts()
    for night in np.unique(nights):
        rows = np.append(index, np.flatnonzero(nights == night))
        own = [signatures[row] for row in rows]
        found = group(own, earlier_stories=stories[rows], background=background)
        stories[rows[len(index) :]] = found["story"][len(index) :]
        is_kept = is_remembered(found, nights[rows], night)
        index, background = rows[is_kept], fade(background.add(unpack(own)[~is_kept]))
    return stories.tolist()


def in_tenths(days: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each article, the median day of its tenth."""
    nights = days.copy()
    for rows in np.array_split(np.argsort(days, kind="stable"), 10):
        nights[rows] = np.median(days[rows])
    return nights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    print_header(
        ["Data", "Articles", "Days", "B-cubed F1 in one run", "In ten nights", "A night a day"]
    )
    for path in parser.parse_args().data:
        articles, _ = read_story_examples([path], ArticleReader(), ())
        dated = [each for each in articles if each.published]
        signatures, truth = labelled_signatures(dated, Extractor())
        nights = np.floor(unpack(signatures)["day"]).astype(int)
        found = (
            group(signatures)["story"].tolist(),
            night_by_night(signatures, in_tenths(nights)),
            night_by_night(signatures, nights),
        )
        scores = (f"{100 * bcubed(each, truth).f:.1f}" for each in found)
        print_row(path, len(truth), len(set(nights)), *scores)


if __name__ == "__main__":
    main()

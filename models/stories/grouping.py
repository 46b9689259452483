"""Groups articles into stories. `group` takes every step in memory; on Beam, a shuffle joins them.

1. `TermCounts` adds up how many articles have each term.
2. `profiles_of` cuts signatures down, and `by_partition` sends each to its blocks.
3. `match` scores the pairs within one partition's blocks, and gives edges.
4. `nodes_of` weighs each article's edges against each other, and keeps the best.
5. `assign` clusters the nodes of all articles, on one worker.
6. `assembly.rows_of` makes the rows of `stories` and `links` from each story's members.

An article of an earlier night is a signature with the id of its story. It is matched like any
other, is the original of its copies, keeps its story's id, and gets no row. Two such stories never
join. Between steps 5 and 6, `assignment.joined` can merge stories by a mapping of their ids.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .assignment import Assignments, assign
from .matching import match
from .neighbours import ARTICLE, Articles, Nodes, nodes_of
from .profiles import TermCounts, profiles_of
from .signature import Signatures, unpack
from .weights import StoryModel, load_story_model


def group(
    signatures: Iterable[bytes],
    model: StoryModel | None = None,
    *,
    earlier_stories: ArrayLike = 0,
    background: TermCounts | None = None,
    as_one: bool = False,
) -> Assignments:
    """One for each signature, in their order. `as_one` takes them all for one story.

    `earlier_stories` has a story id for each article of an earlier night, and 0 for the others.
    `background` counts further articles, which are not matched.
    """
    model = model or load_story_model()
    nodes = nodes_in_memory(unpack(signatures), model, earlier_stories, background)
    assignments = assign(nodes, model.threshold, as_one=as_one)
    return assignments[np.argsort(assignments["row"])]


def nodes_in_memory(
    signatures: Signatures,
    model: StoryModel,
    earlier_stories: ArrayLike = 0,
    background: TermCounts | None = None,
) -> Nodes:
    terms = TermCounts().add(signatures)
    edges = match(
        profiles_of(signatures, terms.merge(background) if background else terms), model.pairs
    )
    articles = articles_of(signatures, 0, np.arange(len(signatures)), earlier_stories)
    return nodes_of(articles, edges, model.crowding)


def articles_of(
    signatures: Signatures, batch: int, keys: ArrayLike, earlier_stories: ArrayLike
) -> Articles:
    articles = np.zeros(len(signatures), ARTICLE)
    for name in ("digest", "day", "has_time", "is_agencys_own"):
        articles[name] = signatures[name]
    articles["size"] = np.minimum(signatures["size"], np.iinfo(np.uint16).max)
    articles["batch"], articles["row"] = batch, np.arange(len(signatures))
    articles["key"], articles["story"] = keys, earlier_stories
    return articles

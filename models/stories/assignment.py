"""From all articles' nodes to each one's story, original, earlier version and rank.

This is the step that one worker does alone.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Floats, Ints
from .arrays import Flags, components, firsts, ranks_within
from .clustering import Graph, cluster
from .ids import EarlierIds, story_ids
from .neighbours import ARTICLE, CERTAIN, IS_COPY, IS_VERSION, Nodes
from .profiles import period_of
from .summary import MOST_ACCOUNTS

ASSIGNMENT = np.dtype(
    [
        ("batch", "<u4"),
        ("row", "<u4"),
        ("digest", "<u8"),
        ("story", "<u8"),
        ("rank", "<u4"),  # within the story, from 0 for the most typical article
        ("duplicate_of", "<u8"),  # that article's digest, or 0
        ("update_of", "<u8"),
        ("is_told", "?"),  # whether the story's summary may draw on it
        ("is_earlier", "?"),  # of an earlier night
        ("is_alone", "?"),  # in its story
    ]
)
Assignments = NDArray[np.void]

_NODES_AT_ONCE = 50_000
_NEWEST_TOLD = 2  # of a large story's articles, however untypical they are


def assign(
    nodes: Nodes, threshold: float, earlier_ids: EarlierIds | None = None, *, as_one: bool = False
) -> Assignments:
    """`earlier_ids` has the stories that articles were in when this output was last grouped."""
    order = np.lexsort((nodes["key"], nodes["digest"]))
    every, graph = np.arange(len(nodes)), _graph(nodes, order)
    nodes = nodes[list(ARTICLE.names or ())].astype(ARTICLE)[order]
    originals = _originals(nodes, graph.where(graph.weights == IS_COPY))
    versions = graph.where(graph.weights == IS_VERSION).between(originals)
    graph = _between_originals(graph, originals)
    labels = np.zeros_like(every) if as_one else _stories(nodes, graph, originals, threshold)
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    previous, newest = _versions(nodes, versions.within(labels))

    # The most typical article has most weight on its edges. An update inherits that weight.
    ones, others, weights = graph.within(labels)
    typicality = sum(np.bincount(newest[ends], weights, len(nodes)) for ends in (ones, others))
    is_copy, is_earlier = originals != every, nodes["story"] > 0
    is_current = ~is_copy & ~is_earlier & (newest == every)
    ranks = _ranks(nodes, labels, np.round(typicality, 2), is_current, is_copy)

    found = np.zeros(len(nodes), ASSIGNMENT)
    found[["batch", "row", "digest"]] = nodes[["batch", "row", "digest"]]
    found["story"], found["rank"] = story_ids(labels, nodes, earlier_ids)[labels], ranks
    found["duplicate_of"] = nodes["digest"][originals] * is_copy
    found["update_of"] = nodes["digest"][previous] * (previous != every)
    found["is_told"] = (ranks == 0) | is_current & (ranks < MOST_ACCOUNTS)
    found["is_earlier"], found["is_alone"] = is_earlier, sizes[labels] == 1
    return found


def joined(assignments: Assignments, new_ids: Mapping[int, int]) -> Assignments:
    """With some stories under the id of another. Each keeps its own ranks."""
    found, targets = assignments.copy(), set(new_ids.values())
    stories = found["story"].tolist()
    found["story"] = [new_ids.get(story, story) for story in stories]
    found["is_alone"] &= [story not in new_ids and story not in targets for story in stories]
    return found


def _ranks(
    nodes: Nodes, labels: Ints, typicality: Floats, is_current: Flags, is_copy: Flags
) -> Ints:
    """Current articles come first, then outdated ones, copies and those of earlier nights."""

    def ranks_by(*preferences: NDArray[np.generic]) -> Ints:
        order = np.lexsort((*preferences[::-1], labels))
        ranks = np.empty_like(order)
        ranks[order] = ranks_within(labels[order])
        return ranks

    ranks = ranks_by(nodes["story"] > 0, is_copy, ~is_current, -typicality, ~nodes["size"])
    is_typical = ranks < MOST_ACCOUNTS - _NEWEST_TOLD
    is_left = is_current & ~is_typical
    is_newest = is_left & (ranks_by(~is_left, -nodes["day"], ranks) < _NEWEST_TOLD)
    return ranks_by(~is_typical, ~is_newest, ranks)


def _graph(nodes: Nodes, order: Ints) -> Graph:
    """Between the nodes' places in this order."""
    digests = nodes["digest"][order]
    repeats = np.flatnonzero(digests[1:] == digests[:-1])  # one article, read twice
    pieces = [Graph.of(repeats, repeats + 1, np.full(len(repeats), IS_COPY, np.uint8))]
    for start in range(0, len(order), _NODES_AT_ONCE):
        own = nodes[order[start : start + _NODES_AT_ONCE]]
        rows, places = np.nonzero(own["weights"])
        others = np.searchsorted(digests, own["others"][rows, places])
        pieces.append(Graph.of(start + rows, others, own["weights"][rows, places]))
    return Graph(*map(np.concatenate, zip(*pieces, strict=True)))


def _originals(nodes: Nodes, copies: Graph) -> Ints:
    """That of an earlier night, else the agency's own, else the one that surely came first."""
    families = components(np.array([copies.ones, copies.others]), len(nodes))
    preferences = (
        nodes["story"] == 0,
        ~nodes["is_agencys_own"],
        period_of(nodes)[1],
        ~nodes["size"],
    )
    return firsts(families, *preferences)[families]


def _between_originals(graph: Graph, originals: Ints) -> Graph:
    """Copies follow their original, and add no weight to it."""
    is_between = originals[graph.ones] != originals[graph.others]
    ones, others, weights = graph.where(is_between)
    rows = firsts(originals[ones] * len(originals) + originals[others], ~weights)
    shares = np.minimum(weights[rows], CERTAIN) / np.float32(2 * CERTAIN)
    return Graph.of(originals[ones[rows]], originals[others[rows]], shares).between(originals)


def _stories(nodes: Nodes, graph: Graph, originals: Ints, threshold: float) -> Ints:
    members = np.flatnonzero(originals == np.arange(len(nodes)))
    places = np.searchsorted(members, originals)
    stories, labels = nodes["story"][members], np.arange(len(members))
    fixed = np.flatnonzero(stories)  # each earlier story starts as one group
    _, heads, groups = np.unique(stories[fixed], return_index=True, return_inverse=True)
    labels[fixed] = fixed[heads][groups]
    graph = Graph.of(places[graph.ones], places[graph.others], graph.weights)
    return cluster(graph, labels, nodes["day"][members], stories > 0, threshold)[places]


def _versions(nodes: Nodes, versions: Graph) -> tuple[Ints, Ints]:
    """For each article, the version before it and the newest one. Each may be itself."""
    reports = components(np.array([versions.ones, versions.others]), len(nodes))
    starts, ends = period_of(nodes)
    previous, newest = np.arange(len(nodes)), np.arange(len(nodes))
    rows = np.flatnonzero((np.bincount(reports)[reports] > 1) & ~np.isnan(starts))
    rows = rows[np.lexsort((ends[rows], reports[rows]))]
    is_update = (reports[rows[1:]] == reports[rows[:-1]]) & (starts[rows[1:]] >= ends[rows[:-1]])
    previous[rows[1:][is_update]] = rows[:-1][is_update]
    is_last = ~np.append(is_update, False)[: len(rows)]
    newest[rows] = rows[is_last][np.cumsum(is_last) - is_last]
    return previous, newest

"""How deep outlines go, and how long their levels and chunks are."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from ..words import count_words
from .tree import Node


def outline_statistics(outlines: Iterable[tuple[str, Node]]) -> dict[str, dict[str, float]]:
    """Over texts with their trees. Lengths are in words, and a level's is of its nodes' own text."""
    depths: list[int] = []
    levels: defaultdict[int, list[int]] = defaultdict(list)
    chunks: dict[int, list[int]] = {1: [], 2: []}
    for text, root in outlines:
        depths.append(root.height)
        for depth, node in root.walk():
            if depth:
                levels[depth].append(count_words(text[node.start : node.own_end]))
        for joined, lengths in chunks.items():
            lengths += filter(
                None, (count_words(text[node.start : end]) for node, end in root.chunks(joined))
            )
    measures = {
        "depth": depths,
        **{f"level_{depth}_words": levels[depth] for depth in sorted(levels)},
        **{f"chunks_{joined}_words": lengths for joined, lengths in chunks.items()},
    }
    return {
        name: {"count": len(values), "min": min(values), "mean": fmean(values), "max": max(values)}
        for name, values in measures.items()
        if values
    }

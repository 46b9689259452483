"""Joins the stories of different languages that report one event, by one vector for each story.

The vectors are those of Reimers and Gurevych, "Making Monolingual Sentence Embeddings Multilingual
using Knowledge Distillation" (2020). Near ones are found with a forest of random projection trees.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints
from .assignment import Assignments, joined

if TYPE_CHECKING:
    from ..embedding.embedder import Embedder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAD_COLUMNS = ("title", "candidates", "language", "published")
_TOKENS = 64
# Two groups of stories join if one pair of them has the first cosine, and all have the second on average.
_ALIKE, _ALIKE_ON_AVERAGE = 0.55, 0.45
_MOST_DAYS_APART = 3
_UNSEEN_STORIES = 10  # so that the mean of a language with few stories is not their own content
_TREES, _LEAF, _NEIGHBOURS = 8, 2048, 8

Vectors = NDArray[np.floating]


class Meaning(NamedTuple):
    """What joining knows of a story. All of it is from its most typical article."""

    story: int
    language: str | None
    day: float  # NaN if unknown
    vector: bytes


def meanings_of(stories: Sequence[int], leads: Sequence[Mapping[str, Any]]) -> list[Meaning]:
    """`leads` has the `LEAD_COLUMNS` of each story's most typical article."""
    vectors = _embedder().embed(list(map(_opening, leads)), "mean").astype("<f2")
    days = [lead["published"].timestamp() / 86_400 if lead["published"] else nan for lead in leads]
    return [
        Meaning(story, lead["language"], day, vector.tobytes())
        for story, lead, day, vector in zip(stories, leads, days, vectors, strict=True)
    ]


def joined_in_memory(assignments: Assignments, digests: Sequence[Mapping[str, Any]]) -> Assignments:
    """With the stories of different languages joined. There is a digest for each assignment."""
    leads = np.flatnonzero(assignments["rank"] == 0).tolist()
    meanings = meanings_of(assignments["story"][leads].tolist(), [digests[row] for row in leads])
    return joined(assignments, join_languages(meanings))


def join_languages(meanings: Sequence[Meaning], in_use: Set[int] = frozenset()) -> dict[int, int]:
    """The new id of each story that joins another. Two stories of one language never join.

    An id that is `in_use` is never given up.
    """
    meanings = sorted(meanings, key=lambda each: (each.story not in in_use, each.story))
    names, languages = np.unique([each.language or "" for each in meanings], return_inverse=True)
    if len(names) < 2:
        return {}
    vectors = _centred(meanings, languages)
    days = np.array([each.day for each in meanings], np.float32)
    groups: dict[int, list[int]] = {}
    for one, other in _near_pairs(vectors, languages, days):
        ones, others = groups.get(one, [one]), groups.get(other, [other])
        if not {*languages[ones]}.isdisjoint(languages[others]):
            continue
        if meanings[ones[0]].story in in_use and meanings[others[0]].story in in_use:
            continue  # one of the two ids would be lost
        if _cosines(vectors[ones], vectors[others]).mean() >= _ALIKE_ON_AVERAGE:
            joined = sorted(ones + others)
            groups.update(dict.fromkeys(joined, joined))
    return {
        meanings[place].story: meanings[group[0]].story
        for place, group in groups.items()
        if place != group[0]
    }


def _opening(lead: Mapping[str, Any]) -> str:
    """The top of the article. Its main event would vary more, since the ranker knows few languages."""
    sentences = " ".join(each["text"] for each in lead["candidates"][:3])
    return f"{lead['title']}. {sentences}" if lead["title"] else sentences


@cache
def _embedder() -> "Embedder":
    from ..embedding.embedder import Embedder  # ONNX Runtime is slow to import

    return Embedder(MODEL, last_layers=1, most_tokens=_TOKENS)


def _centred(meanings: Sequence[Meaning], languages: Ints) -> Vectors:
    """Of length one, and without what all of a language's stories share."""
    vectors = np.array([np.frombuffer(each.vector, "<f2") for each in meanings])
    for language in range(languages.max() + 1):
        own = np.flatnonzero(languages == language)
        mean = vectors[own].sum(axis=0, dtype=np.float32) / (len(own) + _UNSEEN_STORIES)
        for rows in np.array_split(own, 1 + len(own) // _LEAF):
            centred = vectors[rows] - mean
            vectors[rows] = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return vectors


def _near_pairs(vectors: Vectors, languages: Ints, days: Vectors) -> list[list[int]]:
    """Stories that are alike, in different languages and close in time. The most alike come first."""
    generator, every = np.random.default_rng(0), np.arange(len(vectors))
    pairs, scores = [], []
    for _ in range(_TREES if len(every) > _LEAF else 1):
        for rows in _leaves(vectors, every, generator):
            cosines = _cosines(vectors[rows], vectors[rows])
            is_far = np.abs(days[rows, None] - days[rows]) > _MOST_DAYS_APART
            cosines[is_far | (languages[rows, None] == languages[rows])] = 0
            count = min(_NEIGHBOURS, len(rows))
            nearest = np.argpartition(cosines, -count)[:, -count:]
            ones, ranks = np.nonzero(np.take_along_axis(cosines, nearest, axis=1) >= _ALIKE)
            others = nearest[ones, ranks]
            pairs.append(np.sort([rows[ones], rows[others]], axis=0).T)
            scores.append(cosines[ones, others])
    distinct, places = np.unique(np.concatenate(pairs), axis=0, return_index=True)
    return distinct[np.argsort(-np.concatenate(scores)[places].round(4), kind="stable")].tolist()


def _leaves(vectors: Vectors, rows: Ints, generator: np.random.Generator) -> Iterator[Ints]:
    """Halves the rows, along the line between two of them, until few are left."""
    if len(rows) <= _LEAF:
        yield rows
        return
    one, other = vectors[generator.choice(rows, 2, replace=False)]
    batches = np.array_split(rows, len(rows) // _LEAF)
    heights = np.concatenate([_cosines(vectors[batch], one - other) for batch in batches])
    for half in np.array_split(rows[heights.argsort(kind="stable")], 2):
        yield from _leaves(vectors, half, generator)


def _cosines(ones: Vectors, others: Vectors) -> Vectors:
    return ones.astype(np.float32) @ others.astype(np.float32).T

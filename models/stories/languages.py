"""Joins the stories of different languages that report one event, by one vector for each story.

The vectors are those of Reimers and Gurevych, "Making Monolingual Sentence Embeddings Multilingual
using Knowledge Distillation" (2020). Near ones are found with a forest of random projection trees.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints

if TYPE_CHECKING:
    from ..embedding.embedder import Embedder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TOKENS = 64
_ALIKE = 0.6  # the mean cosine from which two groups of stories join
_MOST_DAYS_APART = 3
_UNSEEN_STORIES = 10  # so that the mean of a language with few stories is not their own content
_TREES, _LEAF, _NEIGHBOURS = 8, 2048, 8

Vectors = NDArray[np.floating]


class Profile(NamedTuple):
    """What joining knows of a story."""

    story: int
    language: str | None
    first_day: float  # NaN if unknown
    last_day: float
    vector: bytes
    is_earlier: bool = False  # its id is in use already


def embed(texts: Sequence[str]) -> list[bytes]:
    return [row.tobytes() for row in _embedder().embed(texts, "mean").astype("<f2")]


def join_languages(profiles: Sequence[Profile]) -> dict[int, int]:
    """The new id of each story that joins another. Two stories of one language never join."""
    profiles = sorted(profiles, key=lambda each: (not each.is_earlier, each.story))
    names, languages = np.unique([each.language or "" for each in profiles], return_inverse=True)
    if len(names) < 2:
        return {}
    vectors = _centred(profiles, languages)
    days = np.array([(each.first_day, each.last_day) for each in profiles], np.float32)
    groups: dict[int, list[int]] = {}
    for one, other in _near_pairs(vectors, languages, days):
        ones, others = groups.get(one, [one]), groups.get(other, [other])
        if not {*languages[ones]}.isdisjoint(languages[others]):
            continue
        if profiles[ones[0]].is_earlier and profiles[others[0]].is_earlier:
            continue  # one of the two ids would be lost
        if _cosines(vectors[ones], vectors[others]).mean() >= _ALIKE:
            joined = sorted(ones + others)
            groups.update(dict.fromkeys(joined, joined))
    return {
        profiles[place].story: profiles[group[0]].story
        for place, group in groups.items()
        if place != group[0]
    }


@cache
def _embedder() -> "Embedder":
    from ..embedding.embedder import Embedder  # ONNX Runtime is slow to import

    return Embedder(MODEL, last_layers=1, most_tokens=_TOKENS)


def _centred(profiles: Sequence[Profile], languages: Ints) -> Vectors:
    """Of length one, and without what all of a language's stories share."""
    vectors = np.array([np.frombuffer(each.vector, "<f2") for each in profiles])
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
            is_after = days[rows, :1] - days[rows, 1] > _MOST_DAYS_APART
            cosines[is_after | is_after.T | (languages[rows, None] == languages[rows])] = 0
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

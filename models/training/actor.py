"""Fits the choice of the event's actor, and measures it by cross-validation."""

import zlib
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ..errors import UsageError
from ..evaluation.names import actor_figures, is_same_actor
from ..event.actor import LEAST_SURE_OF_ACTOR, candidates
from ..event.choice import Candidate, likeliest
from ..extractive.heads import Features
from ..text.document import Document
from ..text.stop_words import ENGLISH
from ..text.words import words
from .logistic import FOLDS, Rows, Words, cross_validate

_FEWEST_ARTICLES = 20
_FEWEST_USES = 3  # of a feature that gets a weight
_PENALTY = 6.0
_NEARLY_BEST = 0.7  # of the best share of words, from which a candidate is right


class ActorExample(NamedTuple):
    document: Document
    main: int  # the sentence that the ranker chose
    actor: str


def train_actor(
    examples: Sequence[ActorExample], seed: int = 0, model: str = ""
) -> tuple[dict[str, float], dict[str, float]]:
    """The weights, and held-out figures. `model` is a folder with the tagger to use."""
    lists = [candidates(each.document, each.main, model) for each in examples]
    marks = [_marks(own, each.actor) for own, each in zip(lists, examples, strict=True)]
    if (usable := sum(map(any, marks))) < _FEWEST_ARTICLES:
        raise UsageError(
            f"the actor needs {_FEWEST_ARTICLES} articles that name their `actor`, not {usable}"
        )
    sizes = list(map(len, lists))
    counter = CountVectorizer(analyzer=list, min_df=_FEWEST_USES, dtype=np.float32)  # pyright: ignore[reportArgumentType]
    counts = counter.fit_transform([each.cues for own in lists for each in own])
    folds = [zlib.crc32(f"{seed} {each.document.text[:200]}".encode()) % FOLDS for each in examples]
    rows = Rows(
        Features((), np.zeros((sum(sizes), 0))),
        labels=np.array([mark for own in marks for mark in own]),
        weights=np.ones(sum(sizes)),
        folds=np.repeat(folds, sizes),
        words=Words(counter.get_feature_names_out().tolist(), sparse.csr_array(counts)),
        lists=np.repeat(np.arange(len(lists)), sizes),
    )
    head, held_out = cross_validate(rows, 1, _PENALTY)
    found = [
        likeliest(own, scores.tolist(), LEAST_SURE_OF_ACTOR) if own else None
        for own, scores in zip(lists, np.split(held_out, np.cumsum(sizes)[:-1]), strict=True)
    ]
    figures = actor_figures(zip(found, (each.actor for each in examples), strict=True))
    return head.words, figures | {"among_candidates": fmean(map(any, marks))}


def _marks(options: list[Candidate[str]], actor: str) -> list[bool]:
    """Of the candidates that name the actor, those that share the most of their words with it."""
    true = set(words(actor)) - ENGLISH
    shares = [
        len(own & true) / len(own | true) if is_same_actor(each.text, actor) and own & true else 0
        for each in options
        for own in [set(words(each.text)) - ENGLISH]
    ]
    return [share > 0 and share >= max(shares) * _NEARLY_BEST for share in shares]

"""Fits the model that groups articles, on feeds whose true stories are known."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from ..errors import UsageError
from ..evaluation.bcubed import bcubed
from ..extractive.heads import Features, Head
from ..stories.arrays import Flags, distinct
from ..stories.assignment import assign
from ..stories.blocking import candidate_pairs
from ..stories.copies import UNRELATED, relations
from ..stories.grouping import nodes_in_memory
from ..stories.matching import match
from ..stories.neighbours import Nodes, crowding_features
from ..stories.network import Network
from ..stories.pairs import pair_features
from ..stories.profiles import Profiles, TermCounts, profiles_of
from ..stories.signature import Signatures, unpack
from ..stories.weights import StoryModel
from ..text.terms import Floats, Ints
from .logistic import FOLDS

_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4)
_FEWEST_STORIES = 2 * FOLDS  # with two or more articles
# How many articles a sample has, and how many samples are drawn for each way of dating them.
_SAMPLES = {
    15: {"true": 8, "one night": 24, "none": 4},
    100: {"true": 2, "one night": 4, "none": 2},
    600: {"true": 1, "one night": 1, "none": 1, "some wrong": 1},
}
_SAMPLE_WEIGHT, _WRONG_EVERY = 0.6, 8
_NETWORKS = 3  # whose mean varies less from seed to seed
_HIDDEN_UNITS, _PENALTY, _EPOCHS, _BATCHES = 12, 0.05, 25, 150

Pairs = tuple[Features, Ints]  # and their (2, pairs) articles


@dataclass(frozen=True)
class Feed:
    """Articles that are grouped together, each once and in the order of their digests."""

    signatures: Signatures
    stories: Ints
    folds: Ints
    weight: float

    @classmethod
    def of(cls, signed: Sequence[bytes], stories: Sequence[int], seed: int) -> "Feed":
        signatures = unpack(signed)
        rows = distinct(signatures["digest"])
        labels = np.unique(stories, return_inverse=True)[1][rows]
        folds = np.random.default_rng(seed).permutation(labels.max() + 1)[labels] % FOLDS
        return cls(signatures[rows], labels, folds, (1000 / len(rows)) ** 0.25)

    def samples(self, generator: np.random.Generator) -> Iterator["Feed"]:
        """Labelled data spans years, and most articles have a match. A night is not like that."""
        for size, counts in _SAMPLES.items():
            for dating in (way for way, count in counts.items() for _ in range(count)):
                rows = np.sort(generator.permutation(len(self))[: min(size, len(self) // 3 + 1)])
                signatures = _dated(self.signatures[rows], self.stories[rows], dating)
                yield Feed(signatures, self.stories[rows], self.folds[rows], _SAMPLE_WEIGHT)

    def __len__(self) -> int:
        return len(self.stories)

    @cached_property
    def profiles(self) -> Profiles:
        return profiles_of(self.signatures, TermCounts().add(self.signatures))

    @cached_property
    def pairs(self) -> Pairs:
        """Those that matching would score. Copies and templates are told by rules."""
        values, pairs, names = [], [], ()
        for batch in candidate_pairs(self.profiles, np.arange(len(self))):
            ones, others = self.profiles[batch]
            names, own = features = pair_features(ones, others)
            is_scored = relations(ones, others, features.column("terms")) == UNRELATED
            values.append(own[is_scored].astype(np.float32))
            pairs.append(batch[:, is_scored])
        return Features(names, np.vstack(values)), np.hstack(pairs)

    def edges(self, network: Network) -> Pairs:
        edges = match(self.profiles, network)
        edges = edges[edges["relation"] == UNRELATED]
        articles = np.searchsorted(self.profiles["digest"], [edges["own"], edges["other"]])
        return crowding_features(edges), articles

    def score(self, nodes: Nodes, threshold: float) -> float:
        found = assign(nodes, threshold)
        return 100 * bcubed(found["story"].tolist(), self.stories[found["row"]].tolist()).f


def train_stories(
    feeds: Mapping[str, Feed], seed: int
) -> tuple[StoryModel, dict[str, dict[str, float]]]:
    """The model, and each feed's B-cubed F1 by models that never saw an article's own story."""
    whole, generator = list(feeds.values()), np.random.default_rng(seed)
    if sum(np.count_nonzero(np.bincount(feed.stories) > 1) for feed in whole) < _FEWEST_STORIES:
        raise UsageError(f"the data needs {_FEWEST_STORIES} stories of two or more articles")
    taught = [*whole, *(sample for feed in whole for sample in feed.samples(generator))]
    held_out: list[Nodes] = []
    for fold in range(FOLDS):
        model = _fit(taught, fold, seed)
        nodes = [nodes_in_memory(feed.signatures, model) for feed in whole]
        held_out = held_out or nodes
        for feed, kept, new in zip(whole, held_out, nodes, strict=True):
            kept[feed.folds == fold] = new[feed.folds == fold]

    scores = {
        threshold: [feed.score(own, threshold) for feed, own in zip(whole, held_out, strict=True)]
        for threshold in _THRESHOLDS
    }
    threshold = max(scores, key=lambda each: sum(scores[each]))
    figures = {name: {"bcubed": f} for name, f in zip(feeds, scores[threshold], strict=True)}
    return replace(_fit(taught, None, seed), threshold=threshold), figures


def _dated(signatures: Signatures, stories: Ints, dating: str) -> Signatures:
    if dating == "one night":
        first_days = np.full(stories.max() + 1, np.nan)
        np.fmin.at(first_days, stories, np.floor(signatures["day"]))
        signatures["event_day"] -= first_days[stories]
        signatures["day"] %= 1
    elif dating == "some wrong":
        signatures["day"][::_WRONG_EVERY] -= 365
        signatures["event_day"][::_WRONG_EVERY] -= 365
    elif dating == "none":
        signatures["day"] = signatures["event_day"] = np.nan
    return signatures


def _fit(feeds: list[Feed], left_out: int | None, seed: int) -> StoryModel:
    def examples(pairs: list[Pairs]) -> tuple[Features, Flags, Floats]:
        values, labels, weights = [], [], []
        for feed, (features, articles) in zip(feeds, pairs, strict=True):
            is_used = (feed.folds[articles] != left_out).all(axis=0)
            stories = feed.stories[articles[:, is_used]]
            values.append(features.values[is_used])
            labels.append(stories[0] == stories[1])
            # Neither a large story nor a large feed should outweigh the rest.
            weights.append(
                feed.weight**2 * np.bincount(feed.stories)[stories].prod(axis=0) ** -0.25
            )
        if len(np.unique(np.hstack(labels))) < 2:
            raise UsageError(
                "the data needs alike articles, both of one story and of different ones"
            )
        features = Features(pairs[0][0].names, np.vstack(values).astype(float))
        return features, np.hstack(labels), np.hstack(weights)

    network = _network(*examples([feed.pairs for feed in feeds]), seed)
    return StoryModel(network, _head(*examples([feed.edges(network) for feed in feeds])), 0)


def _network(features: Features, labels: Flags, weights: Floats, seed: int) -> Network:
    mean, spread = features.values.mean(axis=0), features.values.std(axis=0)
    # A feature that hardly varies here must not count for much where it does.
    scale = np.where(spread > 0, 1 / np.maximum(spread, 0.05), 0)
    size = min(max(len(labels) // _BATCHES, 32), len(labels))
    settings: dict[str, Any] = {"alpha": _PENALTY, "batch_size": size, "max_iter": _EPOCHS}
    network = partial(MLPClassifier, (_HIDDEN_UNITS,), "tanh", learning_rate_init=0.01, **settings)
    values = ((features.values - mean) * scale).astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted: list[Any] = [
            network(random_state=seed + number).fit(values, labels, weights)
            for number in range(_NETWORKS)
        ]
    # Side by side, their hidden units make one network that gives their mean.
    slopes = np.hstack([each.coefs_[0] for each in fitted]) * scale[:, None]
    biases = np.hstack([each.intercepts_[0] for each in fitted]) - mean @ slopes
    outputs = np.vstack([each.coefs_[1] for each in fitted], dtype=float).ravel() / _NETWORKS
    return Network(
        dict(zip(features.names, slopes.round(4).tolist(), strict=True)),
        biases.round(4).tolist(),
        outputs.round(4).tolist(),
        round(fmean(each.intercepts_[1].item() for each in fitted), 4),
    )


def _head(features: Features, labels: Flags, weights: Floats) -> Head:
    fitted = LogisticRegression(solver="newton-cholesky").fit(features.values, labels, weights)
    bias, *slopes = np.append(fitted.intercept_, fitted.coef_).round(4).tolist()
    return Head(dict(zip(features.names, slopes, strict=True)), bias)

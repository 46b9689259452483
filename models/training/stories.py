"""Fits the model that groups articles, on feeds whose true stories are known."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.linear_model import LogisticRegression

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
from ..stories.pairs import pair_features
from ..stories.profiles import Profiles, TermCounts, profiles_of
from ..stories.signature import Signatures, unpack
from ..stories.weights import StoryModel
from ..text.terms import Floats, Ints
from .logistic import FOLDS

_THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.4)
_SAMPLES = ((15, (8, 12, 4)), (100, (2, 3, 2)), (600, (1, 0, 1)))  # articles in each, and how many
_W = 0.6
_FEWEST_STORIES = 2 * FOLDS  # with two or more articles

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
        """Labelled data spans years, and nearly each article has a match. A night is not like that."""
        for size, counts in _SAMPLES:
            for change in (
                [_as_it_is] * counts[0] + [_in_one_night] * counts[1] + [_without_dates] * counts[2]
            ):
                rows = generator.permutation(len(self.stories))[: min(size, len(self.stories) // 3)]
                rows.sort()
                signatures = self.signatures[rows]
                change(signatures, self.stories[rows])
                yield Feed(signatures, self.stories[rows], self.folds[rows], _W)

    @cached_property
    def profiles(self) -> Profiles:
        return profiles_of(self.signatures, TermCounts().add(self.signatures))

    @property
    def weights(self) -> Floats:
        """So that neither a large story nor a large feed outweighs the rest."""
        return self.weight * np.bincount(self.stories)[self.stories] ** -0.25

    def score(self, nodes: Nodes, threshold: float) -> float:
        found = assign(nodes, threshold)
        return 100 * bcubed(found["story"].tolist(), self.stories[found["row"]].tolist()).f


def train_stories(feeds: Mapping[str, Feed]) -> tuple[StoryModel, dict[str, dict[str, float]]]:
    """The model, and each feed's B-cubed F1 with heads that never saw an article's own story."""
    every = list(feeds.values())
    if sum(np.count_nonzero(np.bincount(feed.stories) > 1) for feed in every) < _FEWEST_STORIES:
        raise UsageError(f"the data needs {_FEWEST_STORIES} stories of two or more articles")
    generator = np.random.default_rng(0)
    taught = [*every, *(sample for feed in every for sample in feed.samples(generator))]
    pairs = list(map(_pairs, taught))
    held_out: list[Nodes] = []
    for fold in range(FOLDS):
        model = _fit(taught, pairs, lambda feed, fold=fold: feed.folds != fold)
        nodes = [nodes_in_memory(feed.signatures, model) for feed in every]
        held_out = held_out or nodes
        for feed, kept, new in zip(every, held_out, nodes, strict=True):
            kept[feed.folds == fold] = new[feed.folds == fold]

    scores = {
        threshold: [feed.score(own, threshold) for feed, own in zip(every, held_out, strict=True)]
        for threshold in _THRESHOLDS
    }
    threshold = max(scores, key=lambda each: sum(scores[each]))
    model = _fit(taught, pairs, lambda feed: feed.folds >= 0)
    figures = {name: {"bcubed": f} for name, f in zip(feeds, scores[threshold], strict=True)}
    return replace(model, threshold=threshold), figures


def _as_it_is(signatures: Signatures, stories: Ints) -> None:
    pass


def _in_one_night(signatures: Signatures, stories: Ints) -> None:
    first_days = np.full(stories.max(initial=0) + 1, np.nan)
    np.fmin.at(first_days, stories, np.floor(signatures["day"]))
    signatures["event_day"] -= first_days[stories]
    signatures["day"] %= 1


def _without_dates(signatures: Signatures, stories: Ints) -> None:
    signatures["day"] = signatures["event_day"] = np.nan


def _pairs(feed: Feed) -> Pairs:
    """Those that matching would score. Copies and templates are told by rules."""
    values, pairs, names = [], [], ()
    for batch in candidate_pairs(feed.profiles, np.arange(len(feed.profiles))):
        ones, others = feed.profiles[batch]
        names, own = features = pair_features(ones, others)
        is_scored = relations(ones, others, features.column("terms")) == UNRELATED
        values.append(own[is_scored].astype(np.float32))
        pairs.append(batch[:, is_scored])
    return Features(names, np.vstack(values)), np.hstack(pairs)


def _fit(feeds: list[Feed], pairs: list[Pairs], is_used: Callable[[Feed], Flags]) -> StoryModel:
    def head(rows: list[Pairs], names: Sequence[str]) -> Head:
        values, labels, weights = [], [], []
        for feed, (features, articles) in zip(feeds, rows, strict=True):
            own = is_used(feed)[articles].all(axis=0)
            values.append(features.values[own][:, list(map(features.names.index, names))])
            labels.append(np.equal(*feed.stories[articles[:, own]]))
            weights.append(feed.weights[articles[:, own]].prod(axis=0))
        return _logistic(names, np.vstack(values), np.hstack(labels), np.hstack(weights))

    names = pairs[0][0].names
    common = [name for name in names if not name.endswith("_rare")]
    model = StoryModel(head(pairs, names), head(pairs, common), Head({}, 0), 0)
    edges = [_edges(feed, model) for feed in feeds]
    return replace(model, crowding=head(edges, edges[0][0].names))


def _edges(feed: Feed, model: StoryModel) -> Pairs:
    edges = match(feed.profiles, model)
    edges = edges[edges["relation"] == UNRELATED]
    articles = np.searchsorted(feed.profiles["digest"], [edges["own"], edges["other"]])
    return crowding_features(edges), articles


def _logistic(names: Sequence[str], values: Floats, labels: Flags, weights: Floats) -> Head:
    if len(np.unique(labels)) < 2:
        raise UsageError("the data needs alike articles, both of one story and of different ones")
    fitted = LogisticRegression(solver="newton-cholesky").fit(values.astype(float), labels, weights)
    bias, *slopes = np.append(fitted.intercept_, fitted.coef_).round(3).tolist()
    return Head(dict(zip(names, slopes, strict=True)), bias)

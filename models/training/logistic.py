"""Fits heads, and scores each row with a head that never saw its article."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.feature_extraction.text import CountVectorizer

from ..extractive.heads import Features, Head, sigmoid
from ..extractive.wording import word_features
from ..text.terms import Floats, Ints

FOLDS = 5
_FEWEST_USES = 6  # of a word that gets a weight
_SMALLEST_WEIGHT = 0.01  # of a word that keeps it
_POINTWISE_SHARE = 0.2
_ITERATIONS = 150
_TYPICAL_CURVATURE = 0.05  # of the loss, for one row

Loss = Callable[[Floats], tuple[float, Floats]]  # from log odds to the loss and its gradient


class Rows(NamedTuple):
    features: Features
    labels: NDArray[np.bool_]
    weights: Floats  # 0 for a row that is only to be scored
    folds: Ints
    words: "Words | None" = None
    lists: Ints | None = None  # ascending; if given, what counts most is the best row of each


class Words(NamedTuple):
    names: Sequence[str]
    counts: Any  # sparse (rows, names)

    @classmethod
    def of(cls, rows: Sequence[Any], split: Callable[[Any], Any] = word_features) -> "Words":
        counter = CountVectorizer(analyzer=split, dtype=np.float32)  # pyright: ignore[reportArgumentType]
        counts = sparse.csr_array(counter.fit_transform(rows))
        common = np.flatnonzero(np.bincount(counts.indices) >= _FEWEST_USES)
        return cls(counter.get_feature_names_out()[common].tolist(), counts[:, common])


def cross_validate(rows: Rows, penalty: float, word_penalty: float = 1) -> tuple[Head, Floats]:
    """The head of all rows, and each row's log odds by a head of the other folds."""
    dense = rows.features.values.astype(np.float32, copy=False)
    words = rows.words or Words([], sparse.csr_array((len(dense), 0), dtype=np.float32))
    width, held_out = dense.shape[1], np.zeros(len(dense))
    penalties = np.r_[1e-3, np.full(width, penalty), np.full(len(words.names), word_penalty)]

    def fit(is_used: NDArray[np.bool_]) -> Floats:
        used = np.flatnonzero(is_used & (rows.weights > 0))
        own, counts, loss = dense[used], words.counts[used], _loss(rows, used)
        # Centred and scaled by their curvature, the weights converge in a tenth of the steps.
        centre = own.mean(axis=0)
        own -= centre
        curvature = own.T @ own * _TYPICAL_CURVATURE + penalty * np.eye(width)
        basis = np.linalg.inv(np.linalg.cholesky(curvature)).T
        scales = 1 / np.sqrt(counts.sum(axis=0) * _TYPICAL_CURVATURE + word_penalty)
        bias_scale = 1 / np.sqrt(len(used) * _TYPICAL_CURVATURE)

        def unpacked(point: Floats) -> Floats:
            return np.r_[
                point[0] * bias_scale, basis @ point[1 : 1 + width], point[1 + width :] * scales
            ]

        def objective(point: Floats) -> tuple[float, Floats]:
            vector = unpacked(point)
            value, slopes = loss(_log_odds(vector, own, counts))
            slopes = slopes.astype(np.float32)
            gradient = np.r_[slopes.sum(), slopes @ own, slopes @ counts] + penalties * vector
            return value + penalties @ vector**2 / 2, np.r_[
                gradient[0] * bias_scale,
                gradient[1 : 1 + width] @ basis,
                gradient[1 + width :] * scales,
            ]

        options = {"maxiter": _ITERATIONS, "ftol": 1e-6}
        start = np.zeros(len(penalties))
        vector = unpacked(
            optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
        )
        vector[0] -= centre @ vector[1 : 1 + width]
        return vector

    for fold in range(FOLDS):
        own = np.flatnonzero(rows.folds == fold)
        held_out[own] = _log_odds(fit(rows.folds != fold), dense[own], words.counts[own])
    bias, *weights = fit(rows.folds >= 0).round(4).tolist()
    by_word = zip(words.names, weights[width:], strict=True)
    return Head(
        dict(zip(rows.features.names, weights, strict=False)),
        bias,
        {word: round(weight, 3) for word, weight in by_word if abs(weight) >= _SMALLEST_WEIGHT},
    ), held_out


def _log_odds(vector: Floats, dense: NDArray[np.float32], counts: Any) -> Floats:
    weights, by_word = np.split(vector[1:].astype(np.float32), [dense.shape[1]])
    return (dense @ weights + counts @ by_word).astype(float) + vector[0]


def _loss(rows: Rows, used: Ints) -> Loss:
    labels, weights = rows.labels[used], rows.weights[used]

    def pointwise(log_odds: Floats) -> tuple[float, Floats]:
        value = weights @ (np.logaddexp(0, log_odds) - labels * log_odds)
        return float(value), weights * (sigmoid(log_odds) - labels)

    if rows.lists is None:
        return pointwise
    _, starts, lists = np.unique(rows.lists[used], return_index=True, return_inverse=True)
    list_weights = weights[starts] * np.logical_or.reduceat(labels, starts)

    def listwise(log_odds: Floats) -> tuple[float, Floats]:
        """The chance that a softmax picks a marked row. Some pointwise loss keeps the scale."""
        odds = np.exp(log_odds - np.maximum.reduceat(log_odds, starts)[lists])
        every, marked = (
            np.add.reduceat(odds, starts),
            np.add.reduceat(odds * labels, starts) + 1e-30,
        )
        slopes = list_weights[lists] * odds * (1 / every[lists] - labels / marked[lists])
        value, own_slopes = pointwise(log_odds)
        return (
            float(list_weights @ np.log(every / marked)) + _POINTWISE_SHARE * value,
            slopes + _POINTWISE_SHARE * own_slopes,
        )

    return listwise

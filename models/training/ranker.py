"""Fits the ranker's heads with scikit-learn, and measures them by cross-validation."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ..errors import RejectedError, UsageError
from ..example import Example
from ..extractive.features import section_features, sentence_features
from ..extractive.ranker import certainty, main_places, without_repetition
from ..extractive.ranker_weights import SHIPPED, Head, RankerWeights
from ..extractive.selection import Length, select
from ..metrics.labels import labels_of
from ..metrics.main_event import MainEventScore, main_event_figures, score_main_event
from ..metrics.rouge import Rouge, Score
from ..text.document import Document
from ..text.terms import Floats

FOLDS = 5
_LONG_RATIO = 0.15
_FEWEST_ARTICLES = 20
_FIRST_SENTENCES = 40  # of each article, to learn from; the rest are nearly all negatives


class Labelled(NamedTuple):
    example: Example
    document: Document
    labels: NDArray[np.bool_]
    features: Floats
    views: list[NDArray[np.float32]]  # the features, and as they would be with less to go on
    source: str
    weight: float


@dataclass(frozen=True)
class Fitted:
    head: Head
    articles: list[Labelled]
    held_out: list[Floats]  # each article's scores from a model that did not see it


def train_ranker(
    data: dict[str, list[Example]], seed: int, tick: Callable[[], None]
) -> tuple[RankerWeights, dict[str, dict[str, float]]]:
    """From examples by source to weights and held-out figures. A head without data stays as shipped."""
    weights, figures = RankerWeights.read(SHIPPED), {}
    marked = [each for examples in data.values() for each in examples if each.main_event]
    if fitted := _fit(list(_labelled({"": marked}, Example.is_main, tick)), 0.5, seed):
        confidence, scores = _calibrate(fitted)
        languages = Counter(each.document.language for each in fitted.articles)
        covered = sorted(
            name for name, count in languages.items() if name and count >= _FEWEST_ARTICLES
        )
        weights = replace(weights, main_event=fitted.head, confidence=confidence, languages=covered)
        figures["main event"] = main_event_figures(scores)
    summarised = {source: [each for each in data[source] if each.references] for source in data}
    labelled = list(_labelled(summarised, labels_of, tick))
    long = [each for each in labelled if each.document.sections]
    short = [each for each in labelled if not each.document.sections]
    heads = (("summary", short, 0.1, Length()), ("section", long, 0.5, Length(ratio=_LONG_RATIO)))
    for name, articles, strength, length in heads:
        is_stray = len(articles) < min(
            _FEWEST_ARTICLES, len(labelled) / 2
        )  # a few bills among news
        if fitted := not is_stray and _fit(articles, strength, seed):
            weights = replace(weights, **{name: fitted.head})
            for source, pairs in groupby(_summary_scores(fitted, length), itemgetter(0)):
                rouges = [rouge for _, rouge in pairs]
                title = (
                    f"{source}, long documents at --ratio {length.ratio}"
                    if length.ratio
                    else source
                )
                figures[title] = {
                    metric: 100 * fmean(rouge[metric].f for rouge in rouges) for metric in rouges[0]
                }
    return weights, figures


def _calibrate(fitted: Fitted) -> tuple[Head, list[MainEventScore]]:
    """The confidence head, and the main event's scores with nothing fitted on the article scored."""
    inputs = np.array([certainty(scores) for scores in fitted.held_out])
    hits = np.array(
        [
            each.labels[scores.argmax()]
            for each, scores in zip(fitted.articles, fitted.held_out, strict=True)
        ]
    )

    def fit(rows: NDArray[np.bool_]) -> Head:
        # One certain hit and one hopeless miss keep the fit defined where the data has only hits.
        return _logistic(
            np.vstack([inputs[rows], [[1, 0], [0, 0]]]), np.append(hits[rows], [True, False]), 30.0
        )

    folds = np.arange(len(hits)) % FOLDS
    heads = [fit(folds != fold) for fold in range(FOLDS)]
    scores = [
        score_main_event(
            each.labels.tolist(),
            scores,
            main_places(each.document, scores),
            float(heads[fold](certainty(scores))),
        )
        for each, scores, fold in zip(fitted.articles, fitted.held_out, folds, strict=True)
    ]
    return fit(folds >= 0), scores


def _summary_scores(fitted: Fitted, length: Length) -> Iterator[tuple[str, dict[str, Score]]]:
    """Each article's source, and the ROUGE of its held-out summary."""
    for article, scores in zip(fitted.articles, fitted.held_out, strict=True):
        document = article.document
        scores = without_repetition(scores, document, length.expected_sentences(document))
        summary = "\n".join(
            document.sentences[place].clean for place in select(document, scores, length)
        )
        yield article.source, Rouge()(summary, article.example.references, document.language)


def _labelled(
    data: dict[str, list[Example]],
    label: Callable[[Example, Document], list[bool]],
    tick: Callable[[], None],
) -> Iterator[Labelled]:
    """Each source weighs the same, so that a large one does not drown the style of a small one."""
    for source, examples in data.items():
        for number, example in enumerate(examples):
            tick()
            with suppress(RejectedError):
                document = example.document()
                is_long = bool(document.sections) and label is labels_of
                describe = section_features if is_long else sentence_features
                features = describe(document)
                others = [replace(document, title=None)] if document.title else []
                labels = np.array(label(example, document))
                opening = document.sentences[: 1 + number % 8]  # as a feed would give it
                if example.main_event and not is_long and labels[: len(opening)].any():
                    others.append(replace(document, sentences=opening))
                views = [
                    view[: None if is_long else _FIRST_SENTENCES].astype(np.float32)
                    for view in (features, *map(describe, others))
                ]
                yield Labelled(
                    example, document, labels, features, views, source, 1 / len(examples)
                )


def _fit(articles: list[Labelled], strength: float, seed: int) -> Fitted | None:
    if not articles:
        return None
    if len(articles) < _FEWEST_ARTICLES:
        raise UsageError(
            f"a head of the ranker needs at least {_FEWEST_ARTICLES} articles, not {len(articles)}"
        )
    folds = np.random.default_rng(seed).permutation(len(articles)) % FOLDS
    owners = np.concatenate(
        [np.full(len(view), place) for place, each in enumerate(articles) for view in each.views]
    )
    features = np.vstack([view for each in articles for view in each.views])
    labels = np.concatenate([each.labels[: len(view)] for each in articles for view in each.views])
    weights = np.array([each.weight for each in articles])[owners]
    if labels.all() or not labels.any():
        raise UsageError("the ranker needs both sentences to choose and sentences to leave")

    def fit(rows: NDArray[np.bool_]) -> Head:
        return _logistic(features[rows], labels[rows], strength, weights[rows] / weights.mean())

    heads = [fit(folds[owners] != fold) for fold in range(FOLDS)]
    held_out = [heads[fold](each.features) for each, fold in zip(articles, folds, strict=True)]
    return Fitted(fit(owners >= 0), articles, held_out)


def _logistic(
    features: NDArray[np.floating],
    labels: NDArray[np.bool_],
    strength: float,
    weights: Floats | None = None,
) -> Head:
    model = LogisticRegression(C=strength, solver="newton-cholesky").fit(
        features, labels, sample_weight=weights
    )
    return Head(
        [round(float(weight), 4) for weight in model.coef_[0]],
        round(float(np.ravel(model.intercept_)[0]), 4),
    )

"""Fits the ranker's heads, and measures them by cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from ..errors import UsageError
from ..evaluation.example import Example, overlapping, with_documents
from ..evaluation.labels import labels_of
from ..evaluation.main_event import main_event_figures, score_main_event
from ..evaluation.rouge import Rouge
from ..extractive.context import Roles, confidence_features, event_features, title_features
from ..extractive.heads import Features, sigmoid
from ..extractive.ranker import main_places, roles_of, summary_scores
from ..extractive.ranker_weights import RankerWeights, shipped_weights
from ..extractive.selection import Length, ranking, select
from ..text.document import tidy
from ..text.terms import Floats
from ..text.titles import without_site_name
from .logistic import Rows, Words, cross_validate
from .views import View, by_view, fold_of, sentence_rows, sizes, stacked, views_of

Figures = dict[str, dict[str, float]]

_LONG_RATIO = 0.15
_FEWEST_ARTICLES = 20


def train_ranker(
    data: dict[str, list[Example]], seed: int, tick: Callable[[], None]
) -> tuple[RankerWeights, Figures]:
    """From examples by source to weights and held-out figures. A head without data stays as shipped."""
    marked, short, long = [], [], []
    for source, examples in data.items():
        for example, document in with_documents(examples):
            tick()
            if example.has_event_labels:
                marked += views_of(example, document, source)
            # With `read_to`, the summary is an abstract of one sentence.
            if example.references and example.read_to is None:
                is_long = bool(document.sections)
                (long if is_long else short).extend(
                    views_of(example, document, source, by_section=is_long)
                )
    weights, figures = shipped_weights(), {}
    if marked:
        weights, roles = _fit_roles(_enough(marked), weights, seed)
        weights, figures = _fit_main_event(marked, roles, weights, seed)
        weights = _fit_title(marked, roles, weights, seed)
    counts = Counter(view.source for view in (*short, *long))
    for name, views, others in (("summary", short, long), ("section", long, short)):
        is_stray = _count(views) < min(_FEWEST_ARTICLES, _count(others))  # a few bills among news
        if views and not is_stray:
            weights, own = _fit_summary(name, _enough(views), counts, weights, seed)
            figures |= own
    return weights, figures


def _fit_roles(
    views: list[View], weights: RankerWeights, seed: int
) -> tuple[RankerWeights, list[Roles]]:
    """Each view's roles come from heads that did not see it, as they will for a new article."""
    roles = [roles_of(view.document, view.features, weights) for view in views]
    if _count([view for view in views if view.example.dangling is not None]) < _FEWEST_ARTICLES:
        return weights, roles
    words = _words(views)

    def rows(role: str) -> Rows:
        def labels(view: View) -> list[bool] | None:
            spans = getattr(view.example, role)
            return (
                overlapping(view.document, spans) if view.is_whole and spans is not None else None
            )

        return sentence_rows(views, labels, seed, words=words)

    worded = rows("main_event")
    fitted = {
        "wording": cross_validate(
            worded._replace(features=Features((), worded.features.values[:, :0])), 1, 10
        ),
        **{role: cross_validate(rows(role), 2, 5) for role in ("dangling", "furniture")},
    }
    held_out = zip(*(by_view(log_odds, views) for _, log_odds in fitted.values()), strict=True)
    heads = {name: head for name, (head, _) in fitted.items()}
    weights = replace(weights, **heads, role_languages=_languages(views))
    return weights, [
        Roles(*new) if view.document.language in weights.role_languages else old
        for view, new, old in zip(views, held_out, roles, strict=True)
    ]


def _fit_main_event(
    views: list[View], roles: list[Roles], weights: RankerWeights, seed: int
) -> tuple[RankerWeights, Figures]:
    views = [
        view._replace(features=event_features(view.features, own))
        for view, own in zip(views, roles, strict=True)
    ]
    rows = sentence_rows(views, lambda view: view.example.is_main(view.document), seed)
    if rows.labels.all() or not rows.labels.any():
        raise UsageError("the ranker needs both sentences to choose and sentences to leave")
    lists = np.repeat(np.arange(len(views)), sizes(views))
    head, log_odds = cross_validate(rows._replace(lists=lists), 2)

    scores, labels = by_view(sigmoid(log_odds), views), by_view(rows.labels.astype(float), views)
    whole = [place for place, view in enumerate(views) if view.is_whole]
    confidence, confidences = cross_validate(
        Rows(
            stacked([confidence_features(views[place].features, scores[place]) for place in whole]),
            np.array([labels[place][scores[place].argmax()] for place in whole], bool),
            np.ones(len(whole)),
            np.array([fold_of(views[place].example, seed) for place in whole]),
        ),
        5,
    )
    outcomes = defaultdict(list)
    for place, stated in zip(whole, sigmoid(confidences).tolist(), strict=True):
        is_main, own = (labels[place] > 0).tolist(), scores[place]
        outcomes[views[place].source].append(
            score_main_event(is_main, own, main_places(own, roles[place]), stated)
        )
    return replace(weights, main_event=head, confidence=confidence, languages=_languages(views)), {
        f"{source}, main event": main_event_figures(own) for source, own in outcomes.items()
    }


def _fit_title(
    views: list[View], roles: list[Roles], weights: RankerWeights, seed: int
) -> RankerWeights:
    titled = [
        (without_site_name(tidy(view.document.title)), view, own)
        for view, own in zip(views, roles, strict=True)
        if view.is_whole and view.document.title and view.example.title_states_event is not None
    ]
    if len(titled) < _FEWEST_ARTICLES:
        return weights

    def features(title: str, view: View, own: Roles) -> Features:
        scores = weights.main_event(event_features(view.features, own))
        return title_features(title, view.document, scores, own)

    rows = Rows(
        stacked([features(*each) for each in titled]),
        np.array([view.example.title_states_event for _, view, _ in titled]),
        np.ones(len(titled)),
        np.array([fold_of(view.example, seed) for _, view, _ in titled]),
        Words.of([title for title, *_ in titled]),
    )
    return replace(weights, title=cross_validate(rows, 1, 2)[0])


def _fit_summary(
    name: str, views: list[View], counts: Counter[str], weights: RankerWeights, seed: int
) -> tuple[RankerWeights, Figures]:
    """Each source weighs the same, so that a large one does not drown the style of a small one."""
    labels = {
        id(view.example): labels_of(view.example, view.document) for view in views if view.is_whole
    }
    scale = len(views) / sum(1 / counts[view.source] for view in views)
    rows = sentence_rows(
        views,
        lambda view: labels[id(view.example)],
        seed,
        weight=lambda view: scale / counts[view.source],
        words=_words(views) if name == "summary" else None,
    )
    head, log_odds = cross_validate(rows, 2 if name == "section" else 10, 1000)
    length = Length(ratio=_LONG_RATIO) if name == "section" else Length()
    rouges = defaultdict(list)
    for view, worth in zip(views, by_view(sigmoid(log_odds), views), strict=True):
        if view.is_whole:
            summary = _summary(view, worth, weights, length)
            rouges[view.source].append(
                Rouge()(summary, view.example.references, view.document.language)
            )
    remark = f", long documents at --ratio {length.ratio}" if length.ratio else ""
    return replace(weights, **{name: head}), {
        source + remark: {metric: 100 * fmean(each[metric].f for each in own) for metric in own[0]}
        for source, own in rouges.items()
    }


def _summary(view: View, scores: Floats, weights: RankerWeights, length: Length) -> str:
    document = view.document
    if not document.sections:
        roles = roles_of(document, view.features, weights)
        main = ranking(weights.main_event(event_features(view.features, roles)))[0]
        scores = summary_scores(scores, main, roles, document, length.expected_sentences(document))
    return "\n".join(document.sentences[place].clean for place in select(document, scores, length))


def _words(views: Sequence[View]) -> Words:
    return Words.of([sentence.clean for view in views for sentence in view.document.sentences])


def _count(views: Sequence[View]) -> int:
    return sum(view.is_whole for view in views)


def _enough(views: list[View]) -> list[View]:
    if (count := _count(views)) < _FEWEST_ARTICLES:
        raise UsageError(
            f"a head of the ranker needs at least {_FEWEST_ARTICLES} articles, not {count}"
        )
    return views


def _languages(views: Sequence[View]) -> list[str]:
    counts = Counter(view.document.language for view in views if view.is_whole)
    return sorted(name for name, count in counts.items() if name and count >= _FEWEST_ARTICLES)

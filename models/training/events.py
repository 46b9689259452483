"""Fits the models of the event's columns, and measures them on articles that they did not see."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..errors import UsageError
from ..evaluation.columns import Figures, answer_figures, incident_date, is_same_place
from ..evaluation.example import Example, with_documents
from ..event.actor import write_weights
from ..event.choice import Candidate, likeliest
from ..event.dating import LEAST_SURE_OF_DATE, date_candidates
from ..event.days import Today
from ..event.details import LANGUAGE
from ..event.genre import ANALYSIS, ASKED_IN_TURN, NEWS, GenreFeatures, genre_features
from ..event.names import find_names
from ..event.place import LEAST_SURE_OF_PLACE, Places
from ..event.weights import DATE, PLACE, Heads, write_heads
from ..extractive.heads import Features, Head
from ..extractive.ranker import Ranker
from ..text.document import Document
from .actor import ActorExample, train_actor
from .logistic import FOLDS, Rows, Words, cross_validate
from .names import train_tagger
from .views import stacked

_FEWEST_ARTICLES = 20
_GENRE_PENALTY, _CHOICE_PENALTY = 5, 5
_RANKER = Ranker()


class Labelled(NamedTuple):
    example: Example
    document: Document
    fold: int


class Question(NamedTuple):
    """One article's candidates, of which "none" is right if no other is."""

    candidates: list[Candidate[Any]]
    right: set[Any]  # values
    fold: int
    label: str  # the field that had the answer
    teaches: bool = True


def train_events(
    examples: Sequence[Example], folder: Path, seed: int, tick: Callable[[], None]
) -> dict[str, Figures]:
    """Saves each model that the examples have labels for, and returns held-out figures."""
    articles = []
    for example, document in with_documents(examples):
        tick()
        if document.language == LANGUAGE:
            key = f"{seed} {example.story or example.text[:200]}"  # a story stays in one fold
            articles.append(Labelled(example, document, zlib.crc32(key.encode()) % FOLDS))
    heads: Heads = {}
    figures: dict[str, Figures] = {}
    named = [
        (each.document, names)
        for each in articles
        if (names := each.example.columns.names) is not None  # a text without names teaches too
    ]
    if named:  # first, since the actor and the place are chosen from its names
        train_tagger(named, [each.example.text for each in articles], seed).write(folder)
        figures["names"] = {"articles": len(named)}
    if with_actor := [each for each in articles if each.example.columns.actor]:
        figures["actor"] = _fit_actor(with_actor, folder, seed)
    if with_genre := [each for each in articles if each.example.columns.genre]:
        figures |= _fit_genre(_enough(with_genre, "genre"), heads)
    for name, ask, least in (
        (PLACE, lambda each: _place_question(each, str(folder)), LEAST_SURE_OF_PLACE),
        (DATE, _date_question, LEAST_SURE_OF_DATE),
    ):
        questions = list(filter(None, map(ask, articles)))
        if any(question.right != {None} for question in questions):
            extra = list(filter(None, map(ask, _openings(articles))))
            heads[name], own = _fit_choice(_enough(questions, name), extra, least)
            figures |= own
    if not figures:
        raise UsageError(
            "the data has no English article with a genre, actor, place, time, incident or names"
        )
    write_heads(heads, folder)
    return figures


def _openings(articles: list[Labelled]) -> list[Labelled]:
    """Feeds give only a few sentences, so every third article comes again like that."""
    return [
        Labelled(example, replace(document, sentences=document.sentences[: 1 + place % 6]), fold)
        for place, (example, document, fold) in enumerate(articles[::3])
    ]


def _fit_actor(articles: list[Labelled], folder: Path, seed: int) -> Figures:
    examples = [
        ActorExample(document, int(_RANKER.main_event(document).scores.argmax()), actor)
        for example, document, _ in articles
        if (actor := example.columns.actor)
    ]
    weights, figures = train_actor(examples, seed, str(folder))
    write_weights(weights, folder)
    return {"articles": len(examples), **{name: 100 * share for name, share in figures.items()}}


def _fit_genre(articles: list[Labelled], heads: Heads) -> dict[str, Figures]:
    every = articles + _openings(articles)
    inputs = [
        genre_features(
            each.document, _RANKER.main_event(each.document), _RANKER.roles(each.document)
        )
        for each in every
    ]
    genres = np.array([each.example.columns.genre for each in every])
    rows = Rows(
        stacked([each.features for each in inputs]),
        genres == NEWS,
        np.ones(len(every)),
        np.array([each.fold for each in every]),
        _words(inputs),
    )
    verdicts, is_left = [], np.ones(len(every), bool)
    for genre in ASKED_IN_TURN:
        labels = genres == genre
        if labels.any() and (is_left & ~labels).any():
            own = rows._replace(labels=labels, weights=is_left.astype(float))
            heads[genre], log_odds = cross_validate(own, 0.5, _GENRE_PENALTY)
        else:  # the data never has it, or has nothing else
            heads[genre] = Head({}, 1 if labels.any() else -1)
            log_odds = np.full(len(every), heads[genre].bias)
        verdicts.append(log_odds > 0)
        is_left &= ~labels
    found = np.select(verdicts, ASKED_IN_TURN, ANALYSIS)[: len(articles)]
    pairs = list(zip(found, genres, strict=False))
    return {
        "genre": answer_figures([(True, own == true) for own, true in pairs]),
        "news_or_not": answer_figures(
            [(True, (own == NEWS) == (true == NEWS)) for own, true in pairs]
        ),
    }


def _words(inputs: list[GenreFeatures]) -> Words:
    """No word is in two bags, so each bag's columns stand beside the others'."""
    parts = []
    for bags in zip(*(each.bags for each in inputs), strict=True):
        if any(bag.words for bag in bags):
            names, counts = Words.of([bag.words for bag in bags], list)
            parts.append(Words(names, counts * np.array([[bag.value] for bag in bags], np.float32)))
    names = [name for part in parts for name in part.names]
    return Words(names, sparse.hstack([part.counts for part in parts], format="csr"))


def _place_question(article: Labelled, model: str) -> Question | None:
    example, document, fold = article
    city = example.columns.incident and example.columns.incident.city
    if (place := city or example.columns.place) is None:
        return None
    candidates = Places(document, find_names(document, model)).candidates(
        _RANKER.main_event(document), example.columns.genre or NEWS
    )
    right = {each.value for each in candidates if is_same_place(each.value, place)}
    # A text that lacks the labelled town may still be right to name its district or its country.
    label = "incident_city" if city else "place"
    return Question(candidates, right or {None}, fold, label, teaches=bool(right))


def _date_question(article: Labelled) -> Question | None:
    example, document, fold = article
    day, words = incident_date(example), example.columns.time
    if day is None and words is None:
        return None
    today = example.timestamp and Today.of(example.timestamp, None)
    candidates = date_candidates(document, _RANKER.main_event(document), today)
    right: set[date | None] = {
        each.value
        for each in candidates[1:]
        if (each.value == day if day else words and (each.text in words or words in each.text))
    }
    return Question(candidates, right or {None}, fold, "incident_date" if day else "time")


def _fit_choice(
    scored: list[Question], extra: list[Question], least: float
) -> tuple[Head, dict[str, Figures]]:
    questions = scored + extra
    sizes = [len(question.candidates) for question in questions]
    rows = Rows(
        Features((), np.zeros((sum(sizes), 0))),
        np.array([each.value in own.right for own in questions for each in own.candidates]),
        np.repeat([float(question.teaches) for question in questions], sizes),
        np.repeat([question.fold for question in questions], sizes),
        Words.of([each.cues for question in questions for each in question.candidates], list),
        np.repeat(np.arange(len(questions)), sizes),
    )
    head, log_odds = cross_validate(rows, 1, _CHOICE_PENALTY)
    answers: dict[str, list[tuple[bool, bool]]] = {}
    for question, scores in zip(scored, np.split(log_odds, np.cumsum(sizes)), strict=False):
        found = likeliest(question.candidates, scores.tolist(), least)
        is_right = found in question.right and (
            found is not None or question.label in ("place", "time")
        )
        answers.setdefault(question.label, []).append((found is not None, is_right))
    return head, {label: answer_figures(own) for label, own in answers.items()}


def _enough(articles: list[Any], name: str) -> list[Any]:
    if len(articles) < _FEWEST_ARTICLES:
        raise UsageError(
            f"the {name} needs {_FEWEST_ARTICLES} labelled articles, not {len(articles)}"
        )
    return articles

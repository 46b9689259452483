"""Scores the event's columns, each on the articles that have its labels. Scores run from 0 to 100."""

from collections.abc import Iterable, Sequence
from datetime import date
from statistics import fmean

from ..event.details import Details, details_of
from ..event.gazetteer import REGION, key_of, locations_named
from ..event.genre import NEWS
from ..event.geocoding import lies_in
from ..event.names import find_names
from ..extractive.extractor import Extractor
from .example import Example, with_documents
from .names import is_same_actor, name_figures

Figures = dict[str, float]
Answer = tuple[bool, bool]  # whether a value was given, and whether it was right

_FRESH = 3  # days. A later article is mostly about a sequel, such as an arrest


def column_figures(examples: Iterable[Example], extractor: Extractor) -> dict[str, Figures]:
    answers: dict[str, list[Answer]] = {}
    named = []
    for example, document in with_documents(each for each in examples if each.columns):
        details = details_of(document, example.timestamp, extractor)
        for name, answer in _answers(example, details).items():
            answers.setdefault(name, []).append(answer)
        if example.columns.names is not None:
            names = find_names(document, extractor.model)
            named.append(((document, example.columns.names), names))
    figures = {name: answer_figures(own) for name, own in sorted(answers.items())}
    if named:
        scores = {name: 100 * score for name, score in name_figures(named).items()}
        figures["names"] = {"articles": len(named), **scores}
    return figures


def answer_figures(answers: Sequence[Answer]) -> Figures:
    """A null is right where the label says that there is no such thing."""
    given = [is_right for is_given, is_right in answers if is_given]
    return {
        "articles": len(answers),
        "right": 100 * fmean(is_right for _, is_right in answers),
        "given": 100 * len(given) / len(answers),
        **({"right_if_given": 100 * fmean(given)} if given else {}),
    }


def is_same_place(found: str | None, labelled: str) -> bool:
    """ "NYC" is "New York City", and "Paris" is "Paris, Texas"."""
    if not (found and labelled):
        return not (found or labelled)
    own, true = (key_of(name.partition(",")[0].partition("(")[0]) for name in (found, labelled))
    return own == true or not set(locations_named(own)).isdisjoint(locations_named(true))


def incident_date(example: Example) -> date | None:
    """If the article is fresh enough to have the incident as its event."""
    incident, published = example.columns.incident, example.published
    if not (incident and incident.date and published):
        return None
    return incident.date if 0 <= (published.date() - incident.date).days <= _FRESH else None


def _answers(example: Example, details: Details) -> dict[str, Answer]:
    labels, answers = example.columns, {}

    def add(name: str, value: object, is_right: bool) -> None:
        answers[name] = value is not None, is_right

    if labels.genre:
        add("genre", details.genre, details.genre == labels.genre)
        add("news_or_not", details.genre, (details.genre == NEWS) == (labels.genre == NEWS))
    if labels.genre in (NEWS, None):
        if labels.actor is not None:
            add("actor", details.actor, is_same_actor(details.actor, labels.actor))
        if labels.place is not None:
            add("place", details.place, is_same_place(details.place, labels.place))
    if labels.agency is not None:
        add("agency", details.agency, (details.agency or "") == labels.agency)
    if labels.incident and labels.incident.city:
        add("incident_city", details.place, is_same_place(details.place, labels.incident.city))
    if labels.incident and labels.incident.state:
        areas = [each for each in locations_named(labels.incident.state) if each.kind == REGION]
        point = details.location
        add("incident_state", point, any(point and lies_in(point, area) for area in areas))
    if day := incident_date(example):
        add("incident_date", details.day, details.day == day)
    return answers

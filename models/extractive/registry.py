"""Methods by name, with their options: `frequency`, or `frequency:max_terms=30`."""

import re
from dataclasses import fields
from functools import cache
from typing import Any, Literal, get_args, get_origin

from ..errors import UsageError
from .bertsum import BertSum
from .centroid import Centroid
from .clusters import Clusters
from .conceptrank import ConceptRank
from .frequency import Frequency
from .lead import Lead
from .lexrank import LexRank
from .method import Method
from .ranker import Ranker
from .textrank import TextRank
from .tfidf import TfIdf

METHODS: dict[str, type[Method]] = {
    "lead": Lead,
    "frequency": Frequency,
    "tfidf": TfIdf,
    "lexrank": LexRank,
    "textrank": TextRank,
    "conceptrank": ConceptRank,
    "centroid": Centroid,
    "clusters": Clusters,
    "ranker": Ranker,
    "bertsum": BertSum,
}
DEFAULT_METHOD = "ranker"


@cache
def method_named(specification: str, bertsum: str = "") -> Method:
    """`bertsum` is the folder for that method, if its options name none."""
    name, *settings = re.split(r":(?![/\\])", specification)  # but not in C:\models
    if name not in METHODS:
        raise UsageError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    types = {field.name: field.type for field in fields(METHODS[name])}
    options: dict[str, Any] = {"model": bertsum} if name == "bertsum" else {}
    for setting in settings:
        option, _, value = setting.partition("=")
        if option not in types:
            raise UsageError(
                f"{name} has no option {option!r}: it has {', '.join(types) or 'none'}"
            )
        options[option] = _convert(f"{name}:{option}", value, types[option])
    return METHODS[name](**options)


def _convert(option: str, value: str, kind: Any) -> object:
    choices = (
        get_args(kind) if get_origin(kind) is Literal else ("true", "false") if kind is bool else ()
    )
    if choices and value not in choices:
        raise UsageError(f"{option} must be one of {', '.join(choices)}, not {value!r}")
    if kind not in (int, float):
        return value == "true" if kind is bool else value
    try:
        return kind(value)
    except ValueError:
        raise UsageError(f"{option} must be a number, not {value!r}") from None

"""Methods by name, with their options: `frequency`, or `frequency:max_terms=30`."""

import re
from dataclasses import fields
from functools import cache
from typing import Any, Literal, get_args, get_origin

from ..errors import UsageError
from ..runtime.recipe import Recipe
from ..runtime.stores import local_folder, refuse_secrets
from .bertsum import BertSum
from .centroid import Centroid
from .clusters import Clusters
from .conceptrank import ConceptRank
from .frequency import Frequency
from .lead import Lead
from .lexrank import LexRank
from .method import Method
from .ranker import Ranker
from .ranker_weights import FILE as RANKER_FILE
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
def method_named(specification: str, model: str = "") -> Method:
    """`model` is a folder from `train`. It serves the method of its kind, if that names no other."""
    refuse_secrets(specification)
    name, *settings = re.split(r":(?![/\\\d])", specification)  # but not in C:\models or host:8080
    if name not in METHODS:
        raise UsageError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    types = {field.name: field.type for field in fields(METHODS[name])}
    options: dict[str, Any] = {"model": model} if name == method_trained_in(model) else {}
    for setting in settings:
        option, _, value = setting.partition("=")
        if option not in types:
            raise UsageError(
                f"{name} has no option {option!r}: it has {', '.join(types) or 'none'}"
            )
        options[option] = _convert(f"{name}:{option}", value, types[option])
    return METHODS[name](**options)


def method_trained_in(model: str | None) -> str | None:
    """None for anything else that `--model` may name, such as a T5."""
    if not model:
        return None
    if ((folder := local_folder(model)) / RANKER_FILE).is_file():
        return "ranker"
    return recipe.kind if (recipe := Recipe.find(folder)) and recipe.kind in METHODS else None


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

"""Rows of the tables as named tuples, from which Beam takes its schemas.

Dates and times are ISO 8601 text, since Beam cannot write its own types for them to parquet.
"""

import base64
import json
import keyword
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, Optional, TypedDict, get_args, get_origin, is_typeddict

import numpy as np

from ...models.errors import UsageError
from ...models.event.event import COLUMNS, Int32
from ...models.extractive.brief import Brief

BRIEF = "abstract_input"  # the field in which an event's `Brief` travels between transforms
DIGEST = "story_input"  # and that for the rest of its digest

Field = tuple[str, Any]  # a name and a type

_BEAM_TYPES = {date: str, datetime: str, Int32: np.int32}


class RejectRow(TypedDict):
    shard: str | None
    record: int | None
    id: str | None
    reason: str
    detail: str


@cache
def row_type(shape: Any, more: tuple[Field, ...] = ()) -> Any:
    """The named tuple for a `TypedDict`, with more fields at its end."""
    fields = {name: _field_type(hint) for name, hint in shape.__annotations__.items()}
    for name, hint in more:
        if not name.isidentifier() or keyword.iskeyword(name) or name[0] == "_" or name in fields:
            raise UsageError(
                f"a Beam row cannot have a field {name!r}: spell it another way,"
                " since case, spaces, '_' and '-' do not count"
            )
        fields[name] = hint
    made: Any = NamedTuple(shape.__name__, list(fields.items()))  # pyright: ignore
    # Pickle looks a class up by name, and no module holds this one.
    made.__reduce__ = lambda row: (_unpickled, (shape, more, tuple(row)))
    return made


def as_row(values: Mapping[str, Any], shape: Any, more: tuple[Field, ...] = ()) -> Any:
    converted = {name: _value(values[name], hint) for name, hint in shape.__annotations__.items()}
    return row_type(shape, more)(**converted, **{name: values[name] for name, _ in more})


def optional(hint: Any) -> Any:
    return Optional[hint]  # noqa: UP045  # Beam takes `hint | None` for an unknown type


def brief_as_text(brief: Brief) -> str:
    """JSON, not a pickle, since users may store the events and read them back."""
    return json.dumps(brief)


def brief_from_text(text: str) -> Brief:
    return Brief(*json.loads(text))


def digest_as_text(digest: Mapping[str, Any]) -> str:
    own = {name: value for name, value in digest.items() if name not in COLUMNS}
    return json.dumps(own | {"signature": base64.b64encode(own["signature"]).decode()})


def digest_of_row(event: Any) -> dict[str, Any]:
    own = json.loads(getattr(event, DIGEST))
    published = event.published and datetime.fromisoformat(event.published)
    signature = base64.b64decode(own["signature"])
    return event._asdict() | own | {"published": published, "signature": signature}


def _field_type(hint: Any) -> Any:
    if is_typeddict(hint):
        return row_type(hint, ())
    if get_origin(hint) is list:
        return list[_field_type(get_args(hint)[0])]
    if NoneType in get_args(hint):
        return optional(_field_type(get_args(hint)[0]))
    return _BEAM_TYPES.get(hint, hint)


def _value(value: Any, hint: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, dict):
        return as_row(value, _required(hint))
    if isinstance(value, list):
        return [_value(each, get_args(_required(hint))[0]) for each in value]
    return value


def _required(hint: Any) -> Any:
    return get_args(hint)[0] if NoneType in get_args(hint) else hint


def _unpickled(shape: Any, more: tuple[Field, ...], values: tuple[Any, ...]) -> Any:
    return row_type(shape, more)(*values)

"""From a record's fields, under whatever names, to an article."""

import hashlib
import json
import math
import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from ...models.errors import MainEventError, RejectedError, UsageError
from ...models.text.markup import markup_to_text, plain_text, plain_title
from .dates import Timestamp, parse_date
from .fields import USUAL_NAMES, Fields, by_plain_name, plain_name
from .formats.format import ENCODING_ADVICE, LARGEST_RECORD, Format, Hints

COPIED = ("id", "title", "url", "source", "published", "language")
_WHOLE_FLOAT = re.compile(r"^(\d+)\.0$")  # pandas writes the id 7 as 7.0
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Article:
    shard: str
    record: int
    id: str
    text: str
    title: str | None
    url: str | None
    source: str | None
    timestamp: Timestamp | None
    language: str | None
    kept: dict[str, str | None]
    has_unreadable_date: bool
    fields: Fields  # all of the record, for `ArticleReader.find`
    chunks: int

    @property
    def published(self) -> datetime | None:
        """In UTC."""
        return self.timestamp.utc if self.timestamp else None

    def value(self, name: str) -> Any:
        """Of a field under the input's own name."""
        return self.fields.get(plain_name(name))

    def reject(self, error: RejectedError) -> "Reject":
        return Reject(self.shard, self.record, self.id, error.reason, error.detail)


@dataclass(frozen=True, slots=True)
class Reject:
    shard: str
    record: int
    id: str | None
    reason: str
    detail: str


@dataclass(frozen=True)
class ArticleReader:
    renamed: dict[str, str] = field(default_factory=dict)  # `--field`: our name to the input's
    keep: tuple[str, ...] = ()
    encoding: str | None = None  # None for UTF-8
    chunks: int = 0  # as for `Document.parse`
    dates: str | None = None  # the order of day and month

    def __post_init__(self) -> None:
        if unknown := self.renamed.keys() - USUAL_NAMES.keys():
            raise UsageError(
                f"--field cannot set {min(unknown)!r}: choose from {', '.join(USUAL_NAMES)}"
            )

    @cached_property
    def hints(self) -> Hints:
        names = frozenset(name for ours in USUAL_NAMES for name in self._names(ours))
        return Hints(self.encoding, names, self._names("text"), self._names("published"))

    def read(self, shard: str, record: int, data: bytes, kind: Format) -> Article | Reject:
        fields: Fields = {}
        try:
            if len(data) > LARGEST_RECORD:
                raise RejectedError("too_large", f"the record exceeds {LARGEST_RECORD // 2**20} MB")
            fields = kind.parse(data)
            return self._article(shard, record, fields, kind)
        except RejectedError as error:
            reason, detail = error.reason, error.detail
        except UnicodeDecodeError:
            reason, detail = (
                "invalid_encoding",
                f"the record is not {self.encoding or 'UTF-8'}: {ENCODING_ADVICE}",
            )
        except (MainEventError, MemoryError):
            raise  # not this record's fault
        except Exception as error:
            reason, detail = "invalid_record", str(error) or type(error).__name__
        return Reject(
            shard,
            record,
            _as_text(self.find(by_plain_name(fields), "id")),
            reason,
            _valid(detail),
        )

    def _article(self, shard: str, record: int, fields: Fields, kind: Format) -> Article:
        plain = by_plain_name(fields)
        text = self.find(plain, "text")
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if text is None and not any(name in plain for name in self._names("text")):
            raise RejectedError(
                "missing_text", f"the record's fields are {', '.join(fields)[:200] or 'none'}"
            )
        if text is None:
            raise RejectedError("empty_text", "the text has no words")
        if not isinstance(text, str):
            raise RejectedError("invalid_text", f"the text is a {type(text).__name__}")
        text = _valid(text)
        has_offsets = any(
            isinstance(self.find(plain, name), list) for name in ("main_event", "offsets")
        )
        # A page or feed has lost its markup already, so a tag that is left is part of its text.
        if kind.has_named_fields and not has_offsets:
            text = plain_text(text)

        found = {name: _as_text(self.find(plain, name)) for name in COPIED}
        found["title"] = plain_title(found["title"])
        timestamp = parse_date(found["published"], self.dates) if found["published"] else None
        kept = {
            name: text if name == "text" else _as_text(plain.get(plain_name(name)))
            for name in self.keep
        }
        return Article(
            shard=shard,
            record=record,
            id=_WHOLE_FLOAT.sub(r"\1", found["id"] or "")
            or hashlib.sha256(f"{found['title'] or ''}\n{text}".encode()).hexdigest()[:16],
            text=text,
            title=found["title"],
            url=found["url"],
            source=found["source"],
            timestamp=timestamp,
            language=found["language"],
            kept=kept,
            has_unreadable_date=bool(found["published"]) and timestamp is None,
            fields=plain,
            chunks=self.chunks,
        )

    def _names(self, name: str) -> tuple[str, ...]:
        return (plain_name(self.renamed[name]),) if name in self.renamed else USUAL_NAMES[name]

    def find(self, plain: Fields, name: str) -> Any:
        """The value of one of our fields, or None."""
        for candidate in self._names(name):
            value = plain.get(candidate)
            if isinstance(value, dict) and name == "source":  # as news APIs give it
                value = value.get("name") or value.get("title") or value
            if isinstance(value, dict) and "rendered" in value:  # as WordPress gives it
                value = markup_to_text(_valid(str(value["rendered"])))
            if not _is_blank(value):
                return value
        return None


def _is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def _as_text(value: Any) -> str | None:
    if _is_blank(value):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _valid(
        value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )


def _valid(text: str) -> str:
    """JSON can hold half an emoji, and parquet cannot. Offsets stay as they were."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)

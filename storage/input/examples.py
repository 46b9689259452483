"""Reads articles together with their reference summaries and main-event offsets."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ...models.errors import MainEventError, UsageError
from ...models.evaluation.example import ColumnLabels, Example
from ...models.text.paragraphs import Span
from .articles import Article, ArticleReader, Reject
from .reading import UNREADABLE, read_articles

_adapter = cache(TypeAdapter)


def read_examples(
    inputs: Iterable[str], reader: ArticleReader, systems: Sequence[str] = ()
) -> list[Example]:
    return [as_example(article, reader, systems) for article in usable_articles(inputs, reader)]


def usable_articles(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article]:
    """Warns of the records that it cannot use, and stops at a file that it cannot read."""
    rejects, details = Counter[str](), {}
    for result in read_articles(inputs, reader):
        if not isinstance(result, Reject):
            yield result
        elif result.reason == UNREADABLE:
            raise MainEventError(f"{result.shard}: {result.detail}")
        else:
            rejects[result.reason] += 1
            details.setdefault(result.reason, result.detail)
    for reason, count in rejects.items():
        logging.getLogger(__name__).warning(
            "left out %d records: %s (%s)", count, reason, details[reason]
        )


def as_example(article: Article, reader: ArticleReader, systems: Sequence[str] = ()) -> Example:
    summaries = reader.find(article.fields, "summary") or []
    summaries = summaries if isinstance(summaries, list) else [summaries]
    references = tuple(
        summary for summary in summaries if isinstance(summary, str) and summary.strip()
    )
    spans = _spans(reader.find(article.fields, "main_event") or [], article)
    outputs = {name: article.value(name) for name in systems}
    if lacking := [name for name, output in outputs.items() if not isinstance(output, str)]:
        raise UsageError(
            f"{article.shard} record {article.record} has no text in {lacking[0]!r}, which --systems names"
        )
    story = reader.find(article.fields, "story")
    return Example(
        article.id,
        article.text,
        article.title,
        article.language,
        references,
        spans,
        outputs,
        article.timestamp,
        None if story is None else str(story),
        labelled=_labelled(article, reader),
        chunks=article.chunks,
        read_to=_typed(article, "read_to", int),
        title_states_event=_typed(article, "title_states_event", bool),
        dangling=_optional_spans(article, "dangling"),
        furniture=_optional_spans(article, "furniture"),
        facts=_typed(article, "facts", tuple[tuple[str, ...], ...]) or (),
    )


def read_column_examples(
    inputs: Iterable[str], reader: ArticleReader, systems: Sequence[str] = ()
) -> list[Example]:
    """With the labels of the event's columns too."""
    unfit: dict[str, str] = {}
    examples = [
        replace(as_example(article, reader, systems), columns=_column_labels(article, unfit))
        for article in usable_articles(inputs, reader)
    ]
    for name, problem in unfit.items():
        logging.getLogger(__name__).warning("left out `%s` where it is no label: %s", name, problem)
    return examples


def _column_labels(article: Article, unfit: dict[str, str]) -> ColumnLabels:
    """The names are common ones, so a field may hold something else, such as the genre "sport"."""
    labels = {}
    for each in fields(ColumnLabels):
        try:
            label = _typed(article, each.name, each.type)
            if each.name == "names" and label:
                _spans([[start, end] for start, end, _ in label], article)
        except MainEventError as error:
            unfit.setdefault(each.name, str(error))
            continue
        is_none = label is None and each.type == str | None and each.name in article.fields
        labels[each.name] = "" if is_none else label
    return ColumnLabels(**labels)


def _typed(article: Article, name: str, kind: Any) -> Any:
    if (value := article.value(name)) in (None, ""):
        return None
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise MainEventError(
            f"{article.shard} record {article.record}: {name}: {error.errors()[0]['msg']}"
        ) from error


def _optional_spans(article: Article, name: str) -> tuple[Span, ...] | None:
    return None if (value := article.value(name)) is None else _spans(value, article)


def _labelled(article: Article, reader: ArticleReader) -> tuple[Span, ...]:
    """The sentences that a file from `label` marks with a 1."""
    offsets, labels = (reader.find(article.fields, name) for name in ("offsets", "labels"))
    if not (isinstance(offsets, list) and isinstance(labels, list)):
        return ()
    return _spans(
        [span for span, label in zip(offsets, labels, strict=False) if label == 1], article
    )


def _spans(value: Any, article: Article) -> tuple[Span, ...]:
    """From `[start, end]`, or a list of those. A `main_event` that is text is not offsets."""
    if not isinstance(value, list) or not value:
        return ()
    spans = []
    for pair in value if isinstance(value[0], list) else [value]:
        match pair:
            case [int(start), int(end)] if 0 <= start < end <= len(article.text):
                spans.append((start, end))
            case _:
                raise MainEventError(
                    f"{article.shard} record {article.record}: offsets need [start, end] within the text, not {pair}"
                )
    return tuple(spans)

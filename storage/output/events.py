"""Where an article becomes a row of `events`."""

from collections.abc import Iterable

from ...models.event.details import Details
from ...models.event.event import COLUMNS, ChosenSentence, Event, Extract
from ...models.extractive.extractor import Excerpt, Extraction
from ..input.articles import COPIED, Article


def event_of(article: Article, extraction: Extraction, details: Details) -> Event:
    """All but the abstract, which a later step writes."""
    extracts = [
        Extract(method=name, sentences=_sentences(excerpt))
        for name, excerpt in extraction.summaries.items()
    ]
    return Event(
        id=article.id,
        title=article.title,
        url=article.url,
        source=article.source,
        published=article.published,
        language=extraction.language,
        shard=article.shard,
        record=article.record,
        main_event=extraction.main_event.text,
        main_event_sentences=_sentences(extraction.main_event),
        confidence=extraction.main_event.confidence,
        summary=next(iter(extraction.summaries.values())).text,
        summary_sentences=extracts[0]["sentences"],
        extracts=extracts,
        abstract=None,
        abstract_status=None,
        article_genre=details.genre,
        event_actor=details.actor,
        event_place=details.place,
        event_country=details.country,
        event_latitude=details.location.latitude if details.location else None,
        event_longitude=details.location.longitude if details.location else None,
        event_date=details.day,
        wire_agency=details.agency,
        mentions=details.mentions,
    )


def kept_columns(fields: Iterable[str]) -> dict[str, str]:
    """The column of each `--keep` field. A field that is written anyway gets none."""
    return {
        name: f"input_{name}" if name.lower() in COLUMNS else name
        for name in fields
        if name.lower() not in COPIED
    }


def _sentences(excerpt: Excerpt) -> list[ChosenSentence]:
    return [
        ChosenSentence(start=start, end=end, text=text, score=score)
        for start, end, text, score in excerpt.sentences
    ]

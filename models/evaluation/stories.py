"""Groups and summarises examples with the job's own code, so that the results can be scored."""

from collections.abc import Sequence

from ..event.details import details_of
from ..extractive.extractor import Extractor
from ..stories.assembly import Row, assemble, digest_row
from ..stories.grouping import group
from ..stories.languages import joined_in_memory
from ..stories.weights import load_story_model
from ..text.document import Document
from .bcubed import bcubed
from .example import Example, with_documents


def grouping_figures(
    examples: Sequence[Example], extractor: Extractor, *, across_languages: bool = False
) -> dict[str, float]:
    digests, true_stories = _labelled_digests(examples, extractor)
    assignments = group((each["signature"] for each in digests), load_story_model(extractor.model))
    if across_languages:
        assignments = joined_in_memory(assignments, digests)
    found = assignments["story"].tolist()
    score = bcubed(found, true_stories)
    return {
        "articles": len(found),
        "bcubed": 100 * score.f,
        "bcubed_precision": 100 * score.precision,
        "bcubed_recall": 100 * score.recall,
    }


def labelled_signatures(
    examples: Sequence[Example], extractor: Extractor
) -> tuple[list[bytes], list[int]]:
    """With a number for each true story. An article without a `story` is one of its own."""
    digests, stories = _labelled_digests(examples, extractor)
    return [each["signature"] for each in digests], stories


def story_summary(articles: Sequence[Example], extractor: Extractor) -> list[str]:
    stories, _ = assemble(_labelled_digests(articles, extractor)[0], extractor, as_one=True)
    return [sentence["text"] for story in stories for sentence in story["summary_sentences"]]


def _labelled_digests(
    examples: Sequence[Example], extractor: Extractor
) -> tuple[list[Row], list[int]]:
    digests, stories, numbers = [], [], {}
    for place, (example, document) in enumerate(with_documents(examples)):
        event = _event(example, document, extractor)
        digests.append(digest_row(event, document, extractor, has_time=_has_time(example)))
        stories.append(numbers.setdefault(example.story or place, len(numbers)))
    return digests, stories


def _has_time(example: Example) -> bool:
    return bool(example.timestamp and example.timestamp.has_time)


def _event(example: Example, document: Document, extractor: Extractor) -> Row:
    """The columns of `events` that stories read."""
    extraction, details = extractor(document), details_of(document, example.timestamp, extractor)
    summary, location = extraction.summaries[extractor.methods[0]], details.location
    return dict.fromkeys(("shard", "record", "source", "url")) | {
        "id": example.id,
        "title": example.title,
        "published": example.published,
        "language": document.language,
        "main_event": extraction.main_event.text,
        "summary_sentences": [sentence._asdict() for sentence in summary.sentences],
        "article_genre": details.genre,
        "event_latitude": location and location.latitude,
        "event_longitude": location and location.longitude,
        "event_date": details.day,
        "wire_agency": details.agency,
        "mentions": details.mentions,
    }

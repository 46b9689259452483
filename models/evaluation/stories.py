"""Groups and summarises examples with the job's own code, so that the results can be scored."""

from collections.abc import Sequence

from ..extractive.extractor import Extractor
from ..stories.assembly import Row, assemble, digest_row
from ..text.document import Document
from .bcubed import bcubed
from .example import Example, with_documents


def grouping_figures(examples: Sequence[Example]) -> dict[str, float]:
    """Articles without a `story` are grouped too, and each counts as a story of its own."""
    extractor, digests, true_stories = Extractor(), [], []
    for place, (example, document) in enumerate(with_documents(examples)):
        digests.append(_digest(example, document, extractor))
        true_stories.append(example.story or place)
    _, links = assemble(digests, extractor)
    score = bcubed([link["story_id"] for link in links], true_stories)
    return {
        "articles": len(links),
        "bcubed": 100 * score.f,
        "bcubed_precision": 100 * score.precision,
        "bcubed_recall": 100 * score.recall,
    }


def story_summary(articles: Sequence[Example], extractor: Extractor) -> list[str]:
    digests = [_digest(each, document, extractor) for each, document in with_documents(articles)]
    stories, _ = assemble(digests, extractor, as_one=True)
    return [sentence["text"] for story in stories for sentence in story["summary_sentences"]]


def _digest(example: Example, document: Document, extractor: Extractor) -> Row:
    extraction = extractor(document)
    summary = extraction.summaries[extractor.methods[0]]
    event = {
        "shard": None,
        "record": None,
        "id": example.id,
        "title": example.title,
        "source": None,
        "published": example.published,
        "language": document.language,
        "main_event": extraction.main_event.text,
        "summary_sentences": [sentence._asdict() for sentence in summary.sentences],
    }
    return digest_row(event, document, extractor)

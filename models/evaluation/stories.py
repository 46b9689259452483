"""Groups and summarises examples as the job would, so that the results can be scored."""

from collections.abc import Sequence

from ..extractive.extractor import Extractor
from ..stories.grouping import group_signatures
from ..stories.signature import sign
from ..stories.summary import Account, summarize_story
from .bcubed import bcubed
from .example import Example, with_documents


def grouping_figures(examples: Sequence[Example]) -> dict[str, float]:
    """Articles without a `story` are grouped too, and each counts as a story of its own."""
    signed = [
        (example.story or place, sign(document, example.id, example.published))
        for place, (example, document) in enumerate(with_documents(examples))
    ]
    found = group_signatures([signature for _, signature in signed]).stories
    score = bcubed(found.tolist(), [story for story, _ in signed])
    return {
        "articles": len(signed),
        "bcubed": 100 * score.f,
        "bcubed_precision": 100 * score.precision,
        "bcubed_recall": 100 * score.recall,
    }


def story_summary(articles: Sequence[Example], extractor: Extractor) -> list[str]:
    method, parsed = extractor.methods[0], list(with_documents(articles))
    grouping = group_signatures(
        [sign(document, each.id, each.published) for each, document in parsed], as_one=True
    )
    documents = [
        parsed[place][1] for place in grouping.ranks.argsort() if grouping.originals[place] == place
    ]
    accounts = [
        Account.of(
            document,
            extractor,
            {passage.start for passage in extractor.summary(document, method).sentences},
        )
        for document in documents
    ]
    return [
        quote.text
        for quote in summarize_story(accounts, extractor.method(method), extractor.length)
    ]

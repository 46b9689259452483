"""The rows of stories, from the digests of their articles."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..errors import MainEventError
from ..extractive.extractor import Extractor
from ..text.document import Document
from .signature import sign
from .summary import MOST_ACCOUNTS, Account, Candidate, summarize_story

Row = dict[str, Any]

_KEY = ("id", "shard", "record")
_FROM_EVENT = (*_KEY, "title", "source", "published", "language", "main_event")


def digest_row(event: Mapping[str, Any], document: Document, extractor: Extractor) -> Row:
    """What stories need of an article, whose shard may be gone by the next run."""
    account = Account.of(
        document, extractor, {sentence["start"] for sentence in event["summary_sentences"]}
    )
    return {
        **{column: event[column] for column in _FROM_EVENT},
        "signature": sign(document, event["id"], event["published"]),
        "words": account.words,
        "candidates": [candidate._asdict() for candidate in account.candidates],
    }


def story_row(story_id: int, members: Sequence[Row], extractor: Extractor) -> Row:
    """The members are digests with `is_copy`, the most typical first."""
    lead = members[0]
    told = [member for member in members[:MOST_ACCOUNTS] if not member["is_copy"]]
    accounts = [
        Account(
            member["language"],
            member["words"],
            [Candidate(**each) for each in member["candidates"]],
        )
        for member in told
    ]
    summarize = partial(
        summarize_story, method=extractor.method(extractor.methods[0]), length=extractor.length
    )
    try:
        quotes = summarize(accounts)
    except (MainEventError, MemoryError):
        raise  # not this story's fault
    except Exception as error:
        logging.getLogger(__name__).warning(
            "story %s has only its lead's summary: %r", story_name(story_id), error
        )
        quotes = summarize(accounts[:1])
    dates = [member["published"] for member in members if member["published"]]
    sources = Counter(member["source"] for member in members if member["source"])
    return {
        "story_id": story_name(story_id),
        "headline": next(
            (member["title"] for member in members if member["title"]), lead["main_event"]
        ),
        "main_event": lead["main_event"],
        "summary": " ".join(quote.text for quote in quotes),
        "size": len(members),
        "copies": sum(member["is_copy"] for member in members),
        "sources": [source for source, _ in sources.most_common()],
        "language": lead["language"],
        "first_published": min(dates, default=None),
        "last_published": max(dates, default=None),
        "lead_id": lead["id"],
        "summary_sentences": [
            {key: told[quote.account][key] for key in _KEY} | {"text": quote.text}
            for quote in quotes
        ],
        "abstract": None,
        "first_source": None,
        "new_articles": None,
        "total_articles": None,
        "is_new": None,
    }


def assemble(
    digests: Sequence[Row], extractor: Extractor, *, as_one: bool = False
) -> tuple[list[Row], list[Row]]:
    """The rows of `stories`, largest first, and of `links`, for articles that fit in memory.

    `as_one` takes them all for one story.
    """
    from .grouping import group_signatures  # SciPy is slow to import

    grouping = group_signatures([digest["signature"] for digest in digests], as_one=as_one)
    story_ids, originals = grouping.stories.tolist(), grouping.originals.tolist()
    members: dict[int, list[Row]] = {}
    for place in grouping.ranks.argsort().tolist():
        member = digests[place] | {"is_copy": originals[place] != place}
        members.setdefault(story_ids[place], []).append(member)
    stories = [story_row(story, members[story], extractor) for story in sorted(members)]
    links = [
        {key: digest[key] for key in _KEY}
        | {
            "story_id": story_name(story),
            "duplicate_of": None if original == place else digests[original]["id"],
            "update_of": None,
        }
        for place, (digest, story, original) in enumerate(
            zip(digests, story_ids, originals, strict=True)
        )
    ]
    return sorted(stories, key=lambda story: -story["size"]), links


def story_name(story_id: int) -> str:
    return f"{story_id:016x}"

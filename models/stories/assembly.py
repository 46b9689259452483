"""The rows of stories, from the digests of their articles."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..errors import MainEventError
from ..extractive.extractor import Extractor
from ..text.document import Document
from .account import Account, candidates_of
from .grouping import group
from .headline import bare_title, choose_headline, contradicts
from .ids import story_name
from .languages import joined_in_memory
from .lead import choose_lead, current_accounts, first_source
from .signature import sign
from .summary import MOST_ACCOUNTS, Quote, summarize_story
from .weights import load_story_model

Row = dict[str, Any]

_KEY = ("id", "shard", "record")
_FROM_EVENT = (*_KEY, "title", "source", "published", "language", "main_event")


def digest_row(
    event: Mapping[str, Any], document: Document, extractor: Extractor, *, has_time: bool
) -> Row:
    """What stories need of an article, whose shard may be gone by the next run."""
    starts = {sentence["start"] for sentence in event["summary_sentences"]}
    people = [each["name"] for each in event.get("mentions") or () if each["kind"] == "person"]
    title = event["title"] and bare_title(event["title"], event["source"])
    return {
        **{column: event[column] for column in _FROM_EVENT},
        "signature": sign(document, event, has_time=has_time),
        "abstract": event.get("abstract"),
        "article_genre": event.get("article_genre"),
        "title_score": extractor.ranker.title_states_event(title, document) if title else None,
        "words": sum(document.word_counts) if extractor.length.ratio else 0,
        "candidates": [
            each._asdict() for each in candidates_of(document, extractor, starts, people)
        ],
    }


def story_row(story_id: int, members: Sequence[Row], extractor: Extractor) -> Row:
    """The members are digests with `is_copy`, the most typical first."""
    told = _told(members)
    lead, quotes = told[0], _quotes(story_id, told, extractor)
    headline = choose_headline(told, lead) or choose_headline(members[:MOST_ACCOUNTS], lead)
    abstract = lead["abstract"]
    if abstract and contradicts(abstract, lead):  # it is the title
        abstract = lead["main_event"]
    dates = [member["published"] for member in members if member["published"]]
    sources = Counter(member["source"] for member in members if member["source"])
    return {
        "story_id": story_name(story_id),
        "headline": headline or abstract or lead["main_event"],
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
        "abstract": abstract,
        "first_source": first_source([member for member in members if not member["is_copy"]]),
        "new_articles": len(members),
        "total_articles": len(members),
        "is_new": True,
    }


def _told(members: Sequence[Row]) -> list[Row]:
    """The articles that the story is told from, the lead first: no copies, and none out of date."""
    told = [each for each in members if each["candidates"] and not each["is_copy"]] or members[:1]
    counts = Counter(each["language"] for each in told)
    language = max(counts, key=lambda code: (counts[code], code == "en"))  # its models are the best
    told = [each for each in told if each["language"] == language][:MOST_ACCOUNTS]
    if len(told) == 1:
        return told
    accounts = list(map(Account.of_digest, told))
    current = current_accounts(accounts)
    current.insert(0, current.pop(choose_lead([accounts[place] for place in current])))
    return [told[place] for place in current]


def _quotes(story_id: int, told: Sequence[Row], extractor: Extractor) -> list[Quote]:
    accounts, method = list(map(Account.of_digest, told)), extractor.method(extractor.methods[0])
    try:
        return summarize_story(accounts, method, extractor.length)
    except (MainEventError, MemoryError):
        raise  # not this story's fault
    except Exception as error:
        logging.getLogger(__name__).warning(
            "story %s has only its lead's summary: %r", story_name(story_id), error
        )
        return summarize_story(accounts[:1], method, extractor.length)


def rows_of(members: Iterable[Row], extractor: Extractor) -> tuple[list[Row], list[Row]]:
    """The rows of `stories`, largest first, and of `links`.

    A member is a digest with its assignment. They come by story, and then by rank.
    """
    stories, links = [], []
    for story_id, group_of_story in groupby(members, itemgetter("story")):
        own = [each | {"is_copy": bool(each["duplicate_of"])} for each in group_of_story]
        ids = {member["digest"]: member["id"] for member in own}
        if tonight := [member for member in own if not member["is_earlier"]]:
            stories.append(story_row(story_id, tonight, extractor))
        links += (
            {key: member[key] for key in _KEY}
            | {"story_id": story_name(story_id)}
            | {link: ids.get(member[link]) for link in ("duplicate_of", "update_of")}
            for member in tonight
        )
    return sorted(stories, key=lambda story: -story["size"]), links


def assemble(
    digests: Sequence[Row],
    extractor: Extractor,
    *,
    as_one: bool = False,
    across_languages: bool = False,
) -> tuple[list[Row], list[Row]]:
    """`rows_of` articles that fit in memory. `as_one` takes them all for one story."""
    signatures = (digest["signature"] for digest in digests)
    assignments = group(signatures, load_story_model(extractor.model), as_one=as_one)
    if across_languages:
        assignments = joined_in_memory(assignments, digests)
    assigned = [
        digest | dict(zip(assignments.dtype.names or (), assignment, strict=True))
        for digest, assignment in zip(digests, assignments.tolist(), strict=True)
    ]
    members: list[Row] = [
        each if each["is_told"] else each | {"candidates": None} for each in assigned
    ]
    members.sort(key=itemgetter("story", "rank", "digest"))
    stories, links = rows_of(members, extractor)
    in_order = sorted(zip(members, links, strict=True), key=lambda pair: pair[0]["row"])
    return stories, [link for _, link in in_order]

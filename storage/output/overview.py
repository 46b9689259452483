"""The top of a finished output, for a person to read. It stays small however large the output."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute

from ...models.errors import MainEventError
from ..input.shards import canonical_url
from .dataset import Dataset, part_name, story_parts
from .folder import Folder
from .manifest import Manifest, Stories
from .tables import EVENTS, LINKS

pc: Any = pyarrow.compute  # its functions are made at import
Row = dict[str, Any]

_MOST_ARTICLES = 20  # of one story
_SHOWN = [
    "id",
    "title",
    "url",
    "source",
    "published",
    "language",
    "main_event",
    "abstract",
    "abstract_status",
]


@dataclass(frozen=True)
class Overview:
    manifest: Manifest
    stories: list[Row]  # the largest first, each with some of its `articles`
    sources: Counter[str]  # of all articles


def read_overview(url: str, top: int) -> Overview:
    dataset = Dataset(Folder(canonical_url(url)))
    manifest = dataset.read_manifest()
    if manifest is None:
        raise MainEventError(f"{url} is no output of `mainevent run`: it has no _manifest.json")
    if manifest.status != "done":
        raise MainEventError(f"the run into {url} has not finished: wait for it, or run it again")
    units, sources = dataset.units_in(EVENTS), Counter[str]()
    for unit in units:
        sources.update(
            filter(None, dataset.read_part(part_name(EVENTS, unit), ["source"])[0].to_pylist())
        )
    if manifest.stories:
        return Overview(
            manifest,
            _with_articles(dataset, units, _largest(dataset, manifest.stories, top)),
            sources,
        )
    return Overview(manifest, _lone_articles(dataset, units, top), sources)


def _largest(dataset: Dataset, stories: Stories, top: int) -> list[Row]:
    order = [("size", "descending"), ("headline", "ascending"), ("story_id", "ascending")]
    columns = ["story_id", "headline", "summary", "size", "copies", "sources", "language"]
    tops = []
    for name in story_parts(stories.parts):
        part = dataset.read_part(name, columns)
        tops.append(part.take(pc.sort_indices(part, order)[:top]))
    return pa.concat_tables(tops).sort_by(order).slice(0, top).to_pylist()


def _with_articles(dataset: Dataset, units: list[int], stories: list[Row]) -> list[Row]:
    articles: dict[str, list[Row]] = {story["story_id"]: [] for story in stories}
    wanted = pa.array(articles, pa.string())
    for unit in units:
        links = dataset.read_part(part_name(LINKS, unit), ["story_id", "duplicate_of"])
        hits = pc.indices_nonzero(pc.is_in(links["story_id"], wanted))
        rows: dict[int, Row] = {}
        for place, link in zip(hits.to_pylist(), links.take(hits).to_pylist(), strict=True):
            if len(articles[link["story_id"]]) < _MOST_ARTICLES:
                articles[link["story_id"]].append(rows.setdefault(place, link))
        if rows:  # a unit's links are in the order of its events
            events = dataset.read_part(part_name(EVENTS, unit), _SHOWN).take(list(rows))
            for row, event in zip(rows.values(), events.to_pylist(), strict=True):
                row |= event
    return [story | {"articles": articles[story["story_id"]]} for story in stories]


def _lone_articles(dataset: Dataset, units: list[int], top: int) -> list[Row]:
    """For an output without stories."""
    events: list[Row] = []
    for unit in units:
        if len(events) < top:
            events += (
                dataset.read_part(part_name(EVENTS, unit), _SHOWN)
                .slice(0, top - len(events))
                .to_pylist()
            )
    return [
        {
            "headline": event["title"] or event["main_event"],
            "size": 1,
            "sources": list(filter(None, [event["source"]])),
            "language": event["language"],
            "articles": [event],
        }
        for event in events
    ]

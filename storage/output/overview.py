"""The top of a finished output, for a person to read. It stays small however large the output."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute

from ...models.errors import MainEventError
from ..input.shards import canonical_url
from .dataset import Dataset
from .folder import Folder
from .layout import part_name, unit_parts
from .manifest import Manifest, Stories
from .tables import EVENTS, LINKS, STORIES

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
    parts, sources = unit_parts(manifest, EVENTS), Counter[str]()
    for name in parts:
        sources.update(filter(None, dataset.read_part(name, ["source"])[0].to_pylist()))
    if stories := manifest.stories:
        largest = _largest(dataset, stories, top)
        return Overview(manifest, _with_articles(dataset, manifest, stories, largest), sources)
    return Overview(manifest, _lone_articles(dataset, parts, top), sources)


def _largest(dataset: Dataset, stories: Stories, top: int) -> list[Row]:
    order = [("size", "descending"), ("headline", "ascending"), ("story_id", "ascending")]
    columns = ["story_id", "headline", "summary", "size", "copies", "sources", "language"]
    tops = []
    for name in stories.parts_of(STORIES):
        part = dataset.read_part(name, columns)
        tops.append(part.take(pc.sort_indices(part, order)[:top]))
    return pa.concat_tables(tops).sort_by(order).slice(0, top).to_pylist()


def _with_articles(
    dataset: Dataset, manifest: Manifest, tables: Stories, stories: list[Row]
) -> list[Row]:
    articles: dict[str, list[Row]] = {story["story_id"]: [] for story in stories}
    wanted = pa.array(articles, pa.string())
    by_shard: dict[str, dict[int, Row]] = defaultdict(dict)
    for name in tables.parts_of(LINKS):
        links = dataset.read_part(name, ["shard", "record", "story_id", "duplicate_of"])
        for link in links.filter(pc.is_in(links["story_id"], wanted)).to_pylist():
            if len(articles[link["story_id"]]) < _MOST_ARTICLES:
                articles[link["story_id"]].append(link)
                by_shard[link["shard"]][link["record"]] = link
    for unit in manifest.units:
        rows = {
            (each.shard, record): row
            for each in unit.slices
            for record, row in by_shard[each.shard].items()
            if each.start <= record < each.stop
        }
        if rows:
            events = dataset.read_part(part_name(EVENTS, unit.number), ["shard", "record", *_SHOWN])
            keys = zip(events["shard"].to_pylist(), events["record"].to_pylist(), strict=True)
            places = {key: place for place, key in enumerate(keys)}
            shown = events.select(_SHOWN).take([places[key] for key in rows])
            for row, event in zip(rows.values(), shown.to_pylist(), strict=True):
                row |= event
    return [story | {"articles": articles[story["story_id"]]} for story in stories]


def _lone_articles(dataset: Dataset, parts: list[str], top: int) -> list[Row]:
    """For an output without stories."""
    events: list[Row] = []
    for name in parts:
        if len(events) < top:
            events += dataset.read_part(name, _SHOWN).slice(0, top - len(events)).to_pylist()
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

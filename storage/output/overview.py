"""Reads a finished output for a person: its stories, each with all its articles."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute

from ...models.errors import MainEventError
from ...models.event.event import COLUMNS
from ..input.shards import canonical_url
from .dataset import Dataset
from .folder import Folder
from .layout import unit_parts
from .manifest import Manifest, Stories
from .tables import EVENTS, LINKS, STORIES, schemas

pc: Any = pyarrow.compute  # its functions are made at import
Row = dict[str, Any]

_KEY = ["shard", "record"]
_TEXTS = [*_KEY, "title", "main_event", "summary", "mentions"]
_UNUSED = {"main_event_sentences", "summary_sentences", "extracts", "confidence"}
_SINCE_FORMAT_3 = COLUMNS[COLUMNS.index("article_genre") :]
_LARGEST_FIRST = [("size", "descending"), ("last_published", "descending"), ("story_id", "ascending")]  # fmt: skip


@dataclass(frozen=True)
class Overview:
    """A column that an older format lacks is None in the rows."""

    dataset: Dataset
    manifest: Manifest

    @classmethod
    def open(cls, url: str) -> "Overview":
        dataset = Dataset(Folder(canonical_url(url)))
        manifest = dataset.read_manifest()
        if manifest is None:
            raise MainEventError(f"{url} is no output of `mainevent run`: it has no _manifest.json")
        if manifest.status != "done":
            raise MainEventError(
                f"the run into {url} has not finished: wait for it, or run it again"
            )
        return cls(dataset, manifest)

    @property
    def story_count(self) -> int:
        """Without grouping, each article is a story."""
        stories = self.manifest.stories
        return stories.count if stories else self.manifest.counts.events

    def sources(self) -> Iterator[tuple[str | None, str | None]]:
        """Each article's `source` and `url`."""
        for part in self._parts(EVENTS, ["source", "url"]):
            yield from zip(part["source"].to_pylist(), part["url"].to_pylist(), strict=True)

    def find(self, match: Callable[[Row], Iterable[str]]) -> dict[str, set[str]]:
        """What `match` finds in the texts and mentions of each story's articles, by story id."""
        found: dict[str, set[str]] = {}
        for part in self._parts(EVENTS, _TEXTS):
            for key, event in zip(_keys(part).to_pylist(), part.to_pylist(), strict=True):
                if names := set(match(event)):
                    found[key] = names
        if not self.manifest.stories:
            return {_lone_id(key): names for key, names in found.items()}
        by_story: dict[str, set[str]] = {}
        for link in self._rows(LINKS, [*_KEY, "story_id"], "key", found):
            by_story.setdefault(link["story_id"], set()).update(found[link["key"]])
        return by_story

    def stories(self, first: Collection[str], top: int | None, most_articles: int) -> list[Row]:
        """Rows of `stories`, each with its `articles`: rows of `events` joined to `links`.

        Those whose ids are in `first` go first, and then the `top` largest, as far as
        `most_articles` allows.
        """
        if not self.manifest.stories:
            return self._lone_articles(first, top, most_articles)
        sizes = pa.concat_tables(self._parts(STORIES, [name for name, _ in _LARGEST_FIRST]))
        sizes = sizes.sort_by(_LARGEST_FIRST)
        size_of = dict(zip(sizes["story_id"].to_pylist(), sizes["size"].to_pylist(), strict=True))
        ids = _chosen(list(size_of), first, top)
        count = sum(total <= most_articles for total in accumulate(map(size_of.__getitem__, ids)))
        ids = ids[: count or 1]
        stories = {
            story["story_id"]: story | {"articles": []}
            for story in self._rows(STORIES, _columns(STORIES), "story_id", ids)
        }
        links = {link["key"]: link for link in self._rows(LINKS, _columns(LINKS), "story_id", ids)}
        for event in self._rows(EVENTS, _columns(EVENTS), "key", links):
            link = links[event["key"]]
            stories[link["story_id"]]["articles"].append(event | link)
        return [stories[story] for story in ids]

    def _lone_articles(self, first: Collection[str], top: int | None, most: int) -> list[Row]:
        parts = self._parts(EVENTS, _KEY)
        key_of = {_lone_id(key): key for part in parts for key in _keys(part).to_pylist()}
        keys = map(key_of.__getitem__, _chosen(list(key_of), first, top)[:most])
        stories: dict[str, Row] = dict.fromkeys(keys, dict.fromkeys(_columns(STORIES)))
        for event in self._rows(EVENTS, [*_columns(EVENTS), "summary_sentences"], "key", stories):
            stories[event["key"]] = stories[event["key"]] | {
                "story_id": _lone_id(event["key"]),
                "lead_id": event["id"],
                "headline": event["title"],
                "main_event": event["main_event"],
                "summary_sentences": [event | each for each in event["summary_sentences"]],
                "articles": [dict.fromkeys(_columns(LINKS)) | event],
            }
        return list(stories.values())

    def _rows(self, table: str, columns: list[str], by: str, wanted: Iterable[str]) -> list[Row]:
        """Those that have a wanted value in the column `by`."""
        values, rows = pa.array(list(wanted), pa.string()), []
        for part in self._parts(table, columns):
            if table != STORIES:
                part = part.append_column("key", _keys(part))
            rows += part.filter(pc.is_in(part[by], values)).to_pylist()
        return rows

    def _parts(self, table: str, columns: list[str]) -> Iterator[pa.Table]:
        tables = self.manifest.stories or Stories([], 0)
        names = unit_parts(self.manifest, EVENTS) if table == EVENTS else tables.parts_of(table)
        for name in names:
            part = self.dataset.read_part(name, columns)
            if table == EVENTS and name in self.manifest.outdated:
                # An older format let `--keep` use a name that is now a column's.
                kept = set(self.manifest.settings["keep"]) & set(_SINCE_FORMAT_3)
                part = part.drop_columns(list(kept.intersection(columns)))
            for column in set(columns).difference(part.column_names):
                part = part.append_column(column, pa.nulls(len(part)))
            yield part


def _chosen(ids: list[str], first: Collection[str], top: int | None) -> list[str]:
    others = [each for each in ids[:top] if each not in first]
    return [each for each in ids if each in first] + others


def _columns(table: str) -> list[str]:
    return [name for name in schemas(())[table].names if table != EVENTS or name not in _UNUSED]


def _keys(part: pa.Table) -> pa.Array:
    return pc.binary_join_element_wise(part["shard"], part["record"].cast(pa.string()), " ")


def _lone_id(key: str) -> str:
    return hashlib.blake2b(key.encode(), digest_size=8).hexdigest()

"""The steps that bring `stories` and `links` up to date. They need no Beam.

Each step reads what the one before it stored, so only the numbers of pieces cross a shuffle.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ..models.extractive.extractor import Extractor
from ..models.stories.assembly import story_name, story_row
from ..models.stories.collection import Collection
from ..models.stories.grouping import Ids, group
from ..models.stories.matching import Matches, find_matches
from ..models.stories.signature import SIGNATURE, Signatures
from ..models.stories.summary import MOST_ACCOUNTS
from ..storage.output.dataset import Dataset
from ..storage.output.exchange import read_table, write_tables
from ..storage.output.layout import EXCHANGE
from ..storage.output.staging import StoryTask
from ..storage.output.tables import GROUPING, LINKS, PAIRS, STORIES, STORY_MEMBERS

pc: Any = pyarrow.compute  # its functions are made at import

_ROWS_AT_ONCE = 1000
_ARTICLES_A_PART, _MOST_PARTS = 2500, 64


@dataclass(frozen=True)
class Regrouping:
    task: StoryTask
    extractor: Extractor

    @property
    def dataset(self) -> Dataset:
        return self.task.dataset

    @property
    def parts(self) -> int:
        """Of each table, and so the pieces of the last two steps."""
        return min(_MOST_PARTS, max(1, math.ceil(self.task.articles / _ARTICLES_A_PART)))

    @property
    def files(self) -> list[str]:
        return [
            name for table in (STORIES, LINKS) for name in self.task.part_names(table, self.parts)
        ]

    def match(self, share: int, shares: int) -> None:
        """Stores one share of the pairs that are alike, and of those that are copies."""
        matches = find_matches(Collection.read(self._signatures), share, shares)
        tables = (pa.table(list(pairs), PAIRS) for pairs in matches)
        write_tables(self.dataset.folder, self._exchange(share, shares), PAIRS, tables)

    def assign(self, shares: int) -> tuple[int, int]:
        """Stores each article's story, and returns the counts of stories and of copies."""
        pieces = [
            [self.dataset.read_part(name, ["shard", "record", "id"]) for name in names]
            for names in self._pieces()
        ]
        sizes = [sum(map(len, piece)) for piece in pieces]
        keys = np.concatenate(
            [np.zeros(0, np.uint64), *(_keys(table) for piece in pieces for table in piece)]
        )
        ids = pa.chunked_array(
            [table["id"].combine_chunks() for piece in pieces for table in piece], pa.string()
        )
        del pieces
        grouping = group(
            partial(Collection.read, self._signatures, to_compare=False),
            partial(self._matches, shares),
            self._earlier_ids(keys),
        )
        is_original = grouping.originals == np.arange(len(keys))
        originals = ids.take(pa.array(grouping.originals, mask=is_original))
        table = pa.table([keys, grouping.stories, originals, grouping.ranks], GROUPING)
        slices = map(table.slice, np.cumsum([0, *sizes[:-1]]), sizes)
        write_tables(self.dataset.folder, self._exchange("grouping"), GROUPING, slices)
        return int((grouping.ranks == 0).sum()), int((~is_original).sum())

    def link(self, piece: int) -> None:
        """Writes some units' links, and sorts their digests by the part that their story is in."""
        grouping = read_table(self.dataset.folder, self._exchange("grouping"), piece)
        members = [STORY_MEMBERS.empty_table()]
        all_links = [self.dataset.table_of(LINKS, [])]
        for part in self._pieces()[piece]:
            digests = self.dataset.read_part(part).drop_columns("signature")
            own, grouping = grouping.slice(0, len(digests)), grouping.slice(len(digests))
            names = pa.array(map(story_name, own["story"].to_pylist()), pa.string())
            links = digests.select(["shard", "record", "id"]).append_column("story_id", names)
            links = links.append_column("duplicate_of", own["duplicate_of"])
            links = links.append_column("update_of", pa.nulls(len(links), pa.string()))
            all_links.append(links)

            is_copy = pc.is_valid(own["duplicate_of"])
            is_silent = pc.or_(is_copy, pc.greater_equal(own["rank"], MOST_ACCOUNTS))
            columns = {name: digests[name] for name in digests.column_names} | {
                "candidates": pc.if_else(is_silent, None, digests["candidates"]),
                "story": own["story"], "rank": own["rank"], "is_copy": is_copy,
            }  # fmt: skip
            members.append(pa.table(columns, STORY_MEMBERS))
        self.task.stage(self.task.part_names(LINKS, self.parts)[piece], pa.concat_tables(all_links))
        table = pa.concat_tables(members)
        homes = table["story"].to_numpy() % np.uint64(self.parts)
        by_part = (table.filter(homes == part) for part in range(self.parts))
        write_tables(self.dataset.folder, self._exchange(piece), STORY_MEMBERS, by_part)

    def summarize(self, part: int) -> None:
        """Writes one part of `stories`."""
        received = (
            read_table(self.dataset.folder, self._exchange(piece), part)
            for piece in range(self.parts)
        )
        table = pa.concat_tables(received).sort_by([("story", "ascending"), ("rank", "ascending")])
        members = (row for batch in table.to_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        rows = [
            story_row(story, list(own), self.extractor)
            for story, own in groupby(members, itemgetter("story"))
        ]
        rows.sort(key=itemgetter("size"), reverse=True)
        self.task.stage(
            self.task.part_names(STORIES, self.parts)[part], self.dataset.table_of(STORIES, rows)
        )

    def _exchange(self, *labels: object) -> str:
        return f"{EXCHANGE}/{'-'.join(map(str, (self.dataset.folder.run, *labels)))}.arrow"

    def _matches(self, shares: int) -> Matches:
        names = [self._exchange(share, shares) for share in range(shares)]
        kinds = (
            [read_table(self.dataset.folder, name, kind) for name in names]
            for kind in range(len(Matches._fields))
        )
        return Matches(*(np.array(pa.concat_tables(tables).columns) for tables in kinds))

    def _pieces(self) -> list[list[str]]:
        return [piece.tolist() for piece in np.array_split(self.task.digests, self.parts)]

    def _signatures(self) -> Iterator[Signatures]:
        for name in self.task.digests:
            signatures = self.dataset.read_part(name, ["signature"])[0].to_pylist()
            yield np.frombuffer(b"".join(signatures), SIGNATURE)

    def _earlier_ids(self, keys: Ids) -> Ids:
        known, ids = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)]
        for name in self.task.earlier_links:
            links = self.dataset.read_part(name, ["shard", "record", "story_id"])
            known.append(_keys(links))
            digits = "".join(links["story_id"].to_pylist())
            ids.append(np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64))
        places = pc.index_in(keys, pa.array(np.concatenate(known)))
        return pa.array(np.concatenate(ids)).take(places).fill_null(0).to_numpy()


def _keys(rows: pa.Table) -> Ids:
    """A number for each row that stays the same when its shard is read again."""
    shards = rows["shard"].combine_chunks().dictionary_encode()
    hashes = [
        int.from_bytes(hashlib.sha256(url.encode()).digest()[:8])
        for url in shards.dictionary.to_pylist()
    ]
    return np.array(hashes, np.uint64)[shards.indices.to_numpy()] + rows[
        "record"
    ].to_numpy().astype(np.uint64)

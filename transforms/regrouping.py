"""The steps that bring `stories` and `links` up to date. They need no Beam.

Each step reads what the one before it stored, so only the numbers of pieces cross a shuffle.
"""

import hashlib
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
from ..models.stories.assembly import digest_row, story_name, story_row
from ..models.stories.collection import Collection
from ..models.stories.grouping import Ids, group
from ..models.stories.matching import Matches, find_matches
from ..models.stories.signature import SIGNATURE, Signatures
from ..models.stories.summary import MOST_ACCOUNTS
from ..models.text.document import Document, Sentence, tidy
from ..storage.output.dataset import (
    EXCHANGE,
    GROUPINGS,
    Dataset,
    grouping_name,
    part_name,
    story_parts,
)
from ..storage.output.exchange import read_table, write_tables
from ..storage.output.tables import DIGESTS, EVENTS, GROUPING, LINKS, PAIRS, STORIES, STORY_MEMBERS

pc: Any = pyarrow.compute  # its functions are made at import

_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Regrouping:
    dataset: Dataset
    extractor: Extractor
    parts: int  # of the `stories` table, and so the pieces of the last two steps
    earlier_turn: int | None  # of the run whose story ids are to be kept

    def digest_events(self, unit: int) -> None:
        """Format 1 stored no digests. Its rows' own sentences stand in for the articles."""
        digests = []
        for event in self.dataset.read_part(part_name(EVENTS, unit)).to_pylist():
            passages = {
                each["start"]: each
                for each in event["main_event_sentences"] + event["summary_sentences"]
            }
            sentences = [
                Sentence(start, each["end"], tidy(each["text"]), 0, False)
                for start, each in sorted(passages.items())
            ]
            document = Document(event["summary"], event["title"], event["language"], sentences)
            digests.append(digest_row(event, document, self.extractor))
        self.dataset.write_unit(unit, {DIGESTS: digests})

    def match(self, share: int, shares: int) -> None:
        """Stores one share of the pairs that are alike, and of those that are copies."""
        matches = find_matches(Collection.read(self._signatures), share, shares)
        tables = (pa.table(list(pairs), PAIRS) for pairs in matches)
        write_tables(self.dataset.folder, self._exchange(share, shares), PAIRS, tables)

    def assign(self, shares: int) -> tuple[int, int]:
        """Stores each article's story, and returns the counts of stories and of copies."""
        pieces = [
            [self._digests(unit, "shard", "record", "id") for unit in units]
            for units in self._pieces()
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
        write_tables(self.dataset.folder, grouping_name(self._turn), GROUPING, slices)
        # A story stays in its part for as long as their number does. Otherwise it would show twice.
        self.dataset.keep_story_parts(self.parts)
        return int((grouping.ranks == 0).sum()), int((~is_original).sum())

    def link(self, piece: int) -> None:
        """Writes some units' links, and sorts their digests by the part that their story is in."""
        grouping = read_table(self.dataset.folder, grouping_name(self._turn), piece)
        members = [STORY_MEMBERS.empty_table()]
        for unit in self._pieces()[piece]:
            digests = self.dataset.read_part(part_name(DIGESTS, unit)).drop_columns("signature")
            own, grouping = grouping.slice(0, len(digests)), grouping.slice(len(digests))
            names = pa.array(map(story_name, own["story"].to_pylist()), pa.string())
            links = digests.select(["shard", "record", "id"]).append_column("story_id", names)
            links = links.append_column("duplicate_of", own["duplicate_of"])
            links = links.append_column("update_of", pa.nulls(len(links), pa.string()))
            self.dataset.write_part(part_name(LINKS, unit), links)

            is_copy = pc.is_valid(own["duplicate_of"])
            is_silent = pc.or_(is_copy, pc.greater_equal(own["rank"], MOST_ACCOUNTS))
            columns = {name: digests[name] for name in digests.column_names} | {
                "candidates": pc.if_else(is_silent, None, digests["candidates"]),
                "story": own["story"], "rank": own["rank"], "is_copy": is_copy,
            }  # fmt: skip
            members.append(pa.table(columns, STORY_MEMBERS))
        table = pa.concat_tables(members)
        homes = table["story"].to_numpy() % np.uint64(self.parts)
        by_part = (table.filter(homes == part) for part in range(self.parts))
        write_tables(self.dataset.folder, self._exchange(piece), STORY_MEMBERS, by_part)

    def tell(self, part: int) -> None:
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
        self.dataset.write_part(story_parts(self.parts)[part], self.dataset.table_of(STORIES, rows))

    @property
    def _turn(self) -> int:
        return self.dataset.folder.turn

    def _exchange(self, *numbers: int) -> str:
        return f"{EXCHANGE}/{'-'.join(map(str, (self._turn, *numbers)))}.arrow"

    def _matches(self, shares: int) -> Matches:
        names = [self._exchange(share, shares) for share in range(shares)]
        kinds = (
            [read_table(self.dataset.folder, name, kind) for name in names]
            for kind in range(len(Matches._fields))
        )
        return Matches(*(np.array(pa.concat_tables(tables).columns) for tables in kinds))

    def _pieces(self) -> list[list[int]]:
        return [
            piece.tolist()
            for piece in np.array_split(self.dataset.planned_units_in(DIGESTS), self.parts)
        ]

    def _digests(self, unit: int, *columns: str) -> pa.Table:
        return self.dataset.read_part(part_name(DIGESTS, unit), list(columns))

    def _signatures(self) -> Iterator[Signatures]:
        for unit in self.dataset.planned_units_in(DIGESTS):
            yield np.frombuffer(
                b"".join(self._digests(unit, "signature")[0].to_pylist()), SIGNATURE
            )

    def _earlier_ids(self, keys: Ids) -> Ids:
        if self.earlier_turn is None or grouping_name(
            self.earlier_turn
        ) not in self.dataset.folder.files(GROUPINGS):
            return np.zeros(len(keys), np.uint64)
        earlier = read_table(self.dataset.folder, grouping_name(self.earlier_turn))
        return earlier["story"].take(pc.index_in(keys, earlier["key"])).fill_null(0).to_numpy()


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

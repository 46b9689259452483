"""Reads the manifest of an output in format 1 or 2 as one of today's format."""

from collections import Counter
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..input.units import Slice
from .folder import Folder
from .layout import is_own, part_name
from .manifest import (
    MANIFEST_JSON,
    RECEIPT_JSON,
    Counts,
    FileEntry,
    Manifest,
    Receipt,
    ShardEntry,
    Stories,
    UnitEntry,
)
from .tables import EVENTS, LINKS, REJECTS, STORIES

OLD_DIGESTS = "_work/digests"
_RELEASES = {1: "0.1.0", 2: "0.2.0"}
_UNCHANGED = ("written_by", "status", "exit_status", "problems", "counts", "timings", "device", "settings", "next_unit")  # fmt: skip


def converted(old: dict[str, Any], folder: Folder) -> Manifest:
    manifest = MANIFEST_JSON.validate_python({name: old[name] for name in _UNCHANGED} | {"run": ""})
    for entry in old["shards"]:
        url, records, problem = entry["url"], entry["records"], entry["problem"]
        shard = url if records else None
        manifest.files.append(
            FileEntry(url, entry["stamp"], shard, records, problem, entry["given"])
        )
        if records:
            manifest.shards.append(
                ShardEntry(
                    url, records, records, checksum=entry["checksum"], is_damaged=bool(problem)
                )
            )

    files = set(filter(is_own, folder.files()))
    names = [name for name in files if name.startswith("_work/receipts/")]
    receipts = dict(zip(names, folder.read(names), strict=True))
    for entry in old["units"]:
        slices = [Slice(each["shard"], each["start"], each["stop"]) for each in entry["slices"]]
        unit = UnitEntry(entry["number"], slices, _RELEASES[old["format_version"]])
        text = receipts.get(f"_work/receipts/{unit.number:06}.json")
        receipt = RECEIPT_JSON.validate_json(text) if text else _recount(unit.number, folder, files)
        if manifest.status == "done" or receipt.counts.records == unit.records:
            unit.receipt = receipt
        manifest.units.append(unit)

    tables = {
        table: sorted(name for name in files if name.startswith(f"{table}/"))
        for table in (EVENTS, STORIES, LINKS)
    }
    manifest.outdated = [name for names in tables.values() for name in names]
    if tables[LINKS]:
        told = old.get("stories") or {}
        figures = {name: told[name] for name in ("count", "copies", "seconds") if name in told}
        stories = Stories(tables[STORIES] + tables[LINKS], 0, **figures)
        is_whole = manifest.status == "done" and len(tables[STORIES]) == told.get("parts")
        is_whole &= len(tables[LINKS]) == len(tables[EVENTS])
        manifest.stories = replace(stories, units=told["units"]) if is_whole else stories
    return manifest


def _recount(unit: int, folder: Folder, files: set[str]) -> Receipt:
    """For a unit whose receipt went with `_work`."""

    def columns(table: str, *names: str) -> list[list[Any]]:
        if part_name(table, unit) not in files:
            return [[] for _ in names]
        with folder.open(part_name(table, unit)) as stream:
            part: pa.Table = pq.ParquetFile(stream, pre_buffer=False).read(list(names))
        return [part[name].to_pylist() for name in names]

    statuses, languages = columns(EVENTS, "abstract_status", "language")
    reasons, shards = columns(REJECTS, "reason", "shard")
    counts = Counts(
        records=len(statuses) + len(reasons),
        events=len(statuses),
        rejects=len(reasons),
        reject_reasons=Counter(reasons),
        abstract_statuses=Counter(filter(None, statuses)),
        languages=Counter(filter(None, languages)),
    )
    return Receipt(counts, Counter(shards))

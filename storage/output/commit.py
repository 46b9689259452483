"""The end of a run: the staged files take their places, and the manifest is marked done.

The manifest names those files before the first one moves. So if the run stops, the next one can
finish the swap.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from posixpath import dirname

from .dataset import Dataset
from .folder import Folder
from .layout import STAGING, empty_part, is_own, live_files, row_files, staged
from .manifest import Manifest, Stories
from .tables import EVENTS, REJECTS


def commit(dataset: Dataset, manifest: Manifest, stories: Stories | None = None) -> Manifest:
    """`stories` are new ones, whose files are staged."""
    manifest.stories = stories or manifest.stories
    manifest.close(datetime.now(UTC))
    rows = row_files(manifest)
    for table in (EVENTS, REJECTS):
        if empty_part(table) in rows:
            dataset.write_part(dataset.place(empty_part(table)), dataset.table_of(table, []))
    manifest.incoming = [*(rows if dataset.is_staged else []), *(stories.files if stories else [])]
    root = replace(dataset, is_staged=False)
    if manifest.incoming:
        root.write_manifest(manifest)
    finish_swap(root, manifest)
    return manifest


def finish_swap(dataset: Dataset, manifest: Manifest) -> None:
    by_folder: dict[str, set[str]] = defaultdict(set)
    for name in manifest.incoming:
        by_folder[dirname(name)].add(name)
    for table, names in by_folder.items():
        _swap(dataset.folder, table, names)
    live = live_files(manifest)
    dataset.sweep(lambda name: name not in live)
    for folder in (STAGING, "_work"):
        dataset.folder.prune(folder)
    manifest.mark_done()
    dataset.write_manifest(manifest)


def _swap(folder: Folder, table: str, names: set[str]) -> None:
    """Makes `names` the table's files. No row is ever there twice."""
    present, ready = set(folder.files(table)), set(folder.files(staged(table)))
    waiting = sorted(name for name in names if staged(name) in ready)
    if folder.is_local and len(waiting) == len(names) and names.isdisjoint(present):
        folder.exchange(staged(table), table)
    elif waiting:
        folder.remove(sorted(filter(is_own, present - names)))
        folder.move([(staged(name), name) for name in waiting])

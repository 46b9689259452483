"""What the launcher decides from the listing and the manifest, without reading any input."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ...models.errors import MainEventError
from ..input.shards import InputFile, current_stamp, list_files
from .commit import finish_swap
from .dataset import Dataset
from .layout import MANIFEST, SPOOL, STAGING, part_name, staged
from .lock import WRITER, busy_error
from .manifest import FileEntry, Manifest, Timings
from .settings import Settings, require_same
from .tables import DIGESTS, LINKS, STORIES


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    manifest: Manifest  # as the run starts
    earlier: Manifest | None  # the output's, as it was found
    to_scan: list[InputFile]
    undigested: list[int]  # finished units whose digests are missing
    is_complete: bool  # whether the output needs no work

    @property
    def is_first(self) -> bool:
        """Whether the run starts a result, so that finding no record is a mistake."""
        return self.earlier is None or self.dataset.is_staged

    def start(self) -> None:
        """The first change that a run makes."""
        dataset, root = self.dataset, replace(self.dataset, is_staged=False)
        found = root.read_manifest()
        if (found and found.run) != (self.earlier and self.earlier.run):
            raise busy_error(dataset.url)
        dataset.folder.take_over()
        if found and found.incoming:
            finish_swap(root, found)
        # Only an `--overwrite` that goes on keeps what an earlier one staged.
        goes_on = dataset.is_staged and self.manifest.units
        stale = (staged(STORIES), staged(LINKS)) if goes_on else (STAGING,)
        if not goes_on and dataset.folder.has(staged(MANIFEST)):
            dataset.folder.remove([staged(MANIFEST)])  # first, so that it never names what is gone
        dataset.sweep(lambda name: name.startswith((*stale, SPOOL)))
        if not self.is_complete:
            dataset.write_manifest(self.manifest)

    def undo_if_unused(self) -> None:
        """A first run that failed before it planned any work leaves nothing behind."""
        with suppress(MainEventError, OSError):  # the failure itself is the one to report
            if self.earlier is None and not self.dataset.own_manifest().units:
                self.dataset.sweep(lambda _: True)
                self.dataset.folder.remove([MANIFEST, WRITER])
                self.dataset.folder.prune()


def make_plan(
    dataset: Dataset, inputs: Sequence[str], settings: Settings, *, overwrite: bool
) -> Plan:
    """Writes nothing."""
    settings, earlier = json.loads(json.dumps(settings)), dataset.read_manifest()
    # An output that was left unfinished is finished even if its input has gone since.
    is_owed = earlier is not None and (earlier.status == "running" or bool(earlier.outdated))
    problems: list[str] = []
    files = list_files(inputs, dataset.url, gone=problems if is_owed and not overwrite else None)
    dataset.refuse_strangers(
        is_ours=earlier is not None, overwrite=overwrite, has_stories=settings["stories"]
    )
    manifest = Manifest(
        written_by="mainevent",
        run=dataset.folder.run,
        problems=problems,
        timings=Timings(datetime.now(UTC)),
        settings=settings,
        given=zlib.crc32(repr(files).encode()),
        next_unit=earlier.next_unit if earlier else 0,
    )
    base = earlier
    if earlier and overwrite:
        dataset = replace(dataset, is_staged=True)
        base = None if earlier.incoming else dataset.read_manifest()
        if base and (base.given, base.settings) != (manifest.given, settings):
            base = None
    elif earlier and earlier.units:
        require_same(dataset.url, earlier.settings, settings)
    if base and base.units:
        manifest = _going_on(base, manifest)
        if not base.incoming:  # or else its parts are on their way, and all are finished
            dataset.collect_receipts(manifest)

    to_scan = _files_to_scan(manifest, files)
    names = set(dataset.folder.files())
    manifest.outdated = [name for name in manifest.outdated if name in names]
    undigested = [
        unit.number
        for unit in manifest.units
        if settings["stories"] and unit.receipt and unit.receipt.counts.events
        if part_name(DIGESTS, unit.number) not in names
    ]
    is_complete = (
        base is not None
        and base.status == "done"
        and not (to_scan or undigested or manifest.outdated or needs_stories(manifest, names))
        and manifest.finished_units == manifest.units
    )
    return Plan(dataset, manifest, earlier, to_scan, undigested, is_complete)


def needs_stories(manifest: Manifest, files: set[str]) -> bool:
    stories = manifest.stories
    is_current = stories and stories.units == manifest.units_checksum and {*stories.files} <= files
    return manifest.settings["stories"] and not is_current


def _going_on(base: Manifest, new: Manifest) -> Manifest:
    return replace(
        new,
        counts=base.counts,
        stories=base.stories,
        files=[replace(file, given=False) for file in base.files],
        shards=base.shards,
        units=base.units,
        next_unit=base.next_unit,
        outdated=base.outdated,
    )


def _files_to_scan(manifest: Manifest, given: Sequence[InputFile]) -> list[InputFile]:
    """Those that are new, touched or damaged, or that may hold records without a row."""
    entries = {entry.url: entry for entry in manifest.files}
    shards, missing = {shard.url: shard for shard in manifest.shards}, manifest.missing()
    starts = {hashes.first for url in missing if (hashes := shards[url].hashes)}

    def is_wanted(entry: FileEntry) -> bool:
        hashes = shards[entry.shard].hashes if entry.shard in shards else None
        return entry.shard in missing or bool(hashes and hashes.first in starts)

    to_scan = []
    for file in given:
        if entry := entries.get(file.url):
            entry.given = True
        if not entry or entry.problem or entry.stamp != file.stamp or is_wanted(entry):
            to_scan.append(file)
    # What a stopped run began is finished, even if this run was not given it.
    return to_scan + [
        InputFile(entry.url, stamp)
        for entry in manifest.files
        if not entry.given and entry.shard in missing and not shards[entry.shard].is_given_up
        if (stamp := current_stamp(entry.url))
    ]

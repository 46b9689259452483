"""Decides what a run has to do, from its shards and from what its output already holds."""

import json
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...models.errors import MainEventError, UsageError
from ..input.articles import ArticleReader
from ..input.shards import Shard, current_stamp
from ..input.survey import Survey, require_text, survey_all
from ..input.units import Unit, plan_units
from .dataset import Dataset
from .manifest import Manifest, ShardEntry, Stories, Timings
from .tables import DIGESTS, EVENTS

_RECORDS_A_STORY_PART, _MOST_STORY_PARTS = 2500, 64


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    manifest: Manifest
    pending: list[Unit]
    stories: Stories | None  # what is to be written, unless the tables are up to date or unwanted

    @property
    def records(self) -> int:
        return sum(unit.records for unit in self.pending)

    def undigested_units(self) -> list[int]:
        """Finished units that format 1 wrote."""
        return sorted(
            self._finished.intersection(self.dataset.units_in(EVENTS)).difference(
                self.dataset.units_in(DIGESTS)
            )
        )

    def record(self) -> None:
        """The first change that a run makes. The manifest goes first, so a crash loses nothing."""
        self.dataset.folder.take_turn()
        self.dataset.write_manifest(self.manifest)
        self.dataset.sweep(self._finished, *filter(None, [self.manifest.stories]))

    @property
    def _finished(self) -> set[int]:
        return {unit.number for unit in self.manifest.units} - {
            unit.number for unit in self.pending
        }


def make_plan(
    dataset: Dataset, shards: Sequence[Shard], reader: ArticleReader, settings: dict[str, Any],
    *, workers: int, overwrite: bool,
) -> Plan:  # fmt: skip
    """Reads, and writes nothing."""
    dataset = replace(dataset, folder=dataset.folder.for_next_turn())
    manifest = _starting_point(dataset, json.loads(json.dumps(settings)), overwrite)
    finished = dataset.finished_units() - dataset.lost_units()
    entries = {entry.url: replace(entry, given=False) for entry in manifest.shards}

    # A shard of an unfinished unit matters even if this run was not given it.
    given = {shard.url: shard for shard in shards}
    waiting = {
        piece.shard
        for unit in manifest.units
        if unit.number not in finished
        for piece in unit.slices
    }
    others = [Shard(url, current_stamp(url) or "") for url in sorted(waiting - given.keys())]
    doubtful = [
        shard
        for shard in (*shards, *others)
        if (entry := entries.get(shard.url)) is None or entry.problem or entry.stamp != shard.stamp
    ]
    surveys = survey_all(doubtful, reader)
    if not entries:
        require_text(surveys)

    fresh: list[Survey] = []
    for survey in surveys:
        url = survey.shard.url
        entry = entries.get(url)
        if entry is None or _starts_over(entry, survey, manifest.units, finished):
            fresh.append(survey)
            entries[url] = ShardEntry(
                url, survey.shard.stamp, survey.checksum, len(survey.sizes), survey.problem
            )
        elif survey.checksum == entry.checksum:
            entry.stamp, entry.problem = survey.shard.stamp, survey.problem
    for url in given:
        entries[url].given = True

    manifest.shards = list(entries.values())
    manifest.units = _without(manifest.units, {survey.shard.url for survey in fresh}, entries)
    manifest.units += plan_units(fresh, manifest.next_unit, workers)
    manifest.next_unit = max([manifest.next_unit, *(unit.number + 1 for unit in manifest.units)])
    if not manifest.units:
        first = manifest.shards[0]
        raise MainEventError(
            f"no records in the input: {first.url}: {first.problem or 'the file is empty'}"
        )
    pending = [unit for unit in manifest.units if unit.number not in finished]
    return Plan(dataset, manifest, pending, _due_stories(dataset, manifest, bool(pending)))


def _due_stories(dataset: Dataset, manifest: Manifest, has_work: bool) -> Stories | None:
    if not manifest.settings["stories"]:
        return None
    units = zlib.crc32(str([(unit.number, unit.records) for unit in manifest.units]).encode())
    earlier = manifest.stories
    if earlier and earlier.units == units and not has_work and dataset.has_whole(earlier):
        return None
    records = sum(unit.records for unit in manifest.units)
    return Stories(
        dataset.folder.turn,
        min(_MOST_STORY_PARTS, math.ceil(records / _RECORDS_A_STORY_PART)),
        units,
    )


def _starting_point(dataset: Dataset, settings: dict[str, Any], overwrite: bool) -> Manifest:
    earlier = dataset.read_manifest()
    dataset.refuse_strangers(
        is_ours=earlier is not None, overwrite=overwrite, has_stories=settings["stories"]
    )
    manifest = Manifest(
        written_by="mainevent", settings=settings, timings=Timings(datetime.now(UTC))
    )
    if earlier is None:
        return manifest
    if overwrite:
        return replace(manifest, next_unit=earlier.next_unit)
    for name in ("stories", "section_weights"):  # format 1 had neither
        earlier.settings.setdefault(name, settings[name])
    for name in sorted(settings.keys() | earlier.settings.keys()):
        if (before := earlier.settings.get(name)) != (now := settings.get(name)):
            raise UsageError(
                f"{dataset.url} was made with {name} = {json.dumps(before)}, not {json.dumps(now)}:"
                " use the same settings, another OUTPUT, or --overwrite"
            )
    return replace(
        manifest,
        shards=earlier.shards,
        units=earlier.units,
        next_unit=earlier.next_unit,
        stories=earlier.stories,
    )


def _starts_over(entry: ShardEntry, survey: Survey, units: list[Unit], finished: set[int]) -> bool:
    """Whether a known shard is planned anew. Raises where that would drop rows unasked."""
    same_records = (survey.checksum, len(survey.sizes)) == (entry.checksum, entry.records)
    if same_records and (entry.problem or not survey.problem):
        return False
    own = {unit.number for unit in units if any(piece.shard == entry.url for piece in unit.slices)}
    if not own & finished:
        return True
    if entry.problem and len(survey.sizes) >= entry.records:
        return True
    if entry.problem and survey.problem and own <= finished:
        return False  # this try got less far than the last, whose rows stay
    raise UsageError(
        f"{entry.url} has changed since its rows were written: restore it, or use another OUTPUT or --overwrite"
    )


def _without(units: list[Unit], shards: set[str], entries: dict[str, ShardEntry]) -> list[Unit]:
    """The units less these shards, with the stamps of files that were touched but not changed."""
    kept = []
    for unit in units:
        slices = [
            replace(piece, stamp=entries[piece.shard].stamp)
            for piece in unit.slices
            if piece.shard not in shards
        ]
        if slices:
            kept.append(Unit(unit.number, tuple(slices)))
    return kept

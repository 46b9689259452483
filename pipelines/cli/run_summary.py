"""What `run` prints: its plan before the work, or its result after."""

from collections import Counter

from ...storage.input.units import MOST_RECORDS
from ...storage.output.manifest import Manifest
from ...storage.output.plan import Plan
from ...storage.output.tables import EVENTS, REJECTS
from ..terminal import by_count

_SHOWN = 3


def plan_lines(plan: Plan) -> list[str]:
    waiting = Counter[str]()
    for unit in plan.pending:
        for piece in unit.slices:
            waiting[piece.shard] += piece.stop - piece.start
    lines = []
    for shard in plan.manifest.shards:
        if shard.given or waiting[shard.url]:
            verb = "read" if waiting[shard.url] else "skip"
            line = f"{verb}  {waiting[shard.url]:>9,} of {shard.records:>9,} records  {shard.url}"
            lines.append(f"{line}: {shard.problem}" if shard.problem else line)
    skipped = sum(unit.records for unit in plan.manifest.units) - plan.records
    return [
        *lines,
        f"Would read {plan.records:,} records in {len(plan.pending):,} units into {plan.dataset.url},"
        f" and skip {skipped:,} that are finished.",
    ]


def closing_lines(plan: Plan, manifest: Manifest, seconds: float) -> list[str]:
    counts = manifest.counts
    lines = [
        f"Articles   {counts.events:,} in {plan.dataset.url.removeprefix('file://')}/events",
        f"Rejects    {by_count(counts.reject_reasons) or 'none'}",
    ]
    for reject in plan.dataset.first_rows(REJECTS, 1):
        lines.append(
            f"           such as record {reject['record']:,} of {reject['shard']}: {reject['detail']}"
        )
    if stories := manifest.stories:
        lines.append(
            f"Stories    {stories.count:,}, with {stories.copies:,} articles that are copies"
        )
    if counts.abstract_statuses:
        lines.append(f"Abstracts  {by_count(counts.abstract_statuses)}")
    if plan.records < counts.records:
        lines.append(
            f"Skipped    {counts.records - plan.records:,} records that an earlier run finished"
        )
    if plan.records:
        lines.append(
            f"Rate       {plan.records / seconds:,.1f} a second on {manifest.device}, in {seconds:,.1f} s"
        )
    if counts.unreadable_dates:
        lines.append(
            f"Dates      {counts.unreadable_dates:,} could not be read, and are null. For ones like 01/02/2026, see --dates"
        )
    first = plan.dataset.first_rows(EVENTS, MOST_RECORDS if plan.dataset.kept_columns else _SHOWN)
    for column in plan.dataset.kept_columns:
        if first and all(event[column] is None for event in first):
            lines.append(f"Keep       {column!r} is null in the first {len(first):,} articles")
    lines += [f"Problem    {problem}" for problem in manifest.problems[:_SHOWN]]
    if len(manifest.problems) > _SHOWN:
        lines.append(f"           and {len(manifest.problems) - _SHOWN:,} more, in _manifest.json")
    for event in first[:_SHOWN]:
        lines += [
            "",
            f"  {event['title'] or event['id']}",
            f"  > {event['abstract'] or event['main_event']}",
        ]
    return lines

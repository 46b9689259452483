"""What `run` prints: its plan before the work, or its result after."""

from collections import Counter

from ...storage.input.units import MOST_RECORDS
from ...storage.output.manifest import Manifest
from ...storage.output.plan import Plan
from ...storage.output.tables import EVENTS, REJECTS
from ..terminal import by_count

_SHOWN = 3


def plan_lines(plan: Plan) -> list[str]:
    """From the listing alone, so a file that is read may turn out to be known."""
    urls = {file.url for file in plan.to_scan}
    lines = [
        f"skip  {file.records:>13,} records  {file.url}"
        for file in plan.manifest.files
        if file.given and file.url not in urls
    ]
    lines += [f"read  {file.size:>13,} bytes    {file.url}" for file in plan.to_scan]
    finished = sum(unit.records for unit in plan.manifest.finished_units)
    return [
        *lines,
        *_previous_lines(plan.manifest),
        *plan.manifest.problems,
        f"Would read {len(urls):,} {'file' if len(urls) == 1 else 'files'} into {plan.dataset.url},"
        f" and skip {finished:,} records that are finished.",
    ]


def closing_lines(plan: Plan, manifest: Manifest, seconds: float) -> list[str]:
    counts, earlier = manifest.counts, {unit.number for unit in plan.manifest.finished_units}
    new = sum(unit.records for unit in manifest.units if unit.number not in earlier)
    lines = [
        f"Articles   {counts.events:,} in {plan.dataset.url.removeprefix('file://')}/events",
        f"Rejects    {by_count(counts.reject_reasons) or 'none'}",
    ]
    for reject in plan.dataset.first_rows(manifest, REJECTS, 1):
        lines.append(
            f"           such as record {reject['record']:,} of {reject['shard']}: {reject['detail']}"
        )
    if stories := manifest.stories:
        lines.append(
            f"Stories    {stories.count:,}, with {stories.copies:,} articles that are copies"
        )
    lines += _previous_lines(manifest)
    if counts.abstract_statuses:
        lines.append(f"Abstracts  {by_count(counts.abstract_statuses)}")
    if new < counts.records:
        lines.append(f"Skipped    {counts.records - new:,} records that an earlier run finished")
    shards = Counter(file.shard for file in manifest.files if file.given and file.shard)
    if repeats := shards.total() - len(shards):
        lines.append(
            f"Repeats    {repeats:,} of the files hold only records that another holds too"
        )
    if new:
        lines.append(
            f"Rate       {new / seconds:,.1f} a second on {manifest.device}, in {seconds:,.1f} s"
        )
    if counts.unreadable_dates:
        lines.append(
            f"Dates      {counts.unreadable_dates:,} could not be read, and are null. For ones like 01/02/2026, see --dates"
        )
    first = plan.dataset.first_rows(
        manifest, EVENTS, MOST_RECORDS if plan.dataset.kept_columns else _SHOWN
    )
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


def _previous_lines(manifest: Manifest) -> list[str]:
    url = manifest.settings.get("previous")
    return [f"Continues  the stories of {url.removeprefix('file://')}"] if url else []

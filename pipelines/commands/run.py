"""The nightly job: articles in, a parquet table of main events out."""

import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .. import options
from ..terminal import by_count, printable

if TYPE_CHECKING:
    from ...storage.manifest import Manifest
    from ...storage.plan import Plan

_SHOWN = 3


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="files, folders, globs or fsspec URLs"
    )
    parser.add_argument(
        "-o", "--output", required=True, help="a folder; a second run into it resumes or adds"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace what mainevent wrote there before"
    )
    parser.add_argument(
        "--keep",
        type=options.names,
        default=(),
        metavar="FIELD,...",
        help="input fields to copy to the output",
    )
    options.add_input(parser)
    options.add_workers(parser)
    options.add_extraction(parser)
    options.add_abstracts(parser, default=True)


def main(arguments: Namespace) -> int:
    started = time.perf_counter()
    from ...storage.lock import exclusively
    from ..cluster import Cluster
    from ..nightly import NightlyJob

    job = NightlyJob(
        reader=options.reader(arguments, arguments.keep),
        extractor=options.extractor(arguments),
        abstracts=options.abstract_settings(arguments) if arguments.abstract else None,
        device=arguments.device,
        cluster=Cluster(arguments.workers, tuple(arguments.beam_options)),
    )
    with exclusively(arguments.output):
        plan = job.plan(arguments.inputs, arguments.output, overwrite=arguments.overwrite)
        manifest = job.run(plan)
    if manifest.status == "running":
        print(f"Submitted. {plan.dataset.url}/_manifest.json will say when the job is done.")
        return 0
    for line in _closing_lines(plan, manifest, time.perf_counter() - started):
        print(printable(line))
    return manifest.exit_status


def _closing_lines(plan: "Plan", manifest: "Manifest", seconds: float) -> list[str]:
    counts = manifest.counts
    lines = [
        f"Articles   {counts.events:,} in {plan.dataset.url.removeprefix('file://')}/events",
        f"Rejects    {by_count(counts.reject_reasons) or 'none'}",
    ]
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
        lines.append(f"Dates      {counts.unreadable_dates:,} could not be read, and are null")
    lines += [f"Problem    {problem}" for problem in manifest.problems[:_SHOWN]]
    if len(manifest.problems) > _SHOWN:
        lines.append(f"           and {len(manifest.problems) - _SHOWN:,} more, in _manifest.json")
    for event in plan.dataset.first_events(_SHOWN):
        lines += [
            "",
            f"  {event['title'] or event['id']}",
            f"  > {event['abstract'] or event['main_event']}",
        ]
    return lines

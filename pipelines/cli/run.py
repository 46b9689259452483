"""The nightly job: articles in, a parquet table of main events out."""

import re
import time
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from datetime import UTC, date, datetime, timedelta

from ...models.errors import UsageError
from ...storage.outcome import DONE
from ..terminal import printable, show
from . import options

_DATE = re.compile(r"\{date(?::([^{}]+))?\}")
_DAYS_BACK = 45  # in which to look for the night before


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
    parser.add_argument(
        "--date", type=_day, metavar="YYYY-MM-DD",
        help="stands for {date} or {date:%%Y/%%m/%%d} in INPUT and OUTPUT (default: yesterday, in UTC)",
    )  # fmt: skip
    parser.add_argument(
        "--stories",
        action=BooleanOptionalAction,
        default=True,
        help="group the articles into stories (default: yes)",
    )
    night_before = parser.add_mutually_exclusive_group()
    night_before.add_argument(
        "--previous", metavar="OUTPUT",
        help="continue its stories under their ids (default, with {date} in OUTPUT: the latest finished night before)",
    )  # fmt: skip
    night_before.add_argument("--no-previous", action="store_true", help="begin all stories anew")
    options.add_across_languages(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the plan, and write nothing")
    parser.add_argument(
        "--accelerator", metavar="HINT",
        help="asks the runner for a GPU for T5 alone, as in 'type:nvidia-l4;count:1;install-nvidia-driver:latest'",
    )  # fmt: skip
    options.add_input(parser)
    options.add_workers(parser)
    options.add_extraction(parser)
    options.add_abstracts(parser, default=True)


def main(arguments: Namespace) -> int:
    started = time.perf_counter()
    from ...storage.output.lock import exclusively
    from ..jobs.nightly import NightlyJob
    from ..runner.cluster import Cluster
    from .run_summary import closing_lines, plan_lines

    if not arguments.stories and (arguments.previous or arguments.across_languages):
        raise UsageError("--previous and --across-languages need stories: leave out --no-stories")
    day = arguments.date or datetime.now(UTC).date() - timedelta(days=1)
    *inputs, output = (_dated(url, day) for url in (*arguments.inputs, arguments.output))
    job = NightlyJob(
        reader=options.reader(arguments, arguments.keep),
        extractor=options.extractor(arguments),
        abstracts=options.abstract_settings(arguments) if arguments.abstract else None,
        device="cuda" if arguments.accelerator and arguments.device == "auto" else arguments.device,
        stories=arguments.stories,
        accelerator=arguments.accelerator,
        previous=_previous(arguments, day),
        across_languages=arguments.across_languages,
        cluster=Cluster(arguments.workers, tuple(arguments.beam_options)),
    )
    if arguments.dry_run:
        _show(plan_lines(job.plan(inputs, output, overwrite=arguments.overwrite)))
        return DONE
    with exclusively(output):
        plan = job.plan(inputs, output, overwrite=arguments.overwrite)
        manifest = job.run(plan)
    if manifest is None:
        _show(
            [
                f"Submitted. The job is done when {plan.dataset.url}/_manifest.json says so of the run {plan.manifest.run}."
            ]
        )
        return DONE
    _show(closing_lines(plan, manifest, time.perf_counter() - started))
    return manifest.exit_status


def _previous(arguments: Namespace, day: date) -> str | None:
    from ...storage.input.shards import canonical_url
    from ...storage.output.previous import default_previous

    if arguments.no_previous or not arguments.stories:
        return None
    output = canonical_url(_dated(arguments.output, day))
    if arguments.previous:
        if (url := canonical_url(_dated(arguments.previous, day))) == output:
            raise UsageError("--previous is OUTPUT itself: name the night before, or leave it out")
        return url
    days = (day - timedelta(back) for back in range(1, _DAYS_BACK + 1))
    nights = dict.fromkeys(canonical_url(_dated(arguments.output, each)) for each in days)
    earlier = [url for url in nights if url != output]
    return default_previous(output, earlier, overwrite=arguments.overwrite)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"expected a day like 2026-03-09, not {text!r}") from None


def _dated(url: str, day: date) -> str:
    return _DATE.sub(lambda match: format(day, match[1] or ""), url)


def _show(lines: list[str]) -> None:
    show("\n".join(map(printable, lines)))

"""How the run went: what the manifest knows, in words. Each table's rows add up to its total."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ...storage.output.manifest import Manifest
from . import wording
from .briefing import Briefing
from .wording import counted, day_in_words, in_words

_MOST_ROWS = 10  # of outlets, languages or files
_MOST_PROBLEMS = 100
_LENGTHS = {
    "sentences": "{} sentences",
    "words": "{} words",
    "ratio": "{:.0%} of the article",
    "threshold": "what scores over {} times the mean",
}


class Table(NamedTuple):
    title: str
    rows: Sequence[tuple[str, float]]

    @property
    def total(self) -> float:
        return round(sum(amount for _, amount in self.rows), 1)


class Health(NamedTuple):
    day: str
    extent: str
    verdict: str
    problems: list[str]
    notes: list[str]
    tables: list[Table]
    settings: list[tuple[str, str]]


def health_of(briefing: Briefing) -> Health:
    manifest = briefing.manifest
    finished = manifest.timings.finished or manifest.timings.started
    extent = counted(manifest.counts.events, "article")
    if manifest.stories:
        extent += f" in {counted(briefing.total, 'story', 'stories')}"
    if outlets := sum(map(bool, briefing.outlets)):
        extent += f", from {counted(outlets, 'outlet')}"
    problems, count = manifest.problems[:_MOST_PROBLEMS], len(manifest.problems)
    if count > _MOST_PROBLEMS:
        problems.append(f"The manifest lists {count - _MOST_PROBLEMS:,} more.")
    return Health(
        day=f"{finished:%A} {day_in_words(finished)}",
        extent=extent,
        verdict=f"The run had {counted(count, 'problem')}" if count else "The run had no problems",
        problems=problems,
        notes=list(_notes(manifest)),
        tables=[table for table in _tables(briefing) if table.total],
        settings=list(_settings(manifest.settings)),
    )


def _notes(manifest: Manifest) -> Iterator[str]:
    counts, timings = manifest.counts, manifest.timings
    started, finished = (
        f"{day_in_words(time)} at {time:%H:%M:%S} UTC"
        for time in (timings.started, timings.finished or timings.started)
    )
    device = (manifest.device or "cpu").replace("cpu", "the CPU").replace("cuda", "a GPU")
    yield f"It began on {started} and finished on {finished}, on {device}."
    yield (
        f"It read {counted(counts.records, 'record')} from {counted(len(manifest.files), 'file')}:"
        f" {counted(counts.events, 'article')} and {counted(counts.rejects, 'reject')}."
    )
    if not manifest.settings["abstract"]:
        yield "Abstracts were off, so each story leads with its article's own sentences."
    if not manifest.stories:
        yield "Grouping was off, so each article stands alone."
    if counts.repeated_ids:
        yield f"{counted(counts.repeated_ids, 'article has', 'articles have')} the id of another."
    if counts.unreadable_dates:
        yield f"{counted(counts.unreadable_dates, 'date')} of publication could not be read."
    if releases := sorted({unit.release for unit in manifest.units}):
        yield f"The rows were written by mainevent {' and '.join(releases)}."


def _tables(briefing: Briefing) -> Iterator[Table]:
    manifest, counts = briefing.manifest, briefing.manifest.counts

    def by_code(title: str, amounts: Mapping[str, float], known: dict[str, str]) -> Table:
        return _table(title, amounts, partial(in_words, known=known), most=len(amounts))

    yield Table("Records read", [("Articles", counts.events), ("Rejects", counts.rejects)])
    yield by_code("Rejects by reason", counts.reject_reasons, wording.REJECT_REASONS)
    if stories := manifest.stories:
        kinds = [("Not copies", counts.events - stories.copies), ("Copies", stories.copies)]
        yield Table("Articles in stories", kinds)
    yield by_code("Abstracts", counts.abstract_statuses, wording.ABSTRACT_STATUSES)
    outlets = {outlet: count for outlet, count in briefing.outlets.items() if outlet}
    yield _table("Articles by outlet", outlets, whole=counts.events)
    yield _table("Articles by language", counts.languages, wording.language_name, counts.events)
    yield Table("Files", Counter(_states_of_files(manifest)).most_common())
    records: Counter[str] = Counter()
    for each in (each for unit in manifest.finished_units for each in unit.slices):
        records[each.shard] += each.stop - each.start
    yield _table("Records by file", records, _file_name)
    yield _table(
        "Rejects by file",
        +Counter({each.url: each.rejects for each in manifest.shards}),
        _file_name,
    )
    yield by_code("Lines dropped as no part of an article", counts.furniture, wording.FURNITURE)
    seconds = {stage: round(time, 1) for stage, time in manifest.timings.stage_seconds.items()}
    yield by_code("Seconds of work, over all workers", seconds, wording.STAGES)


def _table(
    title: str,
    amounts: Mapping[str, float],
    label: Callable[[str], str] = str,
    whole: int = 0,
    most: int = _MOST_ROWS,
) -> Table:
    """The largest first. What `amounts` lack of the `whole` is not known."""
    rows = [
        (label(key), amount) for key, amount in sorted(amounts.items(), key=lambda row: -row[1])
    ]
    if len(others := rows[most:]) > 1:
        rows[most:] = [(f"{len(others):,} others", sum(amount for _, amount in others))]
    if (unknown := whole - sum(amounts.values())) > 0:
        rows.append(("Not known", unknown))
    return Table(title, rows)


def _states_of_files(manifest: Manifest) -> Iterator[str]:
    seen: set[str] = set()
    for file in manifest.files:
        if file.problem:
            yield "With a problem"
        elif not file.shard:
            yield "Empty"
        elif file.shard in seen:
            yield "With the records of another"
        else:
            seen.add(file.shard)
            yield "Read whole" if file.given else "Read by an earlier run"


def _file_name(url: str) -> str:
    return "/".join(url.split("/")[-2:])


def _settings(settings: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Those that are set. One that is not known here is shown as it is stored."""
    plain = dict(settings)
    if length := settings.get("length"):
        plain["length"] = [_LENGTHS[unit].format(amount) for unit, amount in length.items()]
    if versions := settings.get("method_versions"):
        plain["method_versions"] = {name: each.split()[-1] for name, each in versions.items()}
    if abstract := settings["abstract"]:
        plain["abstract"] = (
            f"in the {abstract['style']} style, by {abstract['model'] or 'the default model'},"
            f" of up to {abstract['max_tokens']} tokens"
        )
        plain["abstract_version"] = abstract["revision"]
    for name, value in plain.items():
        if value or value is False:
            yield in_words(name, wording.SETTINGS), _setting(value)


def _setting(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        given = ((name, each) for name, each in value.items() if each is not None)
        return "; ".join(f"{name.replace('_', ' ')}: {_setting(each)}" for name, each in given)
    return ", ".join(map(_setting, value)) if isinstance(value, list) else str(value)

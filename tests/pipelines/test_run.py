import gzip
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import apache_beam as beam
import fsspec
import pyarrow.parquet as pq
import pytest
from apache_beam.metrics.metric import MetricsFilter
from apache_beam.runners.portability.fn_api_runner.fn_runner import FnApiRunner
from helpers import manifest, part_times, rows
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.extractive.lead import Lead
from mainevent.pipelines.jobs.nightly import NightlyJob
from mainevent.pipelines.runner.cluster import Cluster
from mainevent.storage.input.articles import ArticleReader


def test_the_examples_with_abstracts(cli, examples, articles, out):
    result = cli("run", examples, "-o", out, "--keep", "text", "--methods", "ranker,lead")
    events = rows(out)
    assert (result.status, result.err, len(events), rows(out, "rejects")) == (0, "", 20, [])
    assert "Articles   20" in result.out
    for event in events:
        for sentence in event["main_event_sentences"] + event["summary_sentences"]:
            assert event["text"][sentence["start"] : sentence["end"]] == sentence["text"]
        assert [extract["method"] for extract in event["extracts"]] == ["ranker", "lead"]
        assert event["abstract"]
    assert events[1]["published"].isoformat() == "2026-03-09T07:45:00+00:00"
    assert (events[17]["language"], events[17]["abstract_status"]) == ("pt", "not_english")
    assert manifest(out)["counts"]["abstract_statuses"]["generated"] >= 14
    assert (
        pq.ParquetFile(next((out / "events").iterdir())).metadata.row_group(0).column(0).compression
        == "ZSTD"
    )


def test_workers_and_extract_give_the_same_rows(cli, examples, shard, tmp_path):
    inputs = (examples, shard("a.jsonl", 130))
    for workers in (1, 2):
        assert cli("run", *inputs, "-o", tmp_path / str(workers), "--workers", workers).status == 0
    assert len(part_times(tmp_path / "2")) > 1
    assert rows(tmp_path / "1") == rows(tmp_path / "2")
    extracted = map(json.loads, cli("extract", *inputs, "--abstract", "--json").out.splitlines())
    without_dates = [
        {
            row["id"]: row | {"published": None, "event_date": str(row["event_date"])}
            for row in table
        }
        for table in (extracted, rows(tmp_path / "1"))
    ]
    assert without_dates[0] == without_dates[1]


def test_records_are_events_or_rejects(run, shard, out):
    path = shard("a.jsonl", 10)
    path.write_text(path.read_text() * 2 + '{oops}\n{"id": "x", "text": "* * *"}\n')
    result = run(path)
    counts = manifest(out)["counts"]
    assert (counts["records"], counts["events"], counts["rejects"], counts["repeated_ids"]) == (
        22,
        20,
        2,
        10,
    )
    assert [(row["record"], row["id"], row["reason"]) for row in rows(out, "rejects")] == [
        (20, None, "invalid_json"),
        (21, "x", "empty_text"),
    ]
    assert result.status == manifest(out)["exit_status"] == 3
    assert "such as record 20 of file://" in result.out
    assert "2 of 22 records were rejected" in result.out


def test_an_article_that_breaks_a_method_costs_no_other(run, shard, out, monkeypatch):
    score = Lead.score
    monkeypatch.setattr(
        Lead, "score", lambda self, doc, n: 1 / 0 if " 7 " in doc.text else score(self, doc, n)
    )
    assert run(shard("a.jsonl", 30), "--methods", "lead").status == 0
    assert [(row["record"], row["reason"]) for row in rows(out, "rejects")] == [
        (7, "method_failed")
    ]
    assert len(rows(out)) == 29


def test_a_second_run_adds_new_shards_and_redoes_nothing(run, shard, out):
    first = shard("b.jsonl", 100)
    run(first)
    before = part_times(out)
    os.utime(first, (1, 1))  # touched, not changed
    assert run(shard("a.jsonl", 5).parent).status == 0
    first.unlink()
    assert run(shard("c.jsonl", 5)).status == 0
    assert before.items() < part_times(out).items()
    assert (
        len({row["id"] for row in rows(out)})
        == len(rows(out))
        == manifest(out)["counts"]["events"]
        == 110
    )


def test_only_a_unit_whose_part_is_gone_is_redone(run, shard, out):
    path = shard("a.jsonl", 200)
    run(path)
    expected = rows(out)
    (out / "events/part-000001.parquet").unlink()
    before = part_times(out)
    assert (run(path).status, rows(out)) == (0, expected)
    assert len(part_times(out).items() - before.items()) == 1


def test_a_shard_that_was_cut_short_is_redone_once_whole(run, shard, out):
    good, plain = shard("a.jsonl", 5), shard("b", 900)
    packed, cut = gzip.compress(plain.read_bytes()), plain.with_name("b.jsonl.gz")
    cut.write_bytes(packed[: len(packed) // 2])
    for _ in range(2):
        assert run(good, cut).status == 3
        assert 100 < len(rows(out)) < 900
        assert manifest(out)["problems"][0].startswith(f"file://{cut}: ")
    assert run(good).status == 0
    cut.write_bytes(packed)
    assert run(good, cut).status == 0
    assert len({row["id"] for row in rows(out)}) == len(rows(out)) == 905


def test_other_settings_are_refused_by_name_until_overwrite(run, shard, out):
    path = shard("a.jsonl", 100)
    run(path)
    (out / "notes.md").write_text("mine")
    other_settings = run(path, "-n", 1)
    assert (other_settings.status, len(rows(out))) == (2, 100)
    assert 'length = {"sentences": 3}, not {"sentences": 1}' in other_settings.err
    assert run(shard("a.jsonl", 3), "-n", 1, "--overwrite").status == 0
    assert (len(rows(out)), (out / "notes.md").read_text()) == (3, "mine")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("thesis.tex", []),
        ("events/part-000000.parquet", ["--overwrite"]),
        ("_manifest.json", ["--overwrite"]),
    ],
)
def test_someone_elses_files_are_refused(run, shard, out, name, options):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("{}")
    result = run(shard("a.jsonl", 1), *options)
    assert (result.status, (out / name).read_text()) == (2, "{}")
    assert name in result.err


def test_an_output_inside_the_input_is_not_read_back(cli, shard):
    folder = shard("a.jsonl", 3).parent
    assert [cli("run", folder, "-o", folder / "out", "--no-abstract").status for _ in range(2)] == [
        0,
        0,
    ]
    assert len(rows(folder / "out")) == 3


def test_any_fsspec_store(cli, shard):
    store = fsspec.filesystem("memory")
    store.pipe("/feed/a.jsonl", shard("a.jsonl", 3).read_bytes())
    assert cli("run", "memory://feed/*.jsonl", "-o", "memory://night", "--no-abstract").status == 0
    assert (
        pq.read_table("/night/events", filesystem=store)["shard"].to_pylist()
        == ["memory:///feed/a.jsonl"] * 3
    )


def test_a_kept_field_never_replaces_a_result(run, tmp_path, out):
    (tmp_path / "a.jsonl").write_text(
        '{"story": "The vote passed.", "summary": "theirs", "title": "Vote"}'
    )
    assert run(tmp_path / "a.jsonl", "--field", "text=story", "--keep", "summary,title").status == 0
    [row] = rows(out)
    assert (row["summary"], row["input_summary"], row["title"]) == (
        "The vote passed.",
        "theirs",
        "Vote",
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.jsonl"], 1, "no input at missing.jsonl"),
        (["--methods", "best"], 2, "unknown method 'best': choose from"),
        (["--field", "text=story"], 2, "--field text=NAME"),
        (["--field", "story"], 2, "--field takes FIELD=NAME"),
        (["--date", "9.3.2026"], 2, "a day like 2026-03-09"),
        (["--workers", "0"], 2, "above 0"),
        (["--", "stray"], 2, "Beam's options follow --"),
        (["--abstract", "--model", "."], 2, "the model folder . lacks config.json"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, shard, out, arguments, status, message):
    result = run(shard("a.jsonl", 3), *arguments)
    assert (result.status, result.err.count("\n"), out.exists()) == (status, 1, False)
    assert message in result.err


def test_the_job_loads_no_torch(examples, out):
    code = f"""
import sys
from mainevent.pipelines.cli import main
sys.exit(main(["run", {str(examples)!r}, "-o", {str(out)!r}]) or "torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "url", ["http://me:hunter2@127.0.0.1/a.jsonl", "http://127.0.0.1/a.jsonl?sig=hunter2"]
)
def test_a_secret_in_a_url_is_refused_and_not_repeated(run, out, url):
    result = run(url)
    assert (result.status, "hunter2" in result.err, out.exists()) == (2, False, False)


def test_a_wrong_runner_leaves_the_rows_that_overwrite_would_replace(run, shard, out):
    path = shard("a.jsonl", 3)
    run(path)
    result = run(path, "--overwrite", "--", "--runner=NoSuchRunner")
    assert (result.status, "NoSuchRunner" in result.err, len(rows(out))) == (2, True, 3)


def test_the_date_is_yesterday_unless_given(cli, shard, tmp_path):
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    shard(f"{yesterday}.jsonl", 2)
    shard("2026-03-09.jsonl", 3)
    command = (
        "run",
        tmp_path / "in/{date}.jsonl",
        "-o",
        tmp_path / "{date:%Y/%m/%d}",
        "--no-abstract",
    )
    assert (cli(*command).status, cli(*command, "--date", "2026-03-09").status) == (0, 0)
    assert len(rows(tmp_path / f"{yesterday:%Y/%m/%d}")) == 2
    assert len(rows(tmp_path / "2026/03/09")) == 3


def test_a_dry_run_shows_what_it_would_skip_and_writes_nothing(run, shard, out):
    first = shard("a.jsonl", 3)
    assert (run(first, "--dry-run").status, out.exists()) == (0, False)
    run(first)
    before = {path: path.stat().st_mtime_ns for path in out.rglob("*")}
    lines = run(shard("b.jsonl", 5).parent, "--dry-run").out.splitlines()
    assert [line.split()[:3] for line in lines[:2]] == [
        ["skip", "3", "records"],
        ["read", str((first.parent / "b.jsonl").stat().st_size), "bytes"],
    ]
    assert "skip 3 records that are finished" in lines[2]
    assert before == {path: path.stat().st_mtime_ns for path in out.rglob("*")}


def test_beam_counts_articles_rejects_fallbacks_and_time(examples, shard, out):
    path = shard("a.jsonl", 0)
    path.write_text("{oops}\n")
    job = NightlyJob(ArticleReader(), Extractor(), AbstractSettings(), "cpu", Cluster())
    plan = job.plan([str(examples), str(path)], str(out))
    plan.start()
    pipeline = beam.Pipeline(FnApiRunner())
    job.build(pipeline, plan, 1)
    found = pipeline.run().metrics().query(MetricsFilter().with_namespace("mainevent"))
    counters = {counter.key.metric.name: counter.result for counter in found["counters"]}
    assert (counters["articles"], counters["rejects"], counters["rejects_invalid_json"]) == (
        20,
        1,
        1,
    )
    assert counters["fallbacks"] >= counters["fallbacks_not_english"] == 1
    assert min(counters["extract_ms"], counters["abstract_ms"], counters["write_ms"]) > 0


def test_a_newer_format_is_not_touched(run, shard, out):
    path = shard("a.jsonl", 3)
    run(path)
    (out / "_manifest.json").write_text(json.dumps(manifest(out) | {"format_version": 99}))
    result = run(path, "--overwrite")
    assert (result.status, "upgrade mainevent" in result.err, len(rows(out))) == (1, True, 3)


def test_a_kept_field_that_no_article_has_is_named(run, examples):
    printed = run(examples, "--keep", "text,autor").out
    assert [line for line in printed.splitlines() if line.startswith("Keep")] == [
        "Keep       'autor' is null in the first 20 articles"
    ]

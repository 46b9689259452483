import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from helpers import ROOT, children, code_blocks, manifest, placeless, receipts, rows, wait_until
from mainevent.pipelines import analyze

CLUSTER = [sys.executable, ROOT / "infra/flink/local_cluster.py"]


@pytest.fixture(autouse=True)
def _tools(tool):
    for name in ("java", "unshare", ".tools/flink/pyflink", ".tools/flink/job-server"):
        tool(name)


def test_the_manuals_pipelines_give_the_jobs_rows_on_flink(articles, tmp_path):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    script = "".join(block for block in code_blocks(page, "python") if "ExtractEvents" in block)
    # Workers start in another folder, so the paths must be whole.
    script = re.sub(r'"(?=\w+/)', f'"{tmp_path}/', script)
    (tmp_path / "mine.py").write_text(script)
    records = [*articles.values(), {"id": "blank", "text": ""}]
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/news.jsonl").write_text("\n".join(map(json.dumps, records)))

    with subprocess.Popen(
        [*CLUSTER, tmp_path / "mine.py"], stdout=subprocess.PIPE, text=True
    ) as job:
        try:
            printed = job.communicate(timeout=600)[0]
        finally:
            job.terminate()
    assert (job.returncode, "is FINISHED" in printed) == (0, True)
    english = [row for row in analyze(records).events.to_pylist() if row["language"] == "en"]
    assert placeless(pq.read_table(tmp_path / "english").to_pylist()) == placeless(english)
    assert pq.read_table(tmp_path / "rejected")["id"].to_pylist() == ["blank"]
    links = (pq.read_table(tmp_path / "links"), analyze(records, abstract=False).links)
    found, expected = ({row["id"]: row["story_id"] for row in each.to_pylist()} for each in links)
    assert (found, len(found)) == (expected, len(articles))


def test_flink_gives_the_local_rows_though_a_task_manager_is_killed(
    cli, examples, shard, out, tmp_path
):
    inputs = (examples, shard("a.jsonl", 1000))
    assert cli("run", *inputs, "-o", tmp_path / "local").status == 0

    command = [*CLUSTER, *inputs, "-o", out]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        try:
            wait_until(lambda: job.poll() is not None or receipts(out), seconds=400)
            managers = [
                pid
                for pid in children(job.pid)
                if "TaskManagerRunner" in Path(f"/proc/{pid}/cmdline").read_text()
            ]
            assert [bool(children(pid)) for pid in managers] == [True, True]  # each has a worker
            os.killpg(managers[0], signal.SIGKILL)
            assert manifest(out)["status"] == "running"
            printed = job.communicate(timeout=600)[0]
        finally:
            job.terminate()
    assert (job.returncode, "is FINISHED" in printed, "on the way: 0" in printed) == (
        0,
        True,
        False,
    )
    for table in ("events", "links"):
        assert rows(out, table) == rows(tmp_path / "local", table)

import os
import signal
import subprocess
import sys
from pathlib import Path

from helpers import ROOT, children, manifest, receipts, rows, wait_until


def test_flink_gives_the_local_rows_though_a_task_manager_is_killed(
    tool, cli, examples, shard, out, tmp_path
):
    for name in ("java", "unshare", ".tools/flink/pyflink", ".tools/flink/job-server"):
        tool(name)
    inputs = (examples, shard("a.jsonl", 1000))
    assert cli("run", *inputs, "-o", tmp_path / "local").status == 0

    command = [sys.executable, ROOT / "infra/flink/local_cluster.py", *inputs, "-o", out]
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

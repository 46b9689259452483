import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from helpers import MAINEVENT, children, manifest, part_times, receipts, rows, wait_until
from mainevent.models import MainEventError
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.extractive.selection import Length
from mainevent.pipelines.jobs.nightly import NightlyJob
from mainevent.pipelines.runner.cluster import Cluster
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.output import folder
from mainevent.storage.output.lock import exclusively

KILLS = int(os.environ.get("MAINEVENT_KILLS", 6))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or /dev/full")


def start(path, out, workers=2):
    command = [MAINEVENT, "run", path, "-o", out, "--no-abstract", "--workers", str(workers)]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a scheduler may ignore it
    )


def job(workers=1, sentences=3):
    return NightlyJob(
        ArticleReader(), Extractor(length=Length(sentences)), None, "cpu", Cluster(workers)
    )


def await_receipts(process, out, count):
    wait_until(lambda: process.poll() is not None or receipts(out) >= count)


@on_linux
def test_kills_at_random_moments_lose_no_row_and_double_none(cli, run, shard, out, tmp_path):
    path = shard("a.jsonl", 3_000)
    cli("run", path, "-o", tmp_path / "unbroken", "--no-abstract", "--workers", 1)
    expected, generator, kills = rows(tmp_path / "unbroken"), random.Random(0), 0
    while kills < KILLS:
        out = tmp_path / f"out-{kills}"
        while True:
            times = part_times(out) if receipts(out) else {}
            with start(path, out) as process:
                if generator.random() < 0.75:
                    await_receipts(process, out, len(times) + generator.randrange(1, 6))
                    time.sleep(generator.uniform(0, 0.3))
                else:  # while it starts, plans or sweeps
                    time.sleep(generator.uniform(0, 3))
                with suppress(OSError):  # it may have ended
                    victim = generator.choice([process.pid, *children(process.pid)[:1]])
                    os.kill(victim, signal.SIGKILL)
                errors = process.communicate(timeout=60)[1]  # ends only when all workers have gone
            if times:
                assert times.items() <= part_times(out).items()
                keys = [row["record"] for row in rows(out)]
                assert len(set(keys)) == len(keys)
            if process.returncode == 0:
                break
            kills += 1
            assert process.returncode == -signal.SIGKILL or errors.count("\n") == 1, errors
            if kills == KILLS:
                assert cli("run", path, "-o", out, "--no-abstract").status == 0
                break
        assert (rows(out), manifest(out)["status"]) == (expected, "done")
        assert rows(out, "links") == rows(tmp_path / "unbroken", "links")


@on_linux
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_in_one_line_and_the_job_resumes(run, shard, out, workers):
    path = shard("a.jsonl", 8_000)
    with start(path, out, workers) as process:
        await_receipts(process, out, 1)
        for pid in (*children(process.pid), process.pid):
            os.kill(pid, signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors) == (1, "mainevent: interrupted\n")
    assert (manifest(out)["status"], run(path).status) == ("running", 0)
    assert [row["record"] for row in rows(out)] == list(range(8_000))


@pytest.mark.parametrize("room", range(0, 16, 2))
def test_a_full_disk_is_named_and_leaves_no_half_file(run, shard, out, monkeypatch, room):
    path, writes = shard("a.jsonl", 130), iter(range(room))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = run(path)
    assert (result.status, "No space left" in result.err, result.err.count("\n")) == (1, True, 1)
    assert not any(out.glob("_work/aside/*"))
    assert run(path).status == 0
    assert [row["record"] for row in rows(out)] == list(range(130))


@on_linux
def test_a_disk_that_is_full_from_the_start_is_named(run, shard, out, monkeypatch):
    path = shard("a.jsonl", 3)
    run(path)
    with monkeypatch.context() as patch:
        patch.setattr(folder, "open", lambda _, mode: open("/dev/full", mode), raising=False)  # noqa: SIM115
        result = run(shard("b.jsonl", 3))
    assert (result.status, "No space left" in result.err, len(rows(out))) == (1, True, 3)


def test_a_second_run_on_this_machine_is_turned_away(run, shard, out):
    with exclusively(str(out)):
        result = run(shard("a.jsonl", 3))
    assert (result.status, "another run is writing" in result.err, out.exists()) == (1, True, False)


def test_of_two_machines_that_plan_at_once_only_one_writes(shard, out):
    inputs = [str(shard("a.jsonl", 1000))]
    first, second = job().plan(inputs, str(out)), job().plan(inputs, str(out))
    first.start()
    with pytest.raises(MainEventError, match="another run is writing"):
        job().run(second)
    assert manifest(out)["run"] == first.manifest.run


def test_a_later_run_from_another_machine_takes_over(shard, out):
    inputs = [str(shard("a.jsonl", 100))]
    earlier = job().plan(inputs, str(out))
    earlier.start()
    later = job(sentences=1)
    later.run(later.plan(inputs, str(out), overwrite=True))
    with pytest.raises(MainEventError, match="a later run has taken over"):
        Cluster(1).run(
            lambda pipeline: job().build(pipeline, earlier, 1),
            1,
            lambda: None,
        )
    assert [len(row["summary_sentences"]) for row in rows(out)] == [1] * 100

"""A committed row is never deleted or doubled, whatever happens to the inputs or to `_work`."""

import gzip
import json
import os
import shutil

import fsspec
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, free_port, manifest, part_times, rows
from mainevent.storage.output.dataset import Dataset
from mainevent.storage.output.folder import Folder
from mainevent.storage.output.planning import Planner
from mainevent.transforms import members
from store_model import check_random_history, lines, stopping


def ids(out):
    return sorted(int(row["id"]) for row in rows(out))


@pytest.fixture
def write(tmp_path):
    def write(name, data, mode="wb"):
        (tmp_path / "in").mkdir(exist_ok=True)
        with (tmp_path / "in" / name).open(mode) as file:
            file.write(data)
        return tmp_path / "in" / name

    return write


@pytest.mark.parametrize("seed", range(int(os.environ.get("MAINEVENT_HISTORIES", 3))))
def test_random_histories(cli, tmp_path, seed):
    check_random_history(cli, fsspec.filesystem("file", auto_mkdir=True), str(tmp_path), seed)


def test_rows_and_story_ids_stay_without_work_and_without_their_input(run, write, out, articles):
    # Real stories, which more articles do not regroup.
    records = (article | {"id": number} for number, article in enumerate(articles.values()))
    old = write("a.jsonl", "\n".join(map(json.dumps, records)).encode())
    run(old)
    before, links = part_times(out), rows(out, "links")
    shutil.rmtree(out / "_work")
    old.unlink()
    assert run(write("b.jsonl", lines(len(links), 25))).status == 0
    assert (ids(out), before.items() < part_times(out).items()) == (list(range(25)), True)
    assert rows(out, "links")[: len(links)] == links


@pytest.mark.parametrize("first", [lines(0, 50), lines(0, 51)[:-20]], ids=["whole", "cut"])
@pytest.mark.parametrize(
    "second", [lines(200, 300), lines(0, 3), b""], ids=["other", "less", "none"]
)
def test_a_rewritten_file_is_named_and_stops_no_other(run, write, out, first, second):
    run(write("a.jsonl", first))
    write("a.jsonl", second)
    for _ in range(2):
        result = run(write("b.jsonl", lines(50, 55)).parent)
        assert (result.status, ids(out)) == (3, list(range(55)))
        assert "a.jsonl: it has changed since its rows were written" in result.out
    assert run(write("a.jsonl", lines(0, 50) + lines(50, 51))).status == 0


def test_a_file_is_known_when_moved_packed_or_linked(cli, write, tmp_path):
    path = write("a.jsonl", lines(0, 100))
    cli("run", path.parent, "-o", tmp_path / "out", "--no-abstract")
    expected, moved = rows(tmp_path / "out"), tmp_path / "moved"
    moved.mkdir()
    for name in ("in", "out"):
        (tmp_path / name).rename(moved / name)
    os.link(moved / "in/a.jsonl", moved / "in/link.jsonl")
    (moved / "in/a.jsonl.gz").write_bytes(gzip.compress(lines(0, 100)))
    result = cli("run", moved / "in", "-o", moved / "out", "--no-abstract")
    assert (result.status, rows(moved / "out")) == (0, expected)
    assert "Repeats    2 of the files" in result.out


def test_a_half_written_line_gives_way_to_the_whole_one(run, write, out):
    data = lines(0, 100)
    for end in (20, len(lines(0, 3)) - 1, len(lines(0, 70)) + 9, len(lines(0, 70)) + 30, len(data)):
        status = run(write("a.jsonl", data[:end])).status
        is_cut = not data[:end].rstrip().endswith(b"}")
        assert (status, len(rows(out, "rejects"))) == (3 * is_cut, is_cut)
    assert [(row["shard"][-7:], row["record"], int(row["id"])) for row in rows(out)] == [
        ("a.jsonl", n, n) for n in range(100)
    ]


def test_a_cut_in_a_last_cell_does_not_block_the_feed(run, write, out):
    run(write("a.csv", b"id,text\n0,A storm sank the boats.\n1,A fire shut the"))
    assert run(write("a.csv", b" port.\n2,A strike shut the mine.\n", "ab")).status == 0
    assert [(row["shard"].rpartition("/")[2], row["main_event"]) for row in rows(out)[1:]] == [
        ("a.csv", "A fire shut the"),
        ("a.csv#2", "A fire shut the port."),
        ("a.csv#2", "A strike shut the mine."),
    ]


def test_a_hole_that_is_mended_adds_only_what_was_lost(run, write, out):
    assert run(write("a.jsonl", lines(0, 20) + bytes(200) + b"\n" + lines(23, 50))).status == 3
    assert (run(write("a.jsonl", lines(0, 50))).status, ids(out)) == (0, list(range(50)))


def test_two_files_that_grow_apart_share_their_beginning(run, write, out):
    run(write("a.jsonl", lines(0, 10)))
    write("a.jsonl", lines(10, 20), "ab")
    assert run(write("b.jsonl", lines(0, 15) + lines(20, 30)).parent).status == 0
    assert ids(out) == list(range(30))


def test_files_that_only_open_alike_are_both_read_whole(run, write, out):
    run(write("a.jsonl", lines(0, 3)), write("b.jsonl", lines(0, 1) + lines(3, 5)))
    assert (ids(out), manifest(out)["counts"]["repeated_ids"]) == ([0, 0, 1, 2, 3, 4], 1)


def test_a_rotated_feed_starts_again_under_its_name(run, write, out):
    path = write("a.jsonl", lines(0, 10))
    run(path, write("empty.jsonl", b""), write("blank.jsonl", b""))
    write("a.jsonl", lines(18, 20), "ab").rename(path.with_name("z.jsonl"))
    write("empty.jsonl", lines(15, 18))
    assert (run(write("a.jsonl", lines(10, 15)).parent).status, ids(out)) == (0, list(range(20)))
    assert len({(row["shard"], row["record"]) for row in rows(out)}) == 20


def test_files_that_change_during_a_run_cost_no_other(run, write, out, monkeypatch):
    paths = [
        write(f"{name}.jsonl", lines(n, n + 10)) for name, n in zip("abc", (0, 10, 20), strict=True)
    ]
    plan = Planner.__call__

    def plan_then_change(*arguments):
        write("a.jsonl", lines(30, 35), "ab")
        paths[1].unlink()
        return plan(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Planner, "__call__", plan_then_change)
        result = run(*paths)
    assert (result.status, ids(out)) == (3, [*range(10), *range(20, 30)])
    assert "b.jsonl: 10 of its 10 records could not be read" in result.out
    assert run(paths[0].parent).status == 0
    assert run(write("back.jsonl", lines(10, 20))).status == 0
    assert ids(out) == list(range(35))


def test_a_stopped_run_finishes_without_its_input_or_work(run, write, out):
    path = write("a.jsonl", lines(0, 200))
    with stopping(after=10):
        assert run(path).status == 1
    before = ids(out)
    path.unlink()
    shutil.rmtree(out / "_work")
    result = run(path)
    assert (result.status, manifest(out)["status"], ids(out)) == (3, "done", before)
    assert f"{200 - len(before)} of its 200 records could not be read" in result.out
    assert 0 < len(before) == len(rows(out, "links")) < 200


def test_the_old_result_stands_if_the_job_server_is_down(run, write, out):
    path = write("a.jsonl", lines(0, 20))
    run(path)
    before = manifest(out)
    down = f"--job_endpoint=127.0.0.1:{free_port()}", "--job_server_timeout=1"
    assert run(path, "--overwrite", "--", "--runner=PortableRunner", *down).status == 1
    assert (ids(out), manifest(out)) == (list(range(20)), before)


@pytest.mark.parametrize("overwrite", [True, False])
def test_each_table_is_whole_after_every_change(run, write, out, monkeypatch, overwrite):
    monkeypatch.setattr(members, "_ARTICLES_A_PART", 40)
    run(write("a.jsonl", lines(0, 100)))
    seen = set()

    def watching(change):
        def watched(*arguments):
            change(*arguments)
            seen.add(("stories", sum(pq.read_table(out / "stories")["size"].to_pylist())))
            seen.update(
                (name, len(rows(out, name))) for name in ("links", "events")[: 1 + overwrite]
            )

        return watched

    for name in ("publish", "remove", "move", "exchange"):
        monkeypatch.setattr(Folder, name, watching(getattr(Folder, name)))
    assert run(write("a.jsonl", lines(0, 170)), *["--overwrite"] * overwrite).status == 0
    assert {count for _, count in seen} == {100, 170}
    assert not (out / "_next").exists()


@pytest.mark.parametrize("again", [[], ["--overwrite"]], ids=["plain", "overwrite"])
def test_an_overwrite_that_is_stopped_leaves_the_old_rows_or_the_new(run, write, out, again):
    old, new = write("a.jsonl", lines(0, 10)), write("b.jsonl", lines(10, 80))
    run(old)
    first = out.rename(out.with_name("first"))
    for changes in range(5 + len(again), 100, 4):
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(first, out)
        with stopping(after=changes):
            if run(new, "--overwrite").status == 0:
                break
        is_swapping = bool(manifest(out)["incoming"])
        shutil.rmtree(out / "_work")
        assert run(new, *again).status == 0
        assert ids(out) == list(range(10 if again or is_swapping else 0, 80))
        assert len(rows(out, "links")) == len(ids(out))
    assert 12 < changes < 90


def test_a_runners_retry_plans_alike_and_skips_finished_units(run, write, out, monkeypatch):
    plan, write_unit, written = Planner.__call__, Dataset.write_unit, []
    monkeypatch.setattr(Planner, "__call__", lambda self, scans: plan(self, scans) + plan(self, []))
    monkeypatch.setattr(
        Dataset, "write_unit", lambda *given: (written.append(given[1]), write_unit(*given))
    )
    assert run(write("a.jsonl", lines(0, 200))).status == 0
    assert (ids(out), sorted(written)) == (list(range(200)), [0, 1, 2, 3])


def test_a_changed_model_of_the_users_is_another_setting(run, write, tmp_path):
    shutil.copy(ROOT / "models/extractive/ranker.json", tmp_path)
    command = write("a.jsonl", lines(0, 3)), "--methods", f"ranker:model={tmp_path}"
    assert run(*command).status == 0
    (tmp_path / "ranker.json").write_text(
        json.dumps(json.loads((tmp_path / "ranker.json").read_text()), indent=3)
    )
    assert "was made with method_versions" in run(*command).err

"""What a release stored opens whole in every later one."""

import json
import shutil
import zlib

import fsspec
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, manifest, rows
from mainevent.storage.output.manifest import FORMAT_VERSION
from mainevent.storage.output.tables import schemas
from store_model import lines, stopping

STORED = ROOT / "tests/stored"


def with_new_columns(old, table="events"):
    return [dict.fromkeys(schemas([])[table].names) | row for row in old]


def as_format_2(out, path=None, records=(), problem=None):
    """The stored output, as if made without abstracts, and from these records of this file."""
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(STORED / "output-2", out)
    old = manifest(out)
    old["settings"]["abstract"] = None
    if path:
        [shard] = old["shards"]
        shard |= {
            "url": path.as_uri(),
            "checksum": zlib.crc32(b"".join(records)),
            "problem": problem,
        }
        old["units"][0]["slices"][0]["shard"] = path.as_uri()
    (out / "_manifest.json").write_text(json.dumps(old))


@pytest.mark.parametrize("keeps_work", [True, False])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_output_of_each_format_keeps_its_rows_and_takes_more(cli, articles, version, keeps_work):
    stored, store = STORED / f"output-{version}", fsspec.filesystem("memory")
    night = f"/night-{version}-{keeps_work}"
    store.put(f"{stored}/", night, recursive=True)
    if not keeps_work:
        store.rm(f"{night}/_work", recursive=True)
    assert json.loads(store.cat(f"{night}/_manifest.json"))["format_version"] == version
    assert cli("report", f"memory:/{night}", "-o", "memory://page.html").status == 0
    assert articles["rates-1"]["source"] in store.cat("/page.html").decode()
    store.pipe("/later/second.jsonl", json.dumps(articles["storm-3"]).encode())

    assert cli("run", "memory://later", "-o", f"memory:/{night}").status == 0
    *old, new = rows(night, store=store)
    assert (old, new["id"]) == (with_new_columns(rows(stored)), "storm-3")
    links = [link["story_id"] for link in rows(night, "links", store)]
    assert links[0] == links[1] == links[3] != links[2]
    if version > 1:
        assert links[:3] == [link["story_id"] for link in rows(stored, "links")]
    assert rows(night, "rejects", store) == rows(stored, "rejects")
    after = json.loads(store.cat(f"{night}/_manifest.json"))
    assert (after["counts"]["records"], after["format_version"]) == (5, FORMAT_VERSION)
    assert after["units"][0]["release"] == f"0.{version}.0"


def test_a_migration_survives_a_stop_and_needs_no_input(run, out, tmp_path):
    stored = STORED / "output-2"
    for changes in range(100):
        as_format_2(out)
        with stopping(after=changes):
            is_done = run(tmp_path / "gone").status == 3
        assert is_done or run(tmp_path / "gone").status == 3
        for table in ("events", "links"):
            assert rows(out, table) == with_new_columns(rows(stored, table), table)
        told = [pq.read_table(each / "stories").to_pylist() for each in (out, stored)]
        assert told[0] == with_new_columns(told[1], "stories")
        if is_done:
            break
    assert 5 < changes < 30


def test_an_old_output_knows_its_file_when_that_has_moved_and_grown(run, out, tmp_path):
    as_format_2(out, tmp_path / "a.jsonl", [lines(0, 4)])
    (tmp_path / "b.jsonl").write_bytes(lines(0, 6))
    assert run(tmp_path / "b.jsonl").status == 0
    assert [row["id"] for row in rows(out) if "b.jsonl" in row["shard"]] == ["4", "5"]


def test_an_old_output_takes_the_rest_of_a_file_that_was_cut_short(run, out, tmp_path):
    as_format_2(out, tmp_path / "a.jsonl", [lines(0, 4)[:-9]], "the file is cut short")
    (tmp_path / "a.jsonl").write_bytes(lines(0, 6))
    assert run(tmp_path / "a.jsonl").status == 0
    assert [row["id"] for row in rows(out) if "a.jsonl" in row["shard"]] == ["3", "4", "5"]

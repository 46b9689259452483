"""What a release stored opens whole in every later one."""

import json

import fsspec
import pytest
from helpers import ROOT, rows
from mainevent.storage.manifest import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_output_of_each_format_keeps_its_rows_and_takes_more(cli, articles, version):
    stored, store = ROOT / f"tests/stored/output-{version}", fsspec.filesystem("memory")
    night = f"/night-{version}"
    store.put(f"{stored}/", night, recursive=True)
    assert json.loads(store.cat(f"{night}/_manifest.json"))["format_version"] == version
    store.pipe("/later/second.jsonl", json.dumps(articles["storm-3"]).encode())

    assert cli("run", "memory://later", "-o", f"memory:/{night}").status == 0
    *old, new = rows(night, store=store)
    assert (old, new["id"]) == (rows(stored), "storm-3")
    assert rows(night, "rejects", store) == rows(stored, "rejects")
    assert json.loads(store.cat(f"{night}/_manifest.json"))["counts"]["records"] == 5

"""What a release stored opens whole in every later one."""

import json

import fsspec
import pytest
from helpers import ROOT, rows
from mainevent.storage.output.manifest import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_output_of_each_format_keeps_its_rows_and_takes_more(cli, articles, version):
    stored, store = ROOT / f"tests/stored/output-{version}", fsspec.filesystem("memory")
    night = f"/night-{version}"
    store.put(f"{stored}/", night, recursive=True)
    assert json.loads(store.cat(f"{night}/_manifest.json"))["format_version"] == version
    assert cli("report", stored, "-o", "memory://page.html").status == 0
    assert articles["rates-1"]["source"] in store.cat("/page.html").decode()
    store.pipe("/later/second.jsonl", json.dumps(articles["storm-3"]).encode())

    assert cli("run", "memory://later", "-o", f"memory:/{night}").status == 0
    *old, new = rows(night, store=store)
    assert (old, new["id"]) == (rows(stored), "storm-3")
    links = [link["story_id"] for link in rows(night, "links", store)]
    assert links[0] == links[1] == links[3] != links[2]
    assert rows(night, "rejects", store) == rows(stored, "rejects")
    assert json.loads(store.cat(f"{night}/_manifest.json"))["counts"]["records"] == 5

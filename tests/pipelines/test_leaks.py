"""What must not leave the program, and the status that must."""

import json
import os
import subprocess
import sys

import pytest
from helpers import MAINEVENT, manifest, rows
from mainevent.models.runtime.stores import refuse_secrets

GOOD = '{"text": "The council shut the old bridge on Monday."}\n'


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_telemetry_is_off_before_onnx_runtime_can_load(given, expected):
    code = (
        "import os, sys, mainevent.models.runtime\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    others = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    shown = subprocess.check_output([sys.executable, "-c", code], env=others | given, text=True)
    assert shown.split() == [expected, "False"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["http://SECRET@127.0.0.1/a.jsonl"],
        ["HTTPS://127.0.0.1/a.jsonl?key=SECRET"],
        ["abfss://news@127.0.0.1/a.jsonl?sv=1&sig=SECRET"],
        ["a.jsonl", "--method", "ranker:model=http://u:SECRET@127.0.0.1/m"],
        ["a.jsonl", "--model=http://SECRET@127.0.0.1/m"],
        ["a.jsonl", "--unknown", "ftp://u:SECRET@127.0.0.1/m"],
    ],
)
def test_a_secret_in_a_url_is_refused_and_not_repeated(cli, arguments):
    result = cli("extract", *arguments)
    assert (result.status, "no password" in result.err, "SECRET" in result.err) == (2, True, False)


@pytest.mark.parametrize(
    "url",
    ["sftp://ada@host/a", "s3://news/day=0?/hour=1/*", "http://host/a@2.txt", "a@b:c?d=e"],
)
def test_other_urls_pass(url):
    assert refuse_secrets(url) is None


def test_a_terminal_escape_is_shown_as_text(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"\x1b[2Jstory": "It shut."}))
    assert "\\x1b[2Jstory" in cli("extract", tmp_path / "a.jsonl").err
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a\x9b2J", "text": "It shut."}))
    shown = cli("extract", tmp_path / "a.jsonl", "--json").out
    assert (shown.isascii(), json.loads(shown)["id"]) == (True, "a\x9b2J")


def test_a_file_without_text_costs_extract_no_other(cli, tmp_path):
    (tmp_path / "good.jsonl").write_text(GOOD)
    (tmp_path / "bad.jsonl").write_text('{"story": "It shut."}\n')
    for names in (["good", "bad"], ["bad", "good"]):
        result = cli("extract", *(tmp_path / f"{name}.jsonl" for name in names))
        assert ("old bridge" in result.out, "missing_text" in result.err) == (True, True)


def test_a_bad_night_keeps_its_status_when_nobody_reads_the_summary(tmp_path, out):
    (folder := tmp_path / "night").mkdir()
    (folder / os.fsdecode(b"caf\xe9.jsonl")).write_text(GOOD + '{"text": "Cut')
    command = [MAINEVENT, "run", folder, "-o", out, "--no-abstract", "--no-stories", "--workers=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert (run.returncode, len(manifest(out)["shards"])) == (3, 1)
    assert [row["shard"] for row in rows(out)] == [f"file://{folder}/caf%E9.jsonl"]

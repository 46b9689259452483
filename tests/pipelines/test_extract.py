import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "piped",
    [
        "The vote passed.",
        '{"text": "The vote passed."}\n',
        "<doc><title>Vote</title><content>The vote passed.</content></doc>",
    ],
)
def test_standard_input(cli, monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    result = cli("extract", "--json")
    assert (result.status, json.loads(result.out)["main_event"]) == (0, "The vote passed.")


def test_readable_output_obeys_no_escapes(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"title": "[b]Vote\x1b[2J", "text": "The vote passed. It rained."})
    )
    lines = cli("extract", tmp_path / "a.jsonl", "--method", "lead", "-n", 1).out.splitlines()
    assert (lines[0], lines[2:4]) == (
        "[b]Vote\\x1b[2J",
        ["  Summary (lead):", "    - The vote passed."],
    )


def test_rejects_go_to_standard_error(cli, tmp_path):
    (tmp_path / "a.txt").write_text("* * *")
    result = cli("extract", tmp_path / "a.txt")
    assert (result.status, result.out) == (1, "")
    assert "record 0: empty_text" in result.err


def test_nothing_slow_is_imported(examples):
    code = f"""
import sys
from mainevent.pipelines.cli import main
main(["extract", {str(examples)!r}])
sys.exit(", ".join({{"apache_beam", "onnxruntime", "pyarrow", "scipy", "sklearn", "torch"}} & set(sys.modules)) or None)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


def test_an_ascii_locale_gets_utf8(examples):
    command = [Path(sys.executable).with_name("mainevent"), "extract", examples, "--json"]
    result = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert "Río Almíbar".encode() in result.stdout


def test_an_empty_input_says_so(cli, tmp_path):
    (tmp_path / "a.jsonl").touch()
    assert cli("extract", tmp_path / "a.jsonl") == (1, "", "mainevent: the input is empty\n")


def test_a_librarys_warnings_stay_off_standard_error():
    code = """
import warnings
from mainevent.pipelines.runner.logs import configure_logs
configure_logs()
warnings.warn("install some extra")
"""
    printed = [
        subprocess.run(
            [sys.executable, "-c", code],
            capture_output=True,
            env=os.environ | {"MAINEVENT_LOG": level},
        ).stderr
        for level in ("", "info")
    ]
    assert (printed[0], b"install some extra" in printed[1]) == (b"", True)


def test_summary_lines_show_no_entities(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "The town&#8217;s vote passed."}))
    for together in ((), ("--together",)):
        printed = cli("extract", tmp_path / "a.jsonl", *together).out
        assert ("    - The town’s vote passed." in printed, "&#" in printed) == (True, False)

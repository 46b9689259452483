"""The README's commands run, and the manual's links lead somewhere."""

import json
import re
import shlex
import shutil
import sys

import pyarrow.parquet as pq
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from helpers import BILL, ROOT, code_blocks

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readmes_commands_run_and_print_what_it_shows(
    cli, examples, articles, tmp_path, monkeypatch, capfd
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(examples, "examples")
    shutil.copytree(examples, "articles")
    (tmp_path / "story.txt").write_text(articles["frog"]["text"], encoding="utf-8")
    (tmp_path / "bill.txt").write_text(BILL)
    (tmp_path / "names.txt").write_text("Port Elvan, Elvan")
    pairs = [
        {
            "text": f"A storm sank {number} old boats on Monday.",
            "summary": f"A storm sank {number} boats.",
        }
        for number in range(4)
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))

    demo = cli(
        "run",
        *re.search(r"^ARGS := (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split(),
    )
    printed = demo.out.replace(f"{tmp_path}/", "").splitlines()
    assert [
        line
        for line in code_blocks(README, "text")[0].splitlines()
        if line not in printed and not line.startswith("Rate")
    ] == []

    commands = [
        shlex.split(line, comments=True)
        for block in code_blocks(README, "sh")
        for line in block.splitlines()
        if line.startswith("mainevent ")
    ]
    assert {command[1]: cli(*command[1:]).status for command in commands} == dict.fromkeys(
        ("run", "report", "extract", "evaluate", "train", "label", "outline"), 0
    )
    run_python(README, monkeypatch)
    first, *_, table, row = capfd.readouterr().out.splitlines()
    assert first == "A storm sank six trawlers on Monday."
    assert row.startswith("a1 A storm sank six trawlers")
    assert table == str([{"id": "a1", "abstract": row.removeprefix("a1 ")}])


def run_python(page, monkeypatch):
    # Beam's default runner would first try to download a program.
    monkeypatch.setattr("apache_beam.pipeline.create_runner", lambda name: FnApiRunner())
    monkeypatch.setattr(sys, "argv", ["example.py"])
    names = {}
    for block in code_blocks(page, "python"):
        exec(block, names)
    return names


def test_the_python_pages_examples_run(examples, articles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(examples, "examples")
    names = run_python((ROOT / "docs/python.md").read_text(encoding="utf-8"), monkeypatch)
    english = [row for row in names["result"].events.to_pylist() if row["language"] == "en"]
    assert len(names["result"].events) == len(articles) > len(english) > 0
    assert {row["id"]: row["abstract"] for row in pq.read_table("english").to_pylist()} == {
        row["id"]: row["abstract"] for row in english
    }


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_within_the_manual(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ], (path, anchor)


@pytest.mark.parametrize(
    "command",
    [
        "run",
        "extract",
        "evaluate",
        "report",
        "label",
        "outline",
        "train ranker",
        "train t5",
        "train bertsum",
        "train gru",
        "train transformer",
    ],
)
def test_each_option_in_the_help_is_in_the_manual(cli, capfd, command):
    with pytest.raises(SystemExit):
        cli(*command.split(), "--help")
    options = set(re.findall(r"(?<=\s)--(?:no-)?([a-z][a-z-]+)", capfd.readouterr().out))
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md")) + README
    assert "help" in options
    assert [
        name for name in options - {"help", "output"} if not re.search(f"--(no-)?{name}", manual)
    ] == []

"""Times each interface from start to exit: on one article, a usual input, and ten times that.

    python benchmarks/everything.py --usual NEWS --events LABELLED --long BILLS [--only WORD...] [--cpu]

Each is a JSON Lines file of texts with summaries. Methods and formats that take as long as the
default ones have no row.
"""

import argparse
import html
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from common import Usage, measure, print_header, print_row, processor, read_rows
from mainevent.storage.input.shards import write_file

Rows = list[dict[str, Any]]

_PROGRAMS = {
    "functions": """
import json, sys
from mainevent.models import main_event, summarize
for line in open(sys.argv[1]):
    text = json.loads(line)["text"]
    main_event(text), summarize(text)
""",
    "analyze": """
import json, sys
from mainevent.pipelines import analyze
analyze([json.loads(line) for line in open(sys.argv[1])])
""",
    "transforms": """
import json, sys
import apache_beam as beam
from mainevent.transforms import ExtractEvents, GroupStories, WriteAbstracts
with beam.Pipeline("FnApiRunner", argv=[]) as pipeline:
    articles = pipeline | beam.io.ReadFromText(sys.argv[1]) | beam.Map(json.loads)
    articles | ExtractEvents(for_stories=True) | WriteAbstracts() | GroupStories()
""",
}


class Case(NamedTuple):
    name: str
    command: str  # with {input}, {output} and {work}
    usual: int = 200  # articles
    texts: str = "usual"
    ending: str = ".jsonl"
    least: int = 1


def cases() -> Iterator[Case]:
    yield Case("`run`", "run {input} -o {output}", 50)
    yield Case("`run --style free`", "run {input} -o {output} --style free", 10)
    yield Case("`run --no-abstract`", "run {input} -o {output} --no-abstract")
    yield Case("Python: `analyze`", "analyze {input}", 50)
    yield Case("Python: the three transforms", "transforms {input}", 50)
    yield Case("Python: `main_event`, `summarize`", "functions {input}")
    yield Case("`report`", "report {work}/night -o {output}.html")
    yield Case("`extract`", "extract {input}")
    yield Case("`extract --abstract`", "extract {input} --abstract", 50)
    yield Case("`extract --method clusters`", "extract {input} --method clusters", 5)
    yield Case("`extract`, all as one text", "extract {input}", texts="joined")
    yield Case("`extract`, web pages", "extract {input}", 50, ending=".html")
    yield Case("`evaluate`", "evaluate {input}", 50)
    yield Case("`label`", "label {input} -o {output}.jsonl")
    yield Case("`outline`, bills", "outline {input}", 100, "long")
    yield Case("`train ranker`", "train ranker {input} -o {output}", least=20)
    yield Case("`train events`", "train events {input} -o {output}", 100, "events", least=50)
    for kind, usual in (("t5", 5), ("transformer", 5), ("bertsum", 3)):
        command = f"train {kind} {{input}} -o {{output}} --epochs 1"
        yield Case(f"`train {kind}`, one epoch", command, usual, least=2)


def _page(row: dict[str, Any]) -> bytes:
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in row["text"].splitlines())
    return f"<html><head><meta charset=utf-8></head><body><article>{paragraphs}</article></body></html>".encode()


def write_input(folder: Path, rows: Rows, ending: str) -> Path:
    if ending == ".html":
        for number, row in enumerate(rows):
            write_file(f"{folder}/pages/{number}.html", [_page(row)])
        return folder / "pages"
    lines = (f"{json.dumps(row)}\n".encode() for row in rows)
    write_file(f"{folder}/articles{ending}", lines)
    return folder / f"articles{ending}"


def usage_of(case: Case, rows: Rows, work: Path) -> Usage:
    if case.texts == "joined":
        rows = [{"text": "\n\n".join(row["text"] for row in rows)}]
    with tempfile.TemporaryDirectory() as name:
        places = {
            "input": write_input(Path(name), rows, case.ending),
            "output": f"{name}/out",
            "work": work,
        }
        words = [word.format(**places) for word in case.command.split()]
        if words[0] == "report":
            measure("run", places["input"], "-o", work / "night", "--overwrite", "--no-abstract")
        if program := _PROGRAMS.get(words[0]):
            return measure("-c", program, *words[1:], program=sys.executable)
        return measure(*words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("usual", "events", "long"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=[""], help="rows with one of these words")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    print(processor())
    print_header(["What", "Usual count", "The fewest: time, MB", "Usual", "Ten times"])
    with tempfile.TemporaryDirectory() as work:
        for case in cases():
            if not any(word in case.name for word in arguments.only):
                continue
            rows = read_rows(getattr(arguments, "usual" if case.texts == "joined" else case.texts))
            cells = []
            for count in (case.least, case.usual, 10 * case.usual):
                used = usage_of(case, list(islice(cycle(rows), count)), Path(work))
                seconds = used.cpu_seconds if arguments.cpu else used.seconds
                cells.append(f"{seconds:.1f} s, {used.megabytes:.0f}")
            print_row(case.name, case.usual, *cells)


if __name__ == "__main__":
    main()

"""Times every command, format and method from start to exit: on one article, a usual input, and ten times that.

    python benchmarks/everything.py --usual NEWS --short SENTENCES --long BILLS --other NOT_ENGLISH [--only WORD]

Each is a JSON Lines file of texts with summaries.
"""

import argparse
import csv
import html
import io
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from common import COMMAND, measure, print_header, print_row, processor, read_rows
from mainevent.models.extractive.registry import METHODS
from mainevent.storage.input.shards import write_file
from openpyxl import Workbook
from warcio import StatusAndHeaders, WARCWriter

Rows = list[dict[str, Any]]

_PYTHON = """
import json, sys
from mainevent.models import main_event, summarize
for line in open(sys.argv[1]):
    text = json.loads(line)["text"]
    main_event(text), summarize(text)
"""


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
    yield Case("`report`", "report {work}/night -o {output}.html")
    yield Case("`extract --abstract`", "extract {input} --abstract", 20)
    yield Case("`extract --together`", "extract {input} --together")
    yield Case("`evaluate`, eight methods", "evaluate {input}", 50)
    yield Case("`label`", "label {input} -o {output}.jsonl")
    yield Case(
        "`label --sections`, bills", "label {input} -o {output}.jsonl --sections", 20, "long"
    )
    yield Case("`outline`, bills", "outline {input}", 100, "long")
    yield Case("`train ranker`", "train ranker {input} -o {output}", least=20)
    for kind in ("t5", "gru", "transformer"):
        yield Case(
            f"`train {kind}`, one epoch",
            f"train {kind} {{input}} -o {{output}} --epochs 1",
            5,
            least=2,
        )
    yield Case(
        "`train bertsum`, one epoch", "train bertsum {input} -o {output} --epochs 1", 3, least=2
    )
    yield Case("Python: `main_event`, `summarize`", "python {input}")
    for method in METHODS:
        model = " --model {work}/bertsum" if method == "bertsum" else ""
        usual = 5 if method in ("clusters", "bertsum") else 200
        yield Case(
            f"`extract --method {method}`", f"extract {{input}} --method {method}{model}", usual
        )
    for texts, name in (
        ("short", "one-sentence texts"),
        ("long", "bills"),
        ("other", "not English"),
        ("joined", "all as one text"),
    ):
        yield Case(f"`extract`, {name}", "extract {input}", 50 if texts == "long" else 200, texts)
    for ending in (*WRITERS, ".jsonl.gz", ".jsonl.zst", ".jsonl.bz2", ".jsonl.xz", ".html"):
        yield Case(
            f"`extract`, {ending}",
            "extract {input}",
            50 if ending in (".html", ".warc") else 200,
            ending=ending,
        )


def _cells(rows: Rows) -> list[tuple[str, str]]:
    return [("id", "text"), *((row["id"], row["text"]) for row in rows)]


def _csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(_cells(rows))
    return text.getvalue().encode()


def _parquet(rows: Rows) -> bytes:
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), sink)
    return sink.getvalue()


def _workbook(rows: Rows) -> bytes:
    book, sink = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for cells in _cells(rows):
        sheet.append(cells)
    book.save(sink)
    return sink.getvalue()


def _page(row: dict[str, Any]) -> bytes:
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in row["text"].splitlines())
    return f"<html><head><meta charset=utf-8></head><body><article>{paragraphs}</article></body></html>".encode()


def _warc(rows: Rows) -> bytes:
    sink = io.BytesIO()
    writer, headers = (
        WARCWriter(sink, gzip=False),
        StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1"),
    )
    for number, page in enumerate(map(_page, rows)):
        writer.write_record(
            writer.create_warc_record(
                f"https://news.example/{number}",
                "response",
                io.BytesIO(page),
                len(page),
                http_headers=headers,
            )
        )
    return sink.getvalue()


def _tagged(rows: Rows, each: str) -> str:
    return "".join(each.format(html.escape(row["text"])) for row in rows)


WRITERS: dict[str, Callable[[Rows], bytes]] = {
    ".json": lambda rows: json.dumps(rows, indent=1).encode(),
    ".csv": _csv,
    ".xlsx": _workbook,
    ".parquet": _parquet,
    ".txt": lambda rows: _tagged(rows, "<doc><content>{}</content></doc>").encode(),
    ".rss": lambda rows: (
        f"<rss version='2.0'><channel>{_tagged(rows, '<item><description>{}</description></item>')}</channel></rss>".encode()
    ),
    ".warc": _warc,
}


def write_input(folder: Path, rows: Rows, ending: str) -> Path:
    if ending == ".html":
        for number, row in enumerate(rows):
            write_file(f"{folder}/pages/{number}.html", [_page(row)])
        return folder / "pages"
    lines = (f"{json.dumps(row)}\n".encode() for row in rows)
    write_file(
        f"{folder}/articles{ending}", [WRITERS[ending](rows)] if ending in WRITERS else lines
    )
    return folder / f"articles{ending}"


def cell(case: Case, rows: Rows, work: Path) -> str:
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
        is_python = words[0] == "python"
        usage = measure(
            *(["-c", _PYTHON, *words[1:]] if is_python else words),
            program=sys.executable if is_python else COMMAND,
        )
        if case.command.startswith("train bertsum"):
            shutil.copytree(places["output"], work / "bertsum", dirs_exist_ok=True)
    return f"{usage.seconds:.1f} s, {usage.megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("usual", "short", "long", "other"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--only", default="", help="the rows whose name has this in it")
    arguments = parser.parse_args()
    print(processor())
    print_header(["What", "Usual count", "The fewest: time, MB", "Usual", "Ten times"])
    with tempfile.TemporaryDirectory() as work:
        for case in cases():
            if arguments.only in case.name:
                rows = read_rows(
                    getattr(arguments, "usual" if case.texts == "joined" else case.texts)
                )
                counts = (case.least, case.usual, 10 * case.usual)
                print_row(
                    case.name,
                    case.usual,
                    *(cell(case, list(islice(cycle(rows), count)), Path(work)) for count in counts),
                )


if __name__ == "__main__":
    main()

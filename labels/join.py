"""Joins these labels to the corpora that they point into, as input for `mainevent train`.

    python labels/join.py CORPORA_FOLDER OUTPUT_FOLDER

Writes articles.jsonl (whole articles with their labels) and sentences.jsonl (single sentences with
a shorter form, the invented ones of frames.txt among them). It also copies the ranker's other
corpora, without the articles that are in events-val.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

Row = dict[str, Any]

HERE = Path(__file__).parent
_OTHERS = ("newsdiscourse-train", "newsdiscourse-val", "cnndm-train", "cnndm-val")
_DELETED = re.compile(r"\{[^{}]*\}")


def read(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


@cache
def corpus(path: Path) -> dict[str, Row]:
    return {row["id"]: row for row in read(path)}


def labelled(corpora: Path) -> Iterator[Row]:
    for label in read(HERE / "corpora.jsonl.gz"):
        article = corpus(corpora / f"{label.pop('corpus')}.jsonl.gz")[label["id"]]
        row = {key: article.get(key) for key in ("title", "text", "source", "published")} | label
        if kept := row.pop("kept", None):
            row["summary"] = " ".join(row["text"][start:end].strip() for start, end in kept)
        if sentence := row.pop("sentence", None):
            row["text"] = row["text"][slice(*sentence)]
            row["main_event"] = [[0, len(row["text"])]]
        yield row


def invented() -> Iterator[Row]:
    """A line is `kind|title|sentence`, with what an abstract deletes in braces."""
    for line in (HERE / "frames.txt").read_text(encoding="utf-8").splitlines():
        _, title, marked = line.split("|")
        text = marked.replace("{", "").replace("}", "")
        yield {"title": title, "text": text, "summary": _DELETED.sub("", marked)}


def openings() -> Iterator[Row]:
    """A line is a title and sentences, each after a letter: see README.md."""
    for line in (HERE / "openings.txt").read_text(encoding="utf-8").splitlines():
        (plain, title), *sentences = (part.split(":", 1) for part in line.split(" | "))
        spans: dict[str, list[list[int]]] = defaultdict(list)
        text = ""
        for role, sentence in sentences:
            spans[role].append([len(text), len(text) + len(sentence)])
            text += f"{sentence}\n\n"
        yield {
            "title": title, "text": text, "read_to": len(text), "title_states_event": plain == "T",
            "main_event": spans["M"], "dangling": spans["D"], "furniture": spans["F"],
        }  # fmt: skip


def unlabelled(corpora: Path, rows: list[Row]) -> Iterator[Row]:
    """The labelled articles again, bare, for the teacher to condense more of their sentences."""
    events = corpus(corpora / "events-train.jsonl.gz")
    articles = events | {row["id"]: row for row in rows if "read_to" in row}
    return ({"title": row["title"], "text": row["text"]} for row in articles.values())


def write(path: Path, rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    corpora, output = map(Path, sys.argv[1:])
    rows = list(labelled(corpora))
    write(output / "articles.jsonl", (row for row in rows if "read_to" in row))
    write(output / "openings.jsonl", openings())
    held_out = corpus(corpora / "events-val.jsonl.gz")
    for name in _OTHERS:
        others = read(corpora / f"{name}.jsonl.gz")
        write(output / f"{name}.jsonl", (row for row in others if row["id"] not in held_out))
    write(output / "unlabelled.jsonl", unlabelled(corpora, rows))
    write(output / "sentences.jsonl", [*(row for row in rows if "read_to" not in row), *invented()])

"""Extraction beside sumy: CPU time from raw text to summary, and ROUGE. Then the event's columns.

    python benchmarks/methods.py ARTICLES_WITH_SUMMARIES.jsonl.gz [-n 3]

Each row has a process of its own, which has seen none of the articles but the first. The rows
take turns, so that a busy moment costs all alike.
"""

import argparse
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from statistics import mean

from common import print_header, print_row, processor, read_rows, timed
from mainevent.models import summarize
from mainevent.models.evaluation.rouge import Rouge
from mainevent.models.event.details import details_of
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.text.document import Document
from mainevent.models.text.timestamp import Timestamp
from peers import sumy

METRICS = ("rouge1", "rouge2", "rougeLsum")
COLUMNS = "event columns"
ROWS = ("lexrank", "sumy lexrank", "textrank", "sumy textrank", "ranker", COLUMNS)
_PUBLISHED = Timestamp(datetime(2015, 4, 1, 12, tzinfo=UTC), True, None)
_AT_ONCE = 50  # articles


def ours(method: str, sentences: int, text: str) -> str:
    return "\n".join(passage.text for passage in summarize(text, method, sentences).sentences)


@cache
def summarizer(name: str, sentences: int, data: Path) -> Callable[[str], str]:
    if name.startswith("sumy "):
        return sumy(name.split()[1], [row["text"] for row in read_rows(data)], sentences)
    return partial(ours, name, sentences)


def run(name: str, sentences: int, data: Path, texts: list[str]) -> tuple[float, list[str]]:
    if name != COLUMNS:
        return timed(partial(list, map(summarizer(name, sentences, data), texts)))
    seconds, extractor = 0, Extractor()
    for document in map(Document.parse, texts):
        extractor(document)
        seconds += timed(partial(details_of, document, _PUBLISHED, extractor))[0]
    return seconds, []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-n", type=int, default=3)
    arguments = parser.parse_args()
    first, *rows = read_rows(arguments.data)
    texts = [row["text"] for row in rows]

    pools = {name: ProcessPoolExecutor(1, multiprocessing.get_context("fork")) for name in ROWS}
    parts = [texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE)]
    results: dict[str, list[tuple[float, list[str]]]] = {name: [] for name in ROWS}
    for part in ([first["text"]], *parts):  # the first loads the models
        for name, pool in pools.items():
            results[name].append(pool.submit(run, name, arguments.n, arguments.data, part).result())

    print(f"{processor()}, {len(rows)} articles")
    print_header(["Method", "ms an article", *METRICS])
    for name, (_, *own) in results.items():
        summaries = [summary for _, part in own for summary in part]
        scores = list(map(Rouge(METRICS), summaries, (row["summaries"] for row in rows)))
        rouge = (
            f"{100 * mean(s[each].f for s in scores):.1f}" if scores else "" for each in METRICS
        )
        print_row(name, f"{1000 * sum(seconds for seconds, _ in own) / len(rows):.2f}", *rouge)


if __name__ == "__main__":
    main()

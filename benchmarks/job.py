"""The whole job's rate and memory, through the command line, beside a peer on the same articles.

    python benchmarks/job.py ARTICLES.jsonl.gz... [--articles 1000] [--no-abstract]

The peer is CTranslate2's bare T5 on 512 tokens of each article, or without abstracts sumy.
Neither groups articles, so the job runs without stories.
"""

import argparse
import json
import os
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from common import Usage, fastest, measure, print_header, print_row, processor, read_rows
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.t5.layout import END


def run_job(shard: Path, workers: int, options: list[str]) -> Usage:
    return measure(
        "run", shard, "-o", shard.parent / "out", "--overwrite", f"--workers={workers}", *options
    )


def write_shard(path: Path, rows: list[dict[str, object]], count: int) -> None:
    with path.open("w") as shard:
        for number, row in enumerate(islice(cycle(rows), count)):
            print(
                json.dumps({"id": number, "title": row.get("title"), "text": row["text"]}),
                file=shard,
            )


def sumy_rate(texts: list[str]) -> tuple[str, float]:
    from peers import sumy

    summarize = sumy("lexrank", texts[:200])
    return "sumy's LexRank in a bare loop", len(texts[:200]) / fastest(
        lambda: list(map(summarize, texts[:200])), 1
    )[0]


def ctranslate2_rate(texts: list[str]) -> tuple[str, float]:
    from t5_peers import ctranslate2_peers

    abstractor = Abstractor(AbstractSettings("free"))
    prefix, encode = abstractor.style.prefix, abstractor.style.vocabulary.encode
    prompts = [[*[*prefix, *encode(text).ids][:511], END] for text in texts[:32]]
    name, generate = next(ctranslate2_peers(abstractor, "cpu"))
    seconds = min(fastest(partial(generate, prompts, size), 1)[0] for size in (4, 8, 16))
    return f"{name}, bare T5 on 512 tokens", len(prompts) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--articles", type=int, default=1000)
    parser.add_argument("--no-abstract", action="store_true")
    arguments = parser.parse_args()
    rows = [row for path in arguments.data for row in read_rows(path)]
    cores, options = (
        os.cpu_count() or 1,
        ["--no-stories", *["--no-abstract"] * arguments.no_abstract],
    )
    runs = [(arguments.articles, 1), (arguments.articles, cores)]

    print(f"{processor()}, {cores} cores; {len(rows):,} distinct articles")
    print_header(["Run", "Articles", "Workers", "A second a core", "Largest process, MB"])
    with tempfile.TemporaryDirectory() as folder:
        shard = Path(folder, "articles.jsonl")
        write_shard(shard, rows, 1)
        run_job(shard, 1, options)  # builds the graphs
        for count, workers in runs:
            write_shard(shard, rows, count)
            seconds, _, peak = run_job(shard, workers, options)
            print_row(
                "mainevent",
                f"{count:,}",
                workers,
                f"{count / seconds / workers:.1f}",
                f"{peak:.0f}",
            )
    name, rate = (sumy_rate if arguments.no_abstract else ctranslate2_rate)(
        [row["text"] for row in rows]
    )
    print_row(name, "", 1, f"{rate:.1f}", "")


if __name__ == "__main__":
    main()

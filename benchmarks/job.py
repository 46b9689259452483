"""The whole job's rate and memory, through the command line, beside sumy on the same articles.

python benchmarks/job.py ARTICLES.jsonl.gz [--articles 20000] [RUN_OPTIONS]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from common import fastest, print_header, print_row, processor, read_rows

COMMAND = Path(sys.executable).with_name("mainevent")
# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run_job(shard: Path, workers: int, options: list[str]) -> tuple[float, float]:
    """The seconds from start to exit, and the largest process's peak memory in MB."""
    arguments = [
        COMMAND,
        "run",
        shard,
        "-o",
        shard.parent / "out",
        "--overwrite",
        f"--workers={workers}",
        *options,
    ]
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _MEASURE, *arguments])
    return time.perf_counter() - started, float(peak)


def write_shard(path: Path, rows: list[dict[str, object]], count: int) -> None:
    with path.open("w") as shard:
        for number, row in enumerate(islice(cycle(rows), count)):
            print(
                json.dumps({"id": number, "title": row.get("title"), "text": row["text"]}),
                file=shard,
            )


def main() -> None:
    from peers import sumy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--articles", type=int, default=20_000)
    arguments, options = parser.parse_known_args()
    rows = [row for path in arguments.data for row in read_rows(path)]
    cores = os.cpu_count() or 1

    print(f"{processor()}, {cores} cores; {len(rows):,} distinct articles")
    print_header(
        ["Run", "Articles", "Workers", "A second", "A second a core", "Largest process, MB"]
    )
    with tempfile.TemporaryDirectory() as folder:
        shard = Path(folder, "articles.jsonl")
        for count, workers in (
            (arguments.articles, 1),
            (arguments.articles, cores),
            (10 * arguments.articles, cores),
        ):
            write_shard(shard, rows, count)
            seconds, peak = run_job(shard, workers, options)
            rate = count / seconds
            print_row(
                " ".join(["`run", *options]) + "`",
                f"{count:,}",
                workers,
                f"{rate:.0f}",
                f"{rate / workers:.0f}",
                f"{peak:.0f}",
            )
    texts = [row["text"] for row in rows[:200]]
    summarize = sumy("lexrank", texts)
    rate = len(texts) / fastest(lambda: list(map(summarize, texts)), runs=1)[0]
    print_row("sumy's LexRank in a bare loop", len(texts), 1, f"{rate:.0f}", f"{rate:.0f}", "")


if __name__ == "__main__":
    main()

"""A large night without abstracts: time, memory and busy cores, and a stop halfway.

    python benchmarks/scale.py COUNT [--shape plain|gzip|files] [--compare | --workers]

`--compare` first runs without stories, on one worker and on all. `--workers` does only that.
"""

import argparse
import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq
from common import COMMAND, Usage, measure, print_header, print_row, processor
from mainevent.models.evaluation.bcubed import bcubed
from night import articles


def write_night(folder: Path, count: int, shape: str) -> list[object]:
    """Returns each article's true story."""
    folder.mkdir()
    stories = []
    with (
        gzip.open(folder / "night.jsonl.gz", "wt", 1)
        if shape == "gzip"
        else (folder / "night.jsonl").open("w") as shard
    ):
        for article in articles(count):
            stories.append(article.pop("story"))
            if shape == "files":
                (folder / f"{article['id']:07}.json").write_text(json.dumps(article))
            else:
                print(json.dumps(article), file=shard)
    return stories


def run_until_halfway(arguments: list[object], out: Path) -> float:
    started = time.perf_counter()
    with subprocess.Popen([COMMAND, *map(str, arguments)]) as job:
        while not any(out.glob("events/*")):
            time.sleep(0.1)
        units = len(json.loads((out / "_manifest.json").read_bytes())["units"])
        while len(list(out.glob("events/*"))) < units / 2:
            time.sleep(0.2)
        job.kill()
    return time.perf_counter() - started


def show(name: str, usage: Usage) -> None:
    print_row(
        name,
        f"{usage.seconds:.1f}",
        f"{usage.cpu_seconds / usage.seconds:.2f}",
        f"{usage.megabytes:.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--shape", choices=("plain", "gzip", "files"), default="plain")
    parser.add_argument("--compare", action="store_true")
    parser.add_argument("--workers", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "out")
        stories = write_night(folder / "in", arguments.count, arguments.shape)
        run = ["run", folder / "in", "--no-abstract", "-o"]
        print(
            f"{processor()}, {os.cpu_count()} cores; {arguments.count:,} articles, {arguments.shape}"
        )
        print_header(["Run", "Seconds", "Busy cores", "Largest process, MB"])
        if arguments.compare or arguments.workers:
            show(
                "No stories, one worker",
                measure(*run, folder / "one", "--no-stories", "--workers=1"),
            )
            show("No stories", measure(*run, folder / "all", "--no-stories"))
            if arguments.workers:
                return
            show("With stories", measure(*run, out))
        else:
            print_row("Until killed halfway", f"{run_until_halfway([*run, out], out):.1f}", "", "")
            show("Resumed", measure(*run, out))
        show("Again, when finished", measure(*run, out))
        show("`report`", measure("report", out, "-o", folder / "page.html"))

        links = pq.read_table(out / "links")
        true = [stories[int(number)] for number in links["id"].to_pylist()]
        print(f"\n{len(links):,} links, B-cubed {bcubed(links['story_id'].to_pylist(), true)}")
        print(json.loads((out / "_manifest.json").read_bytes())["timings"]["stage_seconds"])


if __name__ == "__main__":
    main()

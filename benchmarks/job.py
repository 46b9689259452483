"""The whole job's rate and memory, through the command line, beside a peer on the same articles.

    python benchmarks/job.py ARTICLES.jsonl.gz... [--no-abstract] [--stories] [--workers 2]

Each article is read once. The peer is stock flan-t5-small in CTranslate2 on 512 tokens of each
article, or without abstracts sumy. Neither groups articles, so stories are off unless asked for.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from common import measure, print_header, print_row, processor, read_rows, timed
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.t5.layout import END


def write_shard(path: Path, rows: list[dict[str, Any]]) -> None:
    with path.open("w") as shard:
        for number, row in enumerate(rows):
            fields = {name: row.get(name) for name in ("title", "text", "published")}
            print(json.dumps({"id": number, **fields}), file=shard)


def spread(texts: list[str], count: int) -> list[str]:
    return texts[:: max(len(texts) // count, 1)][:count]


def sumy_rate(texts: list[str]) -> tuple[str, float]:
    from peers import sumy

    texts = spread(texts, 300)
    seconds, _ = timed(partial(list, map(sumy("lexrank", texts), texts)))
    return "sumy's LexRank in a bare loop", len(texts) / seconds


def ctranslate2_rate(texts: list[str]) -> tuple[str, float]:
    from t5_peers import ctranslate2_peers

    abstractor = Abstractor(AbstractSettings("free"))
    prefix, encode = abstractor.style.prefix, abstractor.style.vocabulary.encode
    prompts = [[*[*prefix, *encode(text).ids][:511], END] for text in spread(texts, 32)]
    name, generate = next(ctranslate2_peers(abstractor, "cpu"))
    seconds = min(timed(partial(generate, prompts, None, size))[0] for size in (4, 8))
    tokens = sum(map(len, prompts)) / len(prompts)
    return f"{name}, stock T5 on {tokens:.0f} tokens", len(prompts) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--no-abstract", action="store_true")
    parser.add_argument("--stories", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    rows = [row for path in arguments.data for row in read_rows(path)]
    options = ["--overwrite", f"--workers={arguments.workers}"]
    options += ["--no-abstract"] * arguments.no_abstract + ["--no-stories"] * (
        not arguments.stories
    )

    with tempfile.TemporaryDirectory() as folder:
        shard = Path(folder, "articles.jsonl")
        for some in (rows[:1], rows):  # the first run builds the graphs
            write_shard(shard, some)
            usage = measure("run", shard, "-o", Path(folder, "out"), *options)
    peer = sumy_rate if arguments.no_abstract else ctranslate2_rate
    name, peer_rate = peer([row["text"] for row in rows])
    rate = len(rows) / usage.cpu_seconds

    print(f"{processor()}: {len(rows):,} articles in {usage.seconds:.1f} s")
    print_header(["Run", "Articles a CPU second", "Times the peer", "Largest process, MB"])
    print_row("mainevent", f"{rate:.1f}", f"{rate / peer_rate:.1f}", f"{usage.megabytes:.0f}")
    print_row(name, f"{peer_rate:.1f}", "", "")


if __name__ == "__main__":
    main()

"""Raw text to checked abstract, with all cores feeding one GPU as in the job. Needs no Beam.

python benchmarks/raw_text.py ARTICLES.jsonl.gz... [--style free]
"""

import argparse
import multiprocessing
import os
from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice
from multiprocessing.managers import BaseManager
from pathlib import Path

from common import fastest, processor, read_rows
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime.devices import choose_device
from mainevent.models.t5.engine import Engine
from mainevent.models.text.document import Document

BATCH_SIZE = 1000  # the job's
_work: Callable[[int], Counter[str]]


def load_engine(settings: AbstractSettings, device: str) -> Engine:
    return Abstractor(settings).load_engine(choose_device(device))


class EngineServer(BaseManager):
    pass


EngineServer.register("Engine", load_engine)


def start_worker(settings: AbstractSettings, engine: Engine, paths: list[Path]) -> None:
    global _work
    abstractor, extractor = Abstractor(settings), Extractor()
    rows = cycle([row for path in paths for row in read_rows(path)])

    def _work(count: int) -> Counter[str]:
        briefs = [
            extractor(Document.parse(row["text"], row.get("title"))).brief
            for row in islice(rows, count)
        ]
        return Counter(abstract.status for abstract in abstractor.write(briefs, engine.generate))


def work(count: int) -> Counter[str]:
    return _work(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--style", choices=STYLES)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--batches", type=int, default=4, help="of 1,000 articles, for each worker")
    arguments = parser.parse_args()

    settings, context = AbstractSettings(arguments.style), multiprocessing.get_context("spawn")
    with EngineServer(ctx=context) as server:
        engine = server.Engine(settings, arguments.device)
        with context.Pool(
            arguments.workers, start_worker, (settings, engine, arguments.data)
        ) as pool:
            pool.map(work, [BATCH_SIZE] * arguments.workers, chunksize=1)  # records the CUDA graphs
            batches = [BATCH_SIZE] * arguments.workers * arguments.batches
            seconds, statuses = fastest(
                lambda: sum(pool.map(work, batches, chunksize=1), Counter()), runs=1
            )
    print(
        f"{processor()}, {arguments.workers} workers: {statuses.total() / seconds:,.0f} articles a second"
    )
    print(dict(statuses))


if __name__ == "__main__":
    main()

"""Confirms T5 on a GPU: checks it against float32, and times it alone and from raw text.

    python benchmarks/gpu_check.py ARTICLES.jsonl.gz [--articles 2000]

It ends with status 1 if the GPU is unusable or disagrees. `gpu.py` packs it for another machine.
"""

import argparse
import multiprocessing
import os
import sys
from collections import Counter
from functools import partial
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

from common import fastest, processor, read_rows
from mainevent.models import MainEventError
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.abstractive.sharing import SharedEngine
from t5 import briefs_of, race, share_as_float32, written

BATCH_SIZE = 1000  # the job's
LEAST_AS_FLOAT32 = 0.85  # rounding may tip a close choice, where a fault spoils nearly all
_GPU_PROMPTS = 16_384  # enough to fill all slots twice
_LEAD_WANTED, _RATE_WANTED = 3, 4000
_worker: tuple[Abstractor, SharedEngine]


def shared_engine(abstractor: Abstractor, device: str, host: int) -> SharedEngine:
    return SharedEngine(f"{__file__} {host}", partial(abstractor.checked_engine, device))


def start_worker(settings: AbstractSettings, device: str, host: int, ready: Barrier) -> None:
    global _worker
    abstractor = Abstractor(settings)
    _worker = abstractor, shared_engine(abstractor, device, host)
    _ = abstractor.style
    ready.wait()


def abstracts(rows: list[dict[str, Any]]) -> Counter[str]:
    abstractor, engine = _worker
    return Counter(each.status for each in abstractor.write(briefs_of(rows), engine.generate))


def raw_text_rate(
    settings: AbstractSettings, device: str, rows: list[dict[str, Any]], workers: int, rounds: int
) -> float:
    """Articles a second, with all workers feeding this process's engine as in the job."""
    size = min(BATCH_SIZE, len(rows))  # no batch has an article twice, which would be written once
    batches = [
        [rows[(number * size + place) % len(rows)] for place in range(size)]
        for number in range(workers * (1 + rounds))
    ]
    context = multiprocessing.get_context("spawn")
    start = (settings, device, os.getpid(), context.Barrier(workers))
    with context.Pool(workers, start_worker, start) as pool:
        pool.map(abstracts, batches[:workers], chunksize=1)  # records the CUDA graphs
        seconds, counts = fastest(partial(pool.map, abstracts, batches[workers:], 1), runs=1)
    statuses = sum(counts, Counter[str]())
    print(f"\nFrom raw text, {workers} workers: {dict(statuses)}")
    if statuses["failed"]:
        sys.exit("FAILED: T5 failed on some articles")
    return statuses.total() / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--style", choices=STYLES)
    parser.add_argument("--model")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--articles", type=int, default=2000, help="to compare with float32")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--batches", type=int, default=4, help="of raw text, for each worker")
    arguments = parser.parse_args()
    settings, device = AbstractSettings(arguments.style, arguments.model), arguments.device
    abstractor, rows = Abstractor(settings), read_rows(arguments.data)

    import torch  # first, since ONNX Runtime may find CUDA's libraries only once torch has loaded them

    engine = shared_engine(abstractor, device, os.getpid())
    print(f"{torch.cuda.get_device_name() if device == 'cuda' else 'No GPU'}, {processor()}")
    prompts, outputs = written(abstractor, engine, briefs_of(rows[: arguments.articles]))
    if not prompts:
        sys.exit("FAILED: T5 wrote nothing. It needs English articles")
    same = share_as_float32(abstractor, prompts, outputs)
    print(f"{same:.1%} of {len(prompts):,} outputs are as in float32")
    if same < LEAST_AS_FLOAT32:
        sys.exit(f"FAILED: at least {LEAST_AS_FLOAT32:.0%} must be")

    rate = raw_text_rate(settings, device, rows, arguments.workers, arguments.batches)
    print(f"{rate:,.0f} articles a second (a GPU should reach {_RATE_WANTED:,})")
    count = _GPU_PROMPTS if device == "cuda" else None
    ours, *peers = race(abstractor, engine, prompts, outputs, count=count, with_transformers=True)
    print(f"\n{ours / max(peers):.1f} times the fastest peer (a GPU should reach {_LEAD_WANTED})")


if __name__ == "__main__":
    try:
        main()
    except MainEventError as error:
        sys.exit(f"FAILED: {error}")

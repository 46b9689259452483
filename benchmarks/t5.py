"""T5's speed beside its peers, on the same weights and on the prompts that the job would make.

    python benchmarks/t5.py ARTICLES.jsonl.gz [--style free] [--articles 400]

It uses one core. Each peer is timed at several batch sizes, and then runs at its best.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from common import print_header, print_row, processor, read_rows, timed
from mainevent.models import RejectedError
from mainevent.models.abstractive.abstractor import Abstractor, Writer
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.extractive.brief import Brief
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime.devices import DEFAULT_PRECISION
from mainevent.models.runtime.graph import Graph
from mainevent.models.runtime.session import open_session
from mainevent.models.t5.rules import Prompt, Tokens
from mainevent.models.text.document import Document

BATCH_SIZES = {"cpu": (4, 8, 16, 32), "cuda": (512, 1024, 2048, 4096)}


def briefs_of(rows: Sequence[dict[str, Any]]) -> list[Brief]:
    briefs, extractor = [], Extractor()
    for row in rows:
        try:
            briefs.append(extractor(Document.parse(row["text"], row.get("title"))).brief)
        except RejectedError:
            continue
    return briefs


def written(
    abstractor: Abstractor, engine: Writer, briefs: Sequence[Brief]
) -> tuple[list[Prompt], list[Tokens]]:
    """The prompts that the job would send for these briefs, and their outputs."""
    prompts, outputs = [], []

    def generate(batch: Sequence[Prompt]) -> list[Tokens]:
        own = engine.generate(batch)
        prompts.extend(batch)
        outputs.extend(own)
        return own

    abstractor.write(briefs, generate)
    return prompts, outputs


def share_as_float32(abstractor: Abstractor, prompts: list[Prompt], outputs: list[Tokens]) -> float:
    exact = abstractor.load_engine("cpu", "float32").generate(prompts)
    return sum(map(np.array_equal, outputs, exact)) / len(exact)


def race(
    abstractor: Abstractor, engine: Writer, prompts: list[Prompt], outputs: list[Tokens],
    *, count: int | None = None, with_transformers: bool = False,
) -> list[float]:  # fmt: skip
    """Prints and returns each engine's prompts a second, ours first. Prompts repeat up to `count`."""
    from t5_peers import ctranslate2_peers, transformers_peer

    device = engine.device
    prompts = list(islice(cycle(prompts), count or len(prompts)))
    ids = [prompt.ids.tolist() for prompt in prompts]
    ours = list(islice(cycle(map(len, outputs)), len(prompts)))
    runs: dict[str, Callable[[], int]] = {
        f"mainevent {DEFAULT_PRECISION[device]}": lambda: sum(map(len, engine.generate(prompts)))
    }
    peers = [*ctranslate2_peers(abstractor, device)]
    peers += [transformers_peer(abstractor, device)] if with_transformers else []
    # The batch size is chosen on prompts of middling length, which pad as little as all would.
    order, largest = np.argsort(list(map(len, ids))), max(BATCH_SIZES[device])
    few = order[max(len(ids) // 2 - largest, 0) :][: 2 * largest]
    for name, generate in peers:
        generate(ids[:4], ours[:4], 4)
        attempt = partial(generate, [ids[at] for at in few], [ours[at] for at in few])
        size = min((timed(partial(attempt, size), device)[0], size) for size in BATCH_SIZES[device])
        runs[f"{name}, batches of {size[1]}"] = partial(generate, ids, ours, size[1])
    # In turns, so that a busy moment costs all alike. Ours records its CUDA graphs in the first.
    rounds = [[timed(run, device) for run in runs.values()] for _ in range(3)]
    best = [min(own) for own in zip(*rounds, strict=True)]

    print(f"\n{len(ids):,} prompts of {mean(map(len, ids)):.0f} tokens, the best of three rounds")
    print_header(["Engine", "Prompts a second", "Tokens out", "Ours is faster by"])
    for name, (seconds, tokens) in zip(runs, best, strict=True):
        rate, ratio = len(ids) / seconds, seconds / best[0][0]
        print_row(name, f"{rate:,.1f}", f"{tokens / len(ids):.1f}", f"{ratio:.2f}")
    return [len(ids) / seconds for seconds, _ in best]


def products(abstractor: Abstractor, prompt: Prompt, output: Tokens) -> int:
    """The multiplications in the linear layers, which are those in int8."""
    config = abstractor.checkpoint.config()
    square = config["d_model"] * config["num_heads"] * config["d_kv"]
    matrices = 3 if "gated" in config.get("feed_forward_proj", "") else 2
    feed_forward = matrices * config["d_model"] * config["d_ff"]
    encoder, decoder = config["num_layers"], config["num_decoder_layers"]
    a_token_in = encoder * (4 * square + feed_forward) + decoder * 2 * square
    return len(prompt.ids) * a_token_in + len(output) * decoder * (6 * square + feed_forward)


def int8_peak() -> float:
    """Multiplications a second in the fastest of many products of matrices that fit the cache."""
    size, graph = 512, Graph("int8")
    rows = graph.input("rows", [size, size], np.uint8)
    product = graph.op("MatMulInteger", rows, graph.constant(np.ones((size, size)), np.int8))
    graph.output("product", product, dtype=np.int32)
    with tempfile.TemporaryDirectory() as folder:
        graph.save(Path(folder, "peak.onnx"))
        session = open_session(Path(folder, "peak.onnx"), "cpu")
        run = partial(session.run, None, {"rows": np.ones((size, size), np.uint8)})
        return size**3 / min(timed(run)[0] for _ in range(1000))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--style", choices=STYLES)
    parser.add_argument("--model")
    parser.add_argument("--articles", type=int, default=400)
    arguments = parser.parse_args()

    abstractor = Abstractor(AbstractSettings(arguments.style, arguments.model))
    engine = abstractor.load_engine("cpu")
    briefs = briefs_of(read_rows(arguments.data)[: arguments.articles])
    prompts, outputs = written(abstractor, engine, briefs)
    print(f"{processor()}: {share_as_float32(abstractor, prompts, outputs):.1%} as in float32")
    rate = race(abstractor, engine, prompts, outputs)[0]
    ours, peak = rate * mean(map(partial(products, abstractor), prompts, outputs)), int8_peak()
    print(
        f"\n{ours / 1e9:.0f} billion int8 multiplications a second: {ours / peak:.0%} of the peak"
    )


if __name__ == "__main__":
    main()

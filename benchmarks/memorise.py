"""Whether the two baselines can learn 32 pairs by heart: the least that a sound model must do.

python benchmarks/memorise.py PAIRS.jsonl.gz
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from common import measure, print_header, print_row, read_rows
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.t5.rules import Prompt
from mainevent.models.training.pairs import pairs_of
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.examples import read_examples

_OPTIONS = ["--epochs=100", "--patience=100", "--batch-size=8", "--input-tokens=100"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print_header(["Model", "Seconds", "Summaries written token for token"])
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "pairs.json")
        data.write_text(
            json.dumps(
                [row for row in read_rows(parser.parse_args().data) if len(row["text"]) > 500][:32]
            )
        )
        for kind in ("gru", "transformer"):
            usage = measure(
                "train", kind, data, "--validation", data, "-o", f"{folder}/{kind}", *_OPTIONS
            )
            model = Abstractor(AbstractSettings(model=f"{folder}/{kind}"))
            pairs = pairs_of(
                read_examples([str(data)], ArticleReader()), model.style, model.max_tokens
            )
            none = np.zeros(0, np.int32)
            prompts = [Prompt(np.array(pair.source), none) for pair in pairs]
            outputs = model.load_engine("cpu").generate(prompts)
            exact = sum(
                output.tolist() == pair.target for output, pair in zip(outputs, pairs, strict=True)
            )
            print_row(kind, f"{usage.seconds:.0f}", f"{exact} of {len(pairs)}")


if __name__ == "__main__":
    main()

"""Turns sentences into vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from tokenizers import Tokenizer

from ..errors import UsageError
from ..runtime.cache import cached
from ..runtime.devices import Precision
from ..runtime.pretrained import Pretrained
from ..runtime.session import open_session
from ..text.terms import Floats

_LONGEST = 256  # tokens; a sentence has at most 1,000 characters
_BATCH = 8


class Embedder:
    def __init__(self, name: str, last_layers: int, precision: Precision = "int8") -> None:
        model = Pretrained.find(name)
        if (kind := model.config().get("model_type")) != "bert":
            raise UsageError(f"sentence vectors need a BERT, and {name} is a {kind}")

        def build(folder: Path) -> None:
            from .bert_graph import bert_graph  # onnx is slow to import

            bert_graph(model.weights(), model.config(), last_layers, precision).save(
                folder / "bert.onnx"
            )

        folder = cached(
            (model.revision, last_layers, precision),
            Path(__file__).with_name("bert_graph.py"),
            build,
        )
        self._session = open_session(folder / "bert.onnx", "cpu")
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(min(_LONGEST, model.config()["max_position_embeddings"]))
        self._tokenizer.no_padding()

    def embed(self, sentences: Sequence[str], pooling: str) -> Floats:
        """Sentences of like length share a batch, to pad less."""
        tokens = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        order = sorted(range(len(tokens)), key=lambda place: len(tokens[place]))
        vectors = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            lengths = np.array([len(tokens[place]) for place in batch])
            mask = np.arange(lengths.max()) < lengths[:, None]
            ids = np.zeros(mask.shape, np.int32)
            ids[mask] = np.concatenate([tokens[place] for place in batch])
            states = cast(
                Floats, self._session.run(None, {"ids": ids, "mask": mask.astype(np.int32)})[0]
            )
            for place, rows, length in zip(batch, states, lengths, strict=True):
                vectors[place] = (
                    rows[0] if pooling == "cls" else getattr(rows[:length], pooling)(axis=0)
                )
        return np.array([vectors[place] for place in range(len(tokens))], np.float64)

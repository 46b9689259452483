"""Turns sentences into vectors."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from ..errors import UsageError
from ..runtime.devices import Precision
from ..runtime.pretrained import Pretrained
from ..text.terms import Floats
from .bert import Bert

_LONGEST = 256  # tokens; a sentence has at most 1,000 characters
_BATCH = 8


class Embedder:
    def __init__(
        self,
        name: str,
        last_layers: int,
        precision: Precision = "int8",
        most_tokens: int = _LONGEST,
    ) -> None:
        model = Pretrained.find(name)
        if (kind := model.config().get("model_type")) != "bert":
            raise UsageError(f"sentence vectors need a BERT, and {name} is a {kind}")
        self._bert = Bert(model, last_layers, precision)
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(
            min(most_tokens, model.config()["max_position_embeddings"])
        )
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
            states = self._bert(ids, mask.astype(np.int32), np.zeros_like(ids))
            for place, rows, length in zip(batch, states, lengths, strict=True):
                vectors[place] = (
                    rows[0] if pooling == "cls" else getattr(rows[:length], pooling)(axis=0)
                )
        return np.array([vectors[place] for place in range(len(tokens))], np.float64)

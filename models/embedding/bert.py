"""A BERT on ONNX Runtime, on the CPU."""

from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ..runtime.cache import cached
from ..runtime.devices import Precision
from ..runtime.pretrained import Pretrained
from ..runtime.session import open_session

Tokens = NDArray[np.int32]  # (texts, length)


class Bert:
    def __init__(self, model: Pretrained, last_layers: int, precision: Precision) -> None:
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

    def __call__(self, ids: Tokens, mask: Tokens, segments: Tokens) -> NDArray[np.float32]:
        """A vector for each token."""
        inputs = {"ids": ids, "mask": mask, "segments": segments}
        return cast(NDArray[np.float32], self._session.run(None, inputs)[0])

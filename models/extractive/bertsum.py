"""BertSum (Liu, 2019): a fine-tuned BERT scores each sentence among its neighbours."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..errors import UsageError
from ..text.document import Document
from ..text.terms import Floats
from .greedy import without_repetition
from .method import Method

if TYPE_CHECKING:
    from ..embedding.classifier import SentenceClassifier


@dataclass(frozen=True)
class BertSum(Method):
    model: str = ""  # a folder that `train bertsum` saved

    compares_sections = True

    def __post_init__(self) -> None:
        if not self.model:
            raise UsageError(
                "bertsum needs a folder from `mainevent train bertsum`: give --model FOLDER, or bertsum:model=FOLDER"
            )
        _classifier(self.model)

    def score(self, document: Document, wanted: int) -> Floats:
        chances = 0.5 + 0.5 * np.tanh(_classifier(self.model).logits(document) / 2)
        return without_repetition(chances, document, wanted)

    def fingerprint(self) -> str:
        return f"{self} {_classifier(self.model).revision}"


@cache
def _classifier(model: str) -> "SentenceClassifier":
    from ..embedding.classifier import SentenceClassifier  # loads ONNX Runtime

    return SentenceClassifier(model)

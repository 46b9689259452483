"""A trained BertSum, without torch."""

import numpy as np
from safetensors import safe_open

from ..errors import UsageError
from ..runtime.devices import Precision
from ..runtime.pretrained import WEIGHTS, Pretrained
from ..runtime.recipe import Recipe
from ..runtime.stores import local_folder
from ..text.document import Document
from ..text.terms import Floats
from .bert import Bert
from .windows import Window, Windows


class SentenceClassifier:
    def __init__(self, name: str, precision: Precision = "int8") -> None:
        recipe = Recipe.find(local_folder(name))
        if not (recipe and recipe.kind == "bertsum" and recipe.input_tokens):
            raise UsageError(f"{name} is no folder that `mainevent train bertsum` saved")
        model = Pretrained.find(name)
        self.revision = model.revision
        self._bert, self._windows = Bert(model, 1, precision), Windows(model, recipe.input_tokens)
        with safe_open(model.folder / WEIGHTS, "np") as file:
            self._head, self._places = file.get_tensor("head"), file.get_tensor("places")

    def logits(self, document: Document) -> Floats:
        return np.concatenate([self._logits(window) for window in self._windows.of(document)])

    def _logits(self, window: Window) -> Floats:
        ids, owners = np.array([window.ids], np.int32), np.array([window.owners], np.int32)
        token_logits = self._bert(ids, np.ones_like(ids), owners % 2)[0] @ self._head
        return (
            np.bincount(owners[0], token_logits) / np.bincount(owners[0])
            + self._places[window.places]
        )

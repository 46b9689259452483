"""A T5 to run: its weights, and the recipe by which it expects to be asked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..runtime.pretrained import Pretrained, Weights

BASE_MODEL = "google/flan-t5-small"
PREFIX = "summarize: "


@dataclass(frozen=True)
class Checkpoint:
    base: Pretrained
    prefix: str = PREFIX

    @classmethod
    def find(cls, model: str | None) -> "Checkpoint":
        base = Pretrained.find(model or BASE_MODEL)
        if (kind := base.config().get("model_type")) != "t5":
            raise UsageError(f"--model needs a T5, and {model} is a {kind}")
        return cls(base)

    @property
    def revision(self) -> str:
        return self.base.revision

    @property
    def tokenizer(self) -> Path:
        return self.base.folder / "tokenizer.json"

    def config(self) -> dict[str, Any]:
        config = self.base.config()
        return {"num_decoder_layers": config["num_layers"], **config}

    def weights(self) -> Weights:
        return self.base.weights()

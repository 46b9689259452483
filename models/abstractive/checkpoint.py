"""A T5 to run: base weights, any adapters on them, and the way in which it expects to be asked."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import MainEventError, UsageError
from ..runtime.cache import digest
from ..runtime.pretrained import Pretrained, Weights, read_weights
from ..runtime.stores import local_folder
from ..stored import read_stored

BASE_MODEL = "google/flan-t5-small"
PREFIX = "summarize: "
RECIPE, ADAPTER = "mainevent.json", "adapter.safetensors"
FORMAT_VERSION = 1
_CONDENSER = Path(__file__).with_name("condenser")  # the adapter that ships


@dataclass(frozen=True)
class Recipe:
    """What `train t5` records beside the weights that it saves."""

    base_model: str
    revision: str
    base_digest: str  # recognises the same weights in a folder
    prefix: str
    style: str
    kind: str = "t5"
    format_version: int = FORMAT_VERSION

    @classmethod
    def read(cls, folder: Path) -> "Recipe":
        try:
            return cls(**read_stored((folder / RECIPE).read_bytes(), FORMAT_VERSION, folder))
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"{folder / RECIPE} does not describe a T5: {error!r}") from error

    def write(self, folder: Path) -> None:
        (folder / RECIPE).write_text(json.dumps(asdict(self), indent=2) + "\n")


@dataclass(frozen=True)
class Checkpoint:
    base: Pretrained
    revision: str  # changes whenever the weights do
    adapters: tuple[Path, ...] = ()
    prefix: str = PREFIX
    style: str | None = None  # the one that it was trained for

    @classmethod
    def find(cls, model: str, revision: str | None = None) -> "Checkpoint":
        """A stock model, or a folder that `train t5` saved."""
        folder = local_folder(model)
        recipe = Recipe.read(folder) if (folder / RECIPE).is_file() else None
        if recipe and (folder / ADAPTER).is_file():
            base = cls.find(recipe.base_model, recipe.revision)
            if base.revision != recipe.revision:
                raise MainEventError(
                    f"{recipe.base_model} has changed since {model} was trained on it"
                )
            return base._adapted(folder, recipe)
        base = Pretrained.find(model, revision)
        if (kind := base.config().get("model_type")) != "t5":
            raise UsageError(f"--model needs a T5, and {model} is a {kind}")
        stock = cls(base, base.revision)
        return replace(stock, prefix=recipe.prefix, style=recipe.style) if recipe else stock

    @classmethod
    def for_style(cls, model: str | None, style: str | None) -> "Checkpoint":
        """The model as it runs in this style. Without a style it keeps its own, or condenses."""
        checkpoint = cls.find(model or BASE_MODEL)
        style = style or checkpoint.style or "condensed"
        if style == "free" or checkpoint.style == style:
            return replace(checkpoint, style=style)
        recipe = Recipe.read(_CONDENSER)
        if checkpoint.revision not in (recipe.revision, recipe.base_digest):
            raise UsageError(
                f"{model} was not trained to condense: add --style free, or train it with `mainevent train t5`"
            )
        return checkpoint._adapted(_CONDENSER, recipe)

    @property
    def tokenizer(self) -> Path:
        return self.base.folder / "tokenizer.json"

    def config(self) -> dict[str, Any]:
        config = self.base.config()
        return {"num_decoder_layers": config["num_layers"], **config}

    def weights(self) -> Weights:
        """With the adapters merged in: each adds `up @ down` to a matrix."""
        weights = self.base.weights()
        for adapter in map(read_weights, self.adapters):
            for name in {key.rpartition(".")[0] for key in adapter}:
                weights[f"{name}.weight"] += adapter[f"{name}.up"] @ adapter[f"{name}.down"]
        return weights

    def _adapted(self, folder: Path, recipe: Recipe) -> "Checkpoint":
        revision = f"{self.revision}+{digest(folder / ADAPTER)}"
        return Checkpoint(
            self.base, revision, (*self.adapters, folder / ADAPTER), recipe.prefix, recipe.style
        )

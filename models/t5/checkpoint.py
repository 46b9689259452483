"""A writer of abstracts to run: base weights, any adapters on them, and the way in which it expects to be asked."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from ..errors import MainEventError, UsageError, require
from ..runtime.cache import digest
from ..runtime.pretrained import Pretrained, Weights, read_weights
from ..runtime.recipe import MAX_TOKENS, Recipe
from ..runtime.stores import local_folder

BASE_MODEL = "google/flan-t5-small"
PREFIX = "summarize: "
ADAPTER = "adapter.safetensors"
_FEED_FORWARDS = ("relu", "gated-gelu")  # those that the graphs implement
_BASELINES = ("gru", "transformer")
_CONDENSER = Path(__file__).with_name("condenser")  # the adapter that ships


@dataclass(frozen=True)
class Checkpoint:
    base: Pretrained
    revision: str  # changes whenever the weights do
    adapters: tuple[Path, ...] = ()
    prefix: str = PREFIX
    style: str | None = None  # the one that it was trained for
    kind: str = "t5"
    input_tokens: int | None = None
    output_tokens: int = MAX_TOKENS
    languages: tuple[str, ...] = ("en",)
    title_tokens: int = 0
    decoder_layers: int | None = None  # if fewer than the base's

    @classmethod
    def find(cls, model: str, revision: str | None = None) -> "Checkpoint":
        """A stock model, or a folder that `train t5` saved."""
        folder = local_folder(model)
        recipe = Recipe.find(folder)
        if recipe and (folder / ADAPTER).is_file():
            base = cls.find(recipe.base_model, recipe.revision)
            if base.revision != recipe.revision:
                raise MainEventError(
                    f"{recipe.base_model} has changed since {model} was trained on it"
                )
            return base._adapted(folder, recipe)
        base = Pretrained.find(model, revision)
        kind = recipe.kind if recipe else str(base.config().get("model_type"))
        if recipe and kind in _BASELINES:
            require("train", "torch", "matplotlib")
        elif kind != "t5":
            raise UsageError(
                f"--model needs a T5 or a trained gru or transformer, and {model} is a {kind}"
            )
        elif (activation := base.config().get("feed_forward_proj", "relu")) not in _FEED_FORWARDS:
            raise UsageError(
                f"{model} has feed_forward_proj {activation!r}, and only {' and '.join(_FEED_FORWARDS)} can run"
            )
        stock = cls(base, base.revision, kind=kind)
        return stock.asked_as(recipe) if recipe else stock

    @classmethod
    def for_style(cls, model: str | None, style: str | None) -> "Checkpoint":
        """The model as it runs in this style. Without a style it keeps its own, or condenses."""
        checkpoint = cls.find(model or BASE_MODEL)
        style = style or checkpoint.style or "condensed"
        if style == "free" or checkpoint.style == style:
            return replace(checkpoint, style=style)
        recipe = cast(Recipe, Recipe.find(_CONDENSER))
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
        layers = self.decoder_layers or config.get("num_decoder_layers") or config["num_layers"]
        return config | {"num_decoder_layers": layers}

    def weights(self) -> Weights:
        """With the adapters merged in. Each adds `up @ down` to a matrix, or replaces it."""
        weights = self.base.weights()
        for adapter in map(read_weights, self.adapters):
            for key, value in adapter.items():
                name, _, part = key.rpartition(".")
                if part == "up":
                    weights[f"{name}.weight"] += value @ adapter[f"{name}.down"]
                elif part == "weight":
                    weights[key] = value
        return weights

    def _adapted(self, folder: Path, recipe: Recipe) -> "Checkpoint":
        revision = f"{self.revision}+{digest(folder / ADAPTER)}"
        return replace(
            self, revision=revision, adapters=(*self.adapters, folder / ADAPTER)
        ).asked_as(recipe)

    def asked_as(self, recipe: Recipe) -> "Checkpoint":
        return replace(
            self,
            prefix=recipe.prefix,
            style=recipe.style,
            input_tokens=recipe.input_tokens,
            output_tokens=recipe.output_tokens,
            languages=tuple(recipe.languages),
            title_tokens=recipe.title_tokens,
            decoder_layers=recipe.decoder_layers or self.decoder_layers,
        )

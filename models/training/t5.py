"""Fine-tunes a T5, fully or as a low-rank adapter (Hu et al., 2021)."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from ..abstractive.abstractor import style_of
from ..abstractive.condensed import TITLE_TOKENS
from ..errors import UsageError
from ..evaluation.example import Example
from ..runtime.pretrained import WEIGHTS
from ..runtime.recipe import Recipe
from ..t5.checkpoint import ADAPTER, BASE_MODEL, PREFIX, Checkpoint
from ..t5.layout import START
from .adapters import Start, with_lora
from .copying import copy_loss, copy_scores, encode, places_of
from .loop import Task, padded
from .pairs import Pair, languages_of, pairs_of
from .snapshot import save_tensors

_ADAPTED = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]
_DROPOUT = 0.1
_IGNORED = -100


def t5_task(
    train: Sequence[Example], validation: Sequence[Example],
    *, model: str | None, style: str, rank: int | None, window: int | None, steps: int,
) -> Task[Pair]:  # fmt: skip
    """Trains all weights if `rank` is None."""
    model = model or BASE_MODEL
    checkpoint = find_t5(model)
    if window and style != "free":
        raise UsageError(
            "--input-tokens is for the free style: the condensed one reads one sentence"
        )
    languages = languages_of(train)
    if style == "condensed":
        if "en" not in languages:
            raise UsageError("the condensed style's check knows only English: add --style free")
        languages = ["en"]
    title_tokens = TITLE_TOKENS if style == "condensed" else 0
    # A model with one task needs no prefix, and each token costs time.
    prefix = "" if style == "condensed" else PREFIX
    start = Start.of(model, checkpoint)
    recipe = Recipe(
        start.base_model, start.revision, checkpoint.base.digest(), prefix, style,
        input_tokens=window, output_tokens=steps, languages=languages,
        title_tokens=title_tokens, decoder_layers=checkpoint.decoder_layers,
    )  # fmt: skip
    asking = style_of(checkpoint.asked_as(recipe), style)

    network = load_network(
        checkpoint, _DROPOUT if rank is None else 0.0
    )  # an adapter is too small for it
    if rank is not None:
        peft.inject_adapter_in_model(
            peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=_ADAPTED), network
        )

    def loss(batch: Sequence[Pair]) -> torch.Tensor:
        sources, targets = (padded(rows, START) for rows in zip(*batch, strict=True))
        if style == "condensed":
            scores = copy_scores(network, encode(network, sources), sources, targets)
            return copy_loss(scores, places_of(targets, sources), targets)
        labels = targets.masked_fill(targets == START, _IGNORED)
        return network(
            input_ids=sources, attention_mask=sources != START, labels=labels, use_cache=False
        ).loss

    def save(folder: Path) -> None:
        weights = dict(network.named_parameters())
        if rank is None:
            for name in ("config.json", "tokenizer.json"):
                shutil.copyfile(checkpoint.base.folder / name, folder / name)
            save_tensors(weights, folder / WEIGHTS)
        else:
            save_tensors(with_lora(start.adapter, weights), folder / ADAPTER)
        recipe.write(folder)

    pairs, held_out = (
        pairs_of(examples, asking, recipe.output_tokens) for examples in (train, validation)
    )
    return Task(network, pairs, held_out, loss, lambda pair: len(pair.source), save)


def find_t5(model: str) -> Checkpoint:
    checkpoint = Checkpoint.find(model)
    if checkpoint.kind != "t5":
        raise UsageError(f"--model needs a T5, and {model} is a {checkpoint.kind}")
    return checkpoint


def load_network(checkpoint: Checkpoint, dropout: float = 0.0) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.T5Config.from_pretrained(checkpoint.base.folder)
    config.dropout_rate = dropout
    config.num_decoder_layers = checkpoint.config()["num_decoder_layers"]
    if config.dense_act_fn == "gelu_new":
        config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, in one kernel
    attention = None if torch.cuda.is_available() else "eager"  # on a CPU, the faster
    network = transformers.T5ForConditionalGeneration.from_pretrained(
        checkpoint.base.folder, config=config, dtype=torch.float32, attn_implementation=attention
    )
    if checkpoint.adapters:
        merged = {name: torch.from_numpy(weight) for name, weight in checkpoint.weights().items()}
        network.load_state_dict(merged, strict=False)
    return network

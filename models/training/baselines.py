"""Trains the two models that start from nothing. They stay on torch."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from ..abstractive.free import Free
from ..baselines.engine import NETWORKS
from ..baselines.pointer import Shape
from ..errors import UsageError
from ..evaluation.example import Example
from ..runtime.pretrained import WEIGHTS
from ..runtime.recipe import Recipe
from ..t5.layout import START
from ..t5.vocabulary import Vocabulary
from ..text.document import tidy
from .loop import Task, padded
from .pairs import Pair, languages_of, pairs_of
from .snapshot import save_tensors

_SHORT_SHARE = 0.02  # of the summaries, which are shorter than any output may be
_SPECIAL = ["<pad>", "</s>", "<unk>"]  # T5's, in its order, so that the styles serve here too


def baseline_task(
    train: Sequence[Example], validation: Sequence[Example], shape: Shape
) -> Task[Pair]:
    if shape.width % (2 * shape.heads):
        raise UsageError(f"--width must be a multiple of {2 * shape.heads}, not {shape.width}")
    tokenizer = _tokenizer(train, shape.vocabulary)
    style = Free(Vocabulary(tokenizer), [], shape.input_tokens)
    pairs = pairs_of(train, style, shape.output_tokens)
    fewest = sorted(len(pair.target) for pair in pairs)[int(_SHORT_SHARE * len(pairs))]
    shape = replace(shape, vocabulary=tokenizer.get_vocab_size(), fewest_tokens=fewest)
    network = NETWORKS[shape.model_type](shape)
    recipe = Recipe(
        style="free",
        kind=shape.model_type,
        input_tokens=shape.input_tokens,
        output_tokens=shape.output_tokens,
        languages=languages_of(train),
    )

    def loss(batch: Sequence[Pair]) -> torch.Tensor:
        return network.loss(*(padded(rows, START) for rows in zip(*batch, strict=True)))

    def save(folder: Path) -> None:
        tokenizer.save(str(folder / "tokenizer.json"))
        (folder / "config.json").write_text(json.dumps(asdict(shape), indent=2) + "\n")
        save_tensors(network.state_dict(), folder / WEIGHTS)
        recipe.write(folder)

    held_out = pairs_of(validation, style, shape.output_tokens)
    return Task(network, pairs, held_out, loss, lambda pair: len(pair.source), save)


def _tokenizer(examples: Sequence[Example], size: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(unk_token=_SPECIAL[2]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
    )
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=_SPECIAL,
        initial_alphabet=list(map(chr, range(33, 127))),
        limit_alphabet=500,
        show_progress=False,
    )
    tokenizer.train_from_iterator(
        (tidy(f"{each.text} {each.references[0]}") for each in examples), trainer
    )
    return tokenizer

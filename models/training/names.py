"""Fits the tagger of names to articles with `names`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..errors import UsageError
from ..evaluation.names import Named, NameSpan
from ..event.tagger import BREAK, CONTEXT, KINDS, LAYERS, TAGS, Encoder, Tagger, Words
from ..text.document import Document

_WORD_WIDTH, _CONTEXT_WIDTH, _STATE_WIDTH = 24, 12, 48
_FEWEST_USES = 3  # of a feature that gets a row. A whole word needs one
_BATCH = 16  # stretches
_STRETCH = 64  # consecutive words
_FEWEST_STEPS = 200
_LEARNING_RATE = 0.01
_DROPOUT = 0.15
_FORGETTING = 0.7  # a feature with n uses is hidden with the chance f / (f + n), as if it were new
_LOWER_CASE = re.compile(r"(?<= )[a-z]{2,20}\b")


def train_tagger(
    articles: Sequence[Named], unlabelled: Sequence[str] = (), seed: int = 0, epochs: int = 20
) -> Tagger:
    """`unlabelled` texts only show which words are common in lower case."""
    labelled = [each for document, names in articles for each in _sentences(document, names)]
    words = Words.of([text for text, _ in labelled])
    tags = _tags(words, labelled)
    if len(tags) < _STRETCH or not tags.any():
        raise UsageError(f"too few names to learn from: {len(tags)} capitalised words are labelled")
    commonness = _commonness([words.text, *unlabelled])
    keys = _keys(words, commonness)
    rows = [{key: row for row, key in enumerate(own)} for own in keys]
    inputs = Encoder(rows[0].get, rows[1].get, commonness)(words)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = _Network(*map(len, keys))
        _fit(network, [torch.tensor(each) for each in inputs], tags, epochs)
    return Tagger(network.arrays(), {"keys": keys, "commonness": commonness})


def _sentences(document: Document, names: Sequence[NameSpan]) -> list[tuple[str, list[NameSpan]]]:
    """Each as it stands in the text, with its names' offsets into it."""
    return [
        (
            document.text[first:last].replace("\n", " "),
            [
                (start - first, end - first, kind)
                for start, end, kind in names
                if first <= start < last
            ],
        )
        for first, last, *_ in document.sentences
    ]


def _tags(words: Words, labelled: Sequence[tuple[str, list[NameSpan]]]) -> Tensor:
    starts, tags, offset = np.array(words.offsets[:-1:2]), np.zeros(len(words.words), int), 0
    for text, names in labelled:
        offset += len(BREAK)
        for start, end, kind in names:
            first, stop = starts.searchsorted([offset + start, offset + end])
            if first < stop:
                tags[first:stop] = 1 + len(KINDS) + KINDS.index(kind)
                tags[first] -= len(KINDS)
        offset += len(text)
    return torch.tensor(tags)


def _commonness(texts: Sequence[str]) -> dict[str, int]:
    """From 1 for a word seen a few times in lower case, up to 4."""
    counts = Counter(word for text in texts for word in _LOWER_CASE.findall(text))
    return {
        word: min(uses.bit_length() // 2, 4) for word, uses in sorted(counts.items()) if uses > 2
    }


def _keys(words: Words, commonness: dict[str, int]) -> list[list[str]]:
    """The features of words, and of contexts, that get a row."""
    own, contexts = defaultdict(count(1).__next__), defaultdict(count(1).__next__)
    inputs = Encoder(own.__getitem__, contexts.__getitem__, commonness)(words)
    uses = np.bincount(inputs.words.ravel())
    uses[inputs.words[:, 0]] = _FEWEST_USES
    context_uses = np.bincount(inputs.contexts.ravel())
    common = {key for key, row in contexts.items() if context_uses[row] >= 2 * _FEWEST_USES}
    endings = {f">{key[-2:]}" for key in contexts.keys() - common}
    return [
        ["<unknown>", *(key for key, row in own.items() if uses[row] >= _FEWEST_USES)],
        ["<unknown>", *sorted(common | endings)],
    ]


class _Network(nn.Module):
    """What `Tagger` computes, on a batch of stretches."""

    def __init__(self, words: int, contexts: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, _WORD_WIDTH, padding_idx=0)
        self.contexts = nn.Embedding(contexts, _CONTEXT_WIDTH, padding_idx=0)
        self.word = nn.Linear(_WORD_WIDTH + CONTEXT * _CONTEXT_WIDTH, _STATE_WIDTH)
        self.near = nn.Linear(3 * _STATE_WIDTH, _STATE_WIDTH)
        self.far = nn.Linear(3 * _STATE_WIDTH, _STATE_WIDTH)
        self.tags = nn.Linear(_STATE_WIDTH, TAGS)
        for table in (self.words, self.contexts):
            table.weight.data *= 0.03

    def forward(self, words: Tensor, contexts: Tensor, is_near: Tensor) -> Tensor:
        inputs = torch.cat([self.words(words).sum(-2), self.contexts(contexts).flatten(-2)], -1)
        states = self.word(nn.functional.dropout(inputs, _DROPOUT)).relu()
        for layer in (self.near, self.far):
            before, after = states.roll(1, 1) * is_near, (states * is_near).roll(-1, 1)
            states = states + layer(torch.cat([before, states, after], -1)).relu()
        return self.tags(states)

    def arrays(self) -> dict[str, Any]:
        """The table of words is most of the file, so it has a byte for each number."""
        state = {name: values.numpy().copy() for name, values in self.state_dict().items()}
        step = np.abs(state["words.weight"]).max() / 127
        state["word.weight"][:, :_WORD_WIDTH] *= step
        return {
            "words": (state["words.weight"] / step).round().astype(np.int8),
            "contexts": state["contexts.weight"].astype(np.float16),
            **{name: state[f"{name}.weight"].T.copy() for name in LAYERS},
            **{f"{name}.bias": state[f"{name}.bias"] for name in LAYERS},
        }


def _fit(network: _Network, inputs: list[Tensor], tags: Tensor, epochs: int) -> None:
    words, contexts, is_near = inputs
    hiding = _FORGETTING / (_FORGETTING + torch.bincount(words.ravel())) + _DROPOUT / 2
    steps = max(_FEWEST_STEPS, epochs * len(tags) // (_BATCH * _STRETCH))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, steps, pct_start=0.1)
    for _ in range(steps):
        batch = (torch.randint(len(tags), (_BATCH, 1)) + torch.arange(_STRETCH)) % len(tags)
        own = words[batch]
        shown = own * (torch.rand(*batch.shape, 1) > hiding[own])
        scores = network(shown, contexts[batch], is_near[batch])
        optimizer.zero_grad()
        nn.functional.cross_entropy(scores.flatten(0, 1), tags[batch].ravel()).backward()
        optimizer.step()
        schedule.step()

"""A GRU encoder-decoder with additive attention (Bahdanau, Cho and Bengio, 2015)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..t5.layout import START
from .pointer import Pointer, Shape

_ATTENTION_WIDTH = 48


class _State(NamedTuple):
    memory: Tensor  # (B, S, 2 × width)
    keys: Tensor
    is_padding: Tensor
    hidden: Tensor


class Gru(Pointer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        width = shape.width
        self.places = nn.Embedding(shape.input_tokens, _ATTENTION_WIDTH)
        nn.init.normal_(self.places.weight, std=0.02)
        self.encoder = nn.GRU(width, width, shape.layers, batch_first=True, bidirectional=True)
        self.bridge = nn.Linear(
            width, width
        )  # from the backward pass, which ends at the first token
        self.decoder = nn.GRUCell(width, width)
        self.reread = nn.GRUCell(2 * width, width)
        self.key, self.query = (
            nn.Linear(2 * width, _ATTENTION_WIDTH),
            nn.Linear(width, _ATTENTION_WIDTH),
        )
        self.energy = nn.Linear(_ATTENTION_WIDTH, 1, bias=False)
        self.readout = nn.Linear(3 * width, width)

    def encode(self, source: Tensor) -> _State:
        memory, ends = self.encoder(self.embed(source))
        keys = self.key(memory) + self.places.weight[: source.shape[1]]
        return _State(memory, keys, source == START, self.bridge(ends[-1]).tanh())

    def decode(self, state: _State, tokens: Tensor) -> tuple[_State, Tensor, Tensor]:
        hidden, outputs, logits = state.hidden, [], []
        for embedded in self.embed(tokens).unbind(1):
            hidden = self.decoder(embedded, hidden)
            logits.append(self.energy((state.keys + self.query(hidden)[:, None]).tanh())[..., 0])
            attention = logits[-1].masked_fill(state.is_padding, -torch.inf).softmax(-1)
            context = (attention[:, None] @ state.memory)[:, 0]
            hidden = self.reread(context, hidden)
            outputs.append(torch.cat([hidden, context], -1))
        features = self.readout(self.dropout(torch.stack(outputs, 1)))
        return state._replace(hidden=hidden), features, torch.stack(logits, 1)

"""A Transformer encoder-decoder (Vaswani et al., 2017) that normalises before each block."""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from ..t5.layout import START
from .pointer import Pointer, Shape

Cache = Tensor  # keys and values: (2, B, heads, length, width of a head)


class _State(NamedTuple):
    keys: Tensor  # for copying
    is_token: Tensor
    memories: list[Cache]  # a layer
    pasts: list[Cache]


class _Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query, self.out = (
            nn.Linear(shape.width, shape.width),
            nn.Linear(shape.width, shape.width),
        )
        self.key_and_value = nn.Linear(shape.width, 2 * shape.width)

    def cache(self, x: Tensor) -> Cache:
        return self.key_and_value(x).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)

    def forward(self, x: Tensor, cache: Cache, mask: Tensor) -> Tensor:
        queries = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        mixed = nn.functional.scaled_dot_product_attention(queries, cache[0], cache[1], mask)
        return self.out(mixed.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    def __init__(self, shape: Shape, *, is_decoder: bool) -> None:
        super().__init__()
        self.own, self.cross = _Attention(shape), _Attention(shape) if is_decoder else None
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(2 + is_decoder))
        self.feed = nn.Sequential(
            nn.Linear(shape.width, 4 * shape.width),
            nn.ReLU(),
            nn.Linear(4 * shape.width, shape.width),
        )
        self.dropout = nn.Dropout(shape.dropout)

    def forward(
        self,
        x: Tensor,
        mask: Tensor,
        past: Cache | None = None,
        source: tuple[Cache, Tensor] | None = None,
    ) -> tuple[Tensor, Cache]:
        normed = self.norms[0](x)
        cache = (
            self.own.cache(normed) if past is None else torch.cat([past, self.own.cache(normed)], 3)
        )
        x = x + self.dropout(self.own(normed, cache, mask))
        if self.cross and source:
            x = x + self.dropout(self.cross(self.norms[2](x), *source))
        return x + self.dropout(self.feed(self.norms[1](x))), cache


class Transformer(Pointer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.encoder = nn.ModuleList(_Layer(shape, is_decoder=False) for _ in range(shape.layers))
        self.decoder = nn.ModuleList(_Layer(shape, is_decoder=True) for _ in range(shape.layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.key, self.query = (
            nn.Linear(shape.width, shape.width),
            nn.Linear(shape.width, shape.width),
        )

    def encode(self, source: Tensor) -> _State:
        x, is_token = self._placed(source, 0), (source != START)[:, None, None]
        for layer in self.encoder:
            x, _ = layer(x, is_token)
        memory = self.encoder_norm(x)
        memories = [cast(_Attention, layer.cross).cache(memory) for layer in self.decoder]
        return _State(
            self.key(memory), is_token, memories, [cache[:, :, :, :0] for cache in memories]
        )

    def decode(self, state: _State, tokens: Tensor) -> tuple[_State, Tensor, Tensor]:
        done, count = state.pasts[0].shape[3], tokens.shape[1]
        x, pasts = self._placed(tokens, done), []
        is_earlier = torch.ones(count, done + count, dtype=torch.bool, device=tokens.device).tril(
            done
        )
        for layer, past, memory in zip(self.decoder, state.pasts, state.memories, strict=True):
            x, cache = layer(x, is_earlier, past, (memory, state.is_token))
            pasts.append(cache)
        features = self.decoder_norm(x)
        attention = self.query(features) @ state.keys.transpose(1, 2) / self.shape.width**0.5
        return state._replace(pasts=pasts), features, attention

    def _placed(self, tokens: Tensor, first: int) -> Tensor:
        places = torch.arange(first, first + tokens.shape[1], device=tokens.device)
        angles = places[:, None] * torch.logspace(
            0, -4, self.shape.width // 2, device=tokens.device
        )
        return self.embed(tokens) + torch.cat([angles.sin(), angles.cos()], -1)

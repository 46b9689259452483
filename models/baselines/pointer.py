"""What the two baselines share: an output that generates a token or copies one (See et al., 2017)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from ..t5.layout import END, START

_COPY_CUES = 4


@dataclass(frozen=True)
class Shape:
    model_type: str
    vocabulary: int
    width: int
    layers: int
    input_tokens: int
    output_tokens: int
    heads: int = 1
    dropout: float = 0.1
    fewest_tokens: int = 1  # of an output; greedy choice would end it too soon


class Pointer(nn.Module, ABC):
    """B is the batch, S the source's length, and T the target's."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(shape.vocabulary, shape.width)
        nn.init.normal_(self.embedding.weight, std=shape.width**-0.5)
        self.dropout = nn.Dropout(shape.dropout)
        self.gate = nn.Linear(shape.width, 1)
        self.cue_weights = nn.Linear(shape.width, _COPY_CUES)
        self.cue_weights.bias.data = torch.tensor([2.0, 2.0, -1.0, -1.0])

    @abstractmethod
    def encode(self, source: Tensor) -> Any:
        """The decoder's first state."""

    @abstractmethod
    def decode(self, state: Any, tokens: Tensor) -> tuple[Any, Tensor, Tensor]:
        """Reads further tokens. Gives the new state, features (B, T, width) and attention logits (B, T, S)."""

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.embedding(tokens) * self.shape.width**0.5)

    def loss(self, source: Tensor, target: Tensor) -> Tensor:
        written = nn.functional.pad(target[:, :-1], (1, 0), value=START)
        _, features, attention = self.decode(self.encode(source), written)
        gate, copied = self._copying(source, features, attention, _copy_cues(source, written))
        is_token = target != START
        by_copy = (copied * (source[:, None] == target[..., None])).sum(-1)[is_token]
        surprise = nn.functional.cross_entropy(
            self._logits(features[is_token]), target[is_token], reduction="none"
        )
        return -(torch.lerp(by_copy, (-surprise).exp(), gate[is_token]) + 1e-9).log().mean()

    @torch.inference_mode()
    def generate(self, source: Tensor, steps: int) -> list[int]:
        """Greedy, for one source (1, S), and without any four tokens twice."""
        state, output = self.encode(source), [START]
        while len(output) <= steps and output[-1] != END:
            written = torch.tensor([output], device=source.device)
            state, features, attention = self.decode(state, written[:, -1:])
            gate, copied = self._copying(
                source, features, attention, _copy_cues(source, written)[:, -1:]
            )
            chances = (gate * self._logits(features[0]).softmax(-1))[0].index_add(
                0, source[0], ((1 - gate) * copied[0])[0]
            )
            repeats = [
                output[end] for end in range(3, len(output)) if output[end - 3 : end] == output[-3:]
            ]
            chances[[START, *repeats, *[END] * (len(output) < self.shape.fewest_tokens)]] = 0
            output.append(int(chances.argmax()))
        return output[1:]

    def _logits(self, features: Tensor) -> Tensor:
        return (features @ self.embedding.weight.T).float()

    def _copying(
        self, source: Tensor, features: Tensor, attention: Tensor, cues: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The chance of generating (B, T), and if not, of copying each place (B, T, S)."""
        logits = attention + (self.cue_weights(features)[:, :, None] @ cues)[:, :, 0]
        copied = logits.float().masked_fill((source == START)[:, None], -torch.inf).softmax(-1)
        return self.gate(features)[..., 0].float().sigmoid(), copied


def _copy_cues(source: Tensor, written: Tensor) -> Tensor:
    """(B, T, cues, S): where copying would go on, and what it has covered.

    A small model would need far more data to find these out for itself.
    """
    same = (written[:, :, None] == source[:, None]).float()
    follows = nn.functional.pad(same, (1, -1))
    follows_two = follows * nn.functional.pad(follows, (1, -1, 1, -1))
    covered = (same * nn.functional.pad(follows, (0, 0, 1, -1))).cumsum(1).clamp(max=1)
    return torch.stack([follows, follows_two, covered, same.cumsum(1).clamp(max=1)], 2)

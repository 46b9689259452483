"""The loss of a T5 that only copies: a softmax over its prompt's tokens, as when it runs."""

from typing import Any

import torch

from ..t5.layout import MASKED, START, output_scale


def encode(network: Any, sources: torch.Tensor) -> torch.Tensor:
    return network.encoder(input_ids=sources, attention_mask=sources != START).last_hidden_state


def copy_scores(
    network: Any, encoded: torch.Tensor, sources: torch.Tensor, targets: torch.Tensor
) -> torch.Tensor:
    """(batch, steps, source): log probabilities, each at the first place of its token."""
    states = network.decoder(
        input_ids=torch.nn.functional.pad(targets[:, :-1], (1, 0), value=START),
        encoder_hidden_states=encoded,
        encoder_attention_mask=sources != START,
        use_cache=False,
    ).last_hidden_state
    with torch.autocast(sources.device.type, enabled=False):
        rows = network.lm_head.weight[sources] * output_scale(network.config.to_dict())
        scores = states.float() @ rows.transpose(1, 2)
    is_repeat = (sources[:, :, None] == sources[:, None]).tril(-1).any(dim=2)
    return scores.masked_fill((is_repeat | (sources == START))[:, None], MASKED).log_softmax(dim=2)


def places_of(targets: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
    """The targets as probabilities, in the shape of `copy_scores`."""
    matches = targets[:, :, None] == sources[:, None]
    return (matches & (matches.cumsum(dim=2) == 1)).float()


def copy_loss(scores: torch.Tensor, wanted: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return -(scores * wanted).sum(dim=2)[targets != START].mean()

"""What each slot of the decoder may choose next.

A step scores columns: first the prompt's own `choices`, then the tokens common to all prompts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .layout import BANS, Layout

Tokens = NDArray[np.int32]
Slots = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Prompt:
    """One article's input, and the tokens that it may choose beside the common ones."""

    ids: Tokens
    choices: Tokens  # at most as many as `ids`
    # For `InOrder`: row 0 has a bit for each choice that may come first, row i + 1 for each that
    # may follow choice i.
    follows: NDArray[np.uint8] | None = None


class Rules(Protocol):
    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        """Starts these slots afresh. `choices` is padded with START."""
        ...

    def advance(self, slots: Slots, columns: Tokens, positions: Tokens) -> None:
        """Takes note of what these slots chose at these positions."""
        ...

    def inputs(self) -> dict[str, NDArray[Any]]:
        """The masks for the next step."""
        ...


class NoRepeats:
    """Any choice or common token, as long as no run of three tokens comes twice."""

    def __init__(self, layout: Layout, slots: int) -> None:
        self._unused = layout.window - 1  # a prompt's last token is no choice of its own
        self._allowed = np.zeros((slots, layout.window), bool)
        self._banned = np.full((slots, BANS), self._unused, np.int32)
        self._history = np.zeros((slots, layout.steps), np.int32)

    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        self._allowed[slots] = False
        self._allowed[slots, : choices.shape[1]] = choices != 0
        self._banned[slots] = self._unused
        self._history[slots] = -1

    def advance(self, slots: Slots, columns: Tokens, positions: Tokens) -> None:
        history = self._history[slots]  # (slots, steps), without this step
        previous = self._history[slots, positions - 1]
        self._history[slots, positions] = columns
        rows, places = np.nonzero(
            (history[:, :-2] == previous[:, None]) & (history[:, 1:-1] == columns[:, None])
        )
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        self._banned[slots] = self._unused
        self._banned[slots[rows], nth % BANS] = self._history[slots[rows], places + 2]

    def inputs(self) -> dict[str, NDArray[Any]]:
        return {"allowed": self._allowed, "banned": self._banned}

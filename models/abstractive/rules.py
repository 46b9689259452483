"""What each slot of the decoder may choose next.

A step scores columns: first the prompt's own `choices`, then the tokens common to all prompts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
    biases: NDArray[np.float32]  # added to the scores of the choices
    # For `InOrder`: row 0 has a bit for each choice that may come first, and row i + 1 for each
    # that may follow choice i.
    follows: NDArray[np.uint8] = field(default_factory=lambda: np.full((1, 1), 255, np.uint8))


class Rules(Protocol):
    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        """Starts these slots afresh."""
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
        self._banned = np.full((slots, BANS), self._unused, np.int32)
        self._history = np.zeros((slots, layout.steps), np.int32)

    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        self._banned[slots] = self._unused
        self._history[slots] = -1

    def advance(self, slots: Slots, columns: Tokens, positions: Tokens) -> None:
        history = self._history[slots]  # (slots, steps), without this step
        previous = self._history[slots, positions - 1]
        self._history[slots, positions] = columns
        repeats = (history[:, :-2] == previous[:, None]) & (history[:, 1:-1] == columns[:, None])
        rows, places = np.divmod(np.flatnonzero(repeats), max(1, repeats.shape[1]))
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        self._banned[slots] = self._unused
        self._banned[slots[rows], nth % BANS] = self._history[slots[rows], places + 2]

    def inputs(self) -> dict[str, NDArray[Any]]:
        return {"banned": self._banned}


class InOrder:
    """Only what the prompt's `follows` allows.

    A token may stand in several places ("the", or the first piece of two names), so a slot is in
    all places that fit what it has written, and may go on from any of them.
    """

    def __init__(self, layout: Layout, slots: int) -> None:
        self._choices = np.zeros((slots, layout.window), np.int32)
        self._allowed = np.zeros((slots, layout.window), bool)
        self._follows = np.zeros((slots, layout.window + 1, layout.window // 8), np.uint8)

    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        self._choices[slots] = choices
        for slot, prompt in zip(slots.tolist(), prompts, strict=True):
            self._follows[slot, : len(prompt.follows)] = prompt.follows
        self._allowed[slots] = np.unpackbits(self._follows[slots, 0], axis=1)

    def advance(self, slots: Slots, columns: Tokens, positions: Tokens) -> None:
        fits = self._choices[slots] == self._choices[slots, columns][:, None]
        fits &= self._allowed[slots]
        fits[np.arange(len(slots)), columns] = True
        rows, places = np.divmod(np.flatnonzero(fits), fits.shape[1])
        onward = self._follows[slots[rows], places + 1].view(np.uint64)
        united = np.bitwise_or.reduceat(onward, np.searchsorted(rows, np.arange(len(slots))))
        self._allowed[slots] = np.unpackbits(united.view(np.uint8), axis=1).view(bool)

    def inputs(self) -> dict[str, NDArray[Any]]:
        return {"allowed": self._allowed}

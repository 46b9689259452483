"""What each slot of the decoder may choose next.

A step scores columns: first the prompt's own `choices`, then the tokens common to all prompts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..runtime.devices import float_type
from .layout import BANS, MASKED, Layout

Tokens = NDArray[np.int32]
Slots = NDArray[np.intp]

# In log odds, on top, for a cut to what follows a later copy of the last token. A model that
# chooses that has often just lost its place.
_ECHO_COST = 3.0
_LEAST_SHARE, _SHARE_A_WORD = 0.4, 0.12  # of its full cost, which a short cut pays


@dataclass(frozen=True, slots=True)
class Prompt:
    """One article's input, and the tokens that it may choose beside the common ones."""

    ids: Tokens
    choices: Tokens  # at most as many as `ids`
    # For `InOrder`: which choices are the first token of a word.
    opens_word: NDArray[np.bool_] = field(default_factory=lambda: np.ones(1, bool))
    # And in log odds, what a long cut costs, and what leaving out each choice adds to that.
    cut_cost: float = 1
    worth: NDArray[np.float32] | float = 0

    def key(self) -> tuple[bytes, ...]:
        """Equal for prompts that are sure to get the same output."""
        parts = self.ids, self.choices, self.opens_word, self.cut_cost, self.worth
        return tuple(np.asarray(part).tobytes() for part in parts)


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
    """The sentence's next token or, at a cost, the first token of any later word.

    A token may stand in several places ("the", or the first piece of two names), so a slot is in
    all places that fit what it has written, and may go on from any of them.
    """

    def __init__(self, layout: Layout, slots: int) -> None:
        self._choices = np.zeros((slots, layout.window), np.int32)
        self._opens_word = np.zeros((slots, layout.window), bool)
        self._costs = np.zeros((slots, layout.window), float_type(layout.precision))
        self._words_before, self._worth_before = np.zeros((2, *self._costs.shape), np.float32)
        self._cut_cost = np.zeros((slots, 1), np.float32)
        self._places = np.arange(layout.window, dtype=np.int16)

    def admit(self, slots: Slots, prompts: Sequence[Prompt], choices: Tokens) -> None:
        self._choices[slots], self._opens_word[slots] = choices, False
        for slot, prompt in zip(slots.tolist(), prompts, strict=True):
            self._opens_word[slot, : len(prompt.opens_word)] = prompt.opens_word
        worth = np.zeros((len(slots), len(self._places) + 1), np.float32)
        for row, prompt in zip(worth, prompts, strict=True):
            row[1 : len(prompt.choices) + 1] = prompt.worth
        self._worth_before[slots] = worth[:, :-1].cumsum(axis=1)
        self._words_before[slots] = self._opens_word[slots].cumsum(axis=1)
        self._cut_cost[slots, 0] = [prompt.cut_cost for prompt in prompts]
        cuts = self._cuts_from(slots, np.zeros((len(slots), 1), np.intp))
        self._costs[slots] = np.where(self._opens_word[slots], cuts, -MASKED)
        self._costs[slots, 0] = 0

    def advance(self, slots: Slots, columns: Tokens, positions: Tokens) -> None:
        # Few places fit a token, so they are listed: a GPU has thousands of slots to serve.
        choices, window = self._choices[slots, :-1], len(self._places)
        fits = np.flatnonzero(choices == self._choices[slots, columns][:, None])
        rows, places = np.divmod(fits, window - 1)
        paid, after = self._costs[slots[rows], places].astype(np.float32), places + 1
        is_next = paid < -MASKED
        is_free = is_next & (paid == _least(paid, rows, len(slots), -MASKED)[rows])
        at_border = is_next & self._opens_word[slots[rows], after]
        first_border = _least(after[at_border], rows[at_border], len(slots), window)
        first_free = _least(after[is_free], rows[is_free], len(slots), window - 1)

        is_allowed = self._opens_word[slots] & (self._places >= first_border[:, None])
        is_allowed[rows[is_next], after[is_next]] = True
        costs = self._cuts_from(slots, first_free[:, None])
        costs[rows, after] += _ECHO_COST
        costs[rows[is_free], after[is_free]] = 0
        self._costs[slots] = np.where(is_allowed, costs, -MASKED)

    def inputs(self) -> dict[str, NDArray[Any]]:
        return {"costs": self._costs}

    def _cuts_from(self, slots: Slots, starts: Slots) -> NDArray[np.floating]:
        """The cost of a cut from each slot's start to each place. A longer cut risks more."""
        costs, worth = self._words_before[slots], self._worth_before[slots]
        for before in (costs, worth):
            before -= np.take_along_axis(before, starts, axis=1)
            np.maximum(before, 0, out=before)
        costs *= _SHARE_A_WORD
        costs += _LEAST_SHARE
        np.minimum(costs, 1, out=costs)
        costs *= self._cut_cost[slots]
        costs += worth
        return costs


def _least(values: NDArray[Any], rows: Slots, count: int, most: float) -> NDArray[Any]:
    """For each of `count` rows, the least of its values and `most`."""
    least = np.full(count, most, values.dtype)
    np.minimum.at(least, rows, values)
    return least

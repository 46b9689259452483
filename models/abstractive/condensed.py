"""The condensed style: T5 may only delete words from the main-event sentence."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .guards import Tie, ties
from .layout import END, Layout
from .rules import InOrder, Prompt, Rules, Tokens
from .style import Brief, FallbackError, Style

# A word with its inner marks and its signs ("U.S.", "$4.5bn", "co-op's", "3%"), or one mark.
_WORD = re.compile(
    r" ?(?:(?:[^\W\d]\.){2,}(?=.)|[$£€#@]?\w+(?:(?:[-'.&/$]|(?<=\d)[,:–](?=\d))\w+)*(?:[%+]|\.(?= \w))?|--+|\S)"
)


@dataclass(frozen=True)
class Condensed(Style):
    guarded: bool = True  # off only to measure the model alone

    window = 128

    def common_tokens(self) -> tuple[int, ...]:
        return ()

    def rules(self, layout: Layout, slots: int) -> Rules:
        return InOrder(layout, slots)

    def input_ids(self, brief: Brief) -> list[int]:
        return self._framed(self.vocabulary.encode(brief.main_sentence).ids)

    def prompt(self, brief: Brief) -> Prompt:
        sentence = brief.main_sentence
        encoding = self.vocabulary.encode(sentence)
        ids = np.array(self._framed(encoding.ids), np.int32)
        starts = {word.start() for word in _WORD.finditer(self.vocabulary.readable(sentence))}
        # Words that share a token, as `."` may, go together.
        first_tokens = {
            start: token
            for token, (start, _) in reversed(list(enumerate(encoding.offsets)))
            if start in starts
        }
        starts = sorted(first_tokens)
        words = [sentence[start:end].rstrip() for start, end in pairwise([*starts, len(sentence)])]
        firsts = np.array([*map(first_tokens.__getitem__, starts), len(encoding.ids)])
        choices = ids[len(self.prefix) :]
        return Prompt(
            ids, choices, np.zeros(len(choices), np.float32), _follows(firsts, ties(words))
        )

    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> str:
        return self.vocabulary.decode(output.tolist())

    def _framed(self, tokens: list[int]) -> list[int]:
        if len(self.prefix) + len(tokens) >= self.window:
            raise FallbackError("too_long")
        return [*self.prefix, *tokens, END]


def _follows(firsts: NDArray[np.intp], ties: list[Tie]) -> NDArray[np.uint8]:
    count = len(firsts)  # the words, and END
    jumps = ~np.tri(count, k=-1, dtype=bool)
    follows = np.zeros((firsts[-1] + 1, Condensed.window), bool)
    follows[np.arange(len(follows)), np.arange(len(follows))] = True
    follows[np.ix_(firsts, firsts)] = jumps
    return np.packbits(follows, axis=1)

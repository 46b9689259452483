"""The condensed style: T5 may only delete words from the main-event sentence."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..text.words import fold
from .guards.jumps import all_jumps, safe_jumps
from .guards.repair import punctuate, restore
from .guards.sentence import Words
from .layout import END, Layout
from .rules import InOrder, Prompt, Rules, Tokens
from .style import Brief, FallbackError, Style

# A word with its inner marks and its signs ("U.S.", "$4.5bn", "co-op's", "3%"), or one mark.
_WORD = re.compile(
    r" ?(?:(?:[^\W\d]\.){2,}(?=.)"
    r"|[$£€#@]?\w+(?:(?:[-'.&/$]|(?<=\d)[,:–](?=\d))\w+)*(?:[%+]|\.(?= \w)|(?<=s)'(?= \w))?"
    r"|--+|''|\S)"
)
_COMMA_BEFORE_LAST_QUOTE = re.compile(r",([\"'”’]\.?)$")
# The training data is as terse as a headline. This makes the model go on to say who did what.
_STOP_PENALTY = 0.75
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Condensed(Style):
    guarded: bool = True  # off only to measure the model alone

    def common_tokens(self) -> tuple[int, ...]:
        return ()

    def rules(self, layout: Layout, slots: int) -> Rules:
        return InOrder(layout, slots)

    def input_ids(self, brief: Brief) -> list[int]:
        return self._framed(self.vocabulary.encode(brief.main_sentence).ids)

    def target_ids(self, brief: Brief, summary: str) -> list[int]:
        """The sentence's own tokens for the summary's words, since the decoder may write no others."""
        ids, words, firsts = self._read(brief.main_sentence)
        wanted = [key for word in _WORD.findall(summary) if (key := _letters(word))]
        kept = set()
        for place in reversed(range(words.count)):
            if wanted and _letters(words[place]) == wanted[-1]:
                kept.add(place)
                wanted.pop()
        if wanted:
            return super().target_ids(brief, summary)
        tokens = ids[len(self.prefix) :]
        return [
            *(
                token
                for word in punctuate(words, kept)
                for token in tokens[firsts[word] : firsts[word + 1]]
            ),
            END,
        ]

    def prompt(self, brief: Brief) -> Prompt:
        ids, words, firsts = self._read(brief.main_sentence)
        choices = np.array(ids[len(self.prefix) :], np.int32)
        biases = np.zeros(len(choices), np.float32)
        biases[firsts[words.end] :] = -_STOP_PENALTY * self.guarded

        follows = np.eye(len(choices), self.window, dtype=bool)  # within a word, its next token
        jumps = safe_jumps(words) if self.guarded else all_jumps(words)
        # The words that have tokens of their own, and the end.
        borders = np.flatnonzero(np.diff(firsts, append=len(choices)))
        tokens = np.array(firsts)[borders]
        follows[np.ix_(tokens, tokens)] = jumps[np.ix_(borders, borders)]
        return Prompt(np.array(ids, np.int32), choices, biases, np.packbits(follows, axis=1))

    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> str:
        sentence = brief.main_sentence
        _, words, firsts = self._read(sentence)
        tokens = _places(prompt, output)
        kept = {word for word, after in enumerate(firsts[1:]) if after - 1 in tokens}
        places = punctuate(words, restore(words, kept) if self.guarded else kept)
        if sum(not words.is_mark(place) for place in places) < min(_FEWEST_WORDS, words.end):
            raise FallbackError("too_little_kept")

        starts = [0, *np.cumsum(list(map(len, words.pieces))).tolist()]
        text = ""
        for before, place in pairwise([-1, *places]):
            piece = sentence[starts[place] : starts[place + 1]]
            is_glued = place != before + 1 and piece[0] != " " and not words.is_mark(place)
            text += " " * is_glued + piece
        text = _COMMA_BEFORE_LAST_QUOTE.sub(r"\1", text.strip())
        first_word = text.partition(" ")[0]
        return text[0].upper() + text[1:] if places[0] and first_word.islower() else text

    def _read(self, sentence: str) -> tuple[list[int], Words, list[int]]:
        """The input, its words, and the first token of each word and of the end.

        A word that begins inside a token, as the comma in "14," may, has no tokens of its own.
        """
        readable, encoding = self.vocabulary.readable(sentence), self.vocabulary.encode(sentence)
        token_at = {
            start: token for token, (start, _) in reversed(list(enumerate(encoding.offsets)))
        }
        starts = [0, *(word.start() for word in _WORD.finditer(readable) if word.start())]
        firsts = [len(encoding.ids)]
        for start in reversed(starts):
            firsts.append(token_at.get(start, firsts[-1]) if start else 0)
        pieces = [readable[start:end] for start, end in pairwise([*starts, len(sentence)])]
        return self._framed(encoding.ids), Words(pieces), firsts[::-1]

    def _framed(self, tokens: list[int]) -> list[int]:
        if len(self.prefix) + len(tokens) >= self.window:
            raise FallbackError("too_long")
        return [*self.prefix, *tokens, END]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, fold(word)))


def _places(prompt: Prompt, output: Tokens) -> set[int]:
    """Where the output's tokens stand among the choices. In doubt, "the" goes with the next word."""
    follows: NDArray[np.bool_] = np.unpackbits(
        prompt.follows, axis=1, count=len(prompt.choices)
    ).view(bool)
    fits = prompt.choices == output[:, None]  # (steps, places)
    allowed = follows[0]
    for step in fits:
        step &= allowed
        allowed = follows[1:][step[:-1]].any(axis=0)
    places = [len(prompt.choices) - 1]
    for step in fits[-2::-1]:
        places.append(int(np.flatnonzero(step[:-1] & follows[1:, places[-1]])[-1]))
    return set(places)

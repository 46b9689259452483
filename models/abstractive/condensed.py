"""The condensed style: T5 reads the title and the main-event sentence, and may only delete words."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..extractive.brief import Brief
from ..t5.layout import END, Layout
from ..t5.rules import InOrder, Prompt, Rules, Tokens
from ..text.titles import without_site_name
from ..text.words import count_words, term_tokenizer
from .deletion import align, join, split
from .references import trimmed_for_names, with_name
from .style import GENERATED, TITLE, Abstract, FallbackError, Style
from .veto import is_vetoed

TITLE_TOKENS = 20
_SEPARATOR = " |"
# In log odds: how much surer the model must be of a cut than of going on, by the sentence's words.
# Every cut is a risk, and a short sentence gains least by it.
_CUT_COSTS = (26, 38), (4.2, 1.4)
_TITLE_WORD_COST = 1.0  # on top, for cutting a word that the headline has too


@dataclass(frozen=True)
class Condensed(Style):
    title_tokens: int = 0  # how much of the title the model was trained to read

    def common_tokens(self) -> tuple[int, ...]:
        return ()

    def rules(self, layout: Layout, slots: int) -> Rules:
        return InOrder(layout, slots)

    def trimmed(self, brief: Brief) -> Brief:
        return brief.alone() if self.without_t5(brief) else trimmed_for_names(brief)

    def without_t5(self, brief: Brief) -> Abstract | None:
        return Abstract(brief.better_title, TITLE) if brief.better_title else None

    def input_ids(self, brief: Brief) -> list[int]:
        return self.prompt(brief).ids.tolist()

    def target_ids(self, brief: Brief, summary: str) -> list[int]:
        """The sentence's own tokens for the summary's words, since the decoder may write no others."""
        words = split(brief.main_sentence)
        kept = align(words, summary)
        if kept is None or is_vetoed(words, kept):
            raise FallbackError("vetoed")
        return [*self._tokens([words[place] for place in kept]), END]

    def prompt(self, brief: Brief) -> Prompt:
        words, title = split(brief.main_sentence), without_site_name(brief.title or "")
        spelled = [*map(self.vocabulary.spell, words), (END,)]
        choices = list(chain.from_iterable(spelled))
        room = self.window - len(self.prefix) - len(choices)
        if room < 0:
            raise FallbackError("too_long")
        firsts = np.cumsum([0, *map(len, spelled[:-1])])
        opens_word, worth = np.zeros(len(choices), bool), np.zeros(len(choices), np.float32)
        opens_word[firsts] = True
        worth[firsts[_title_words(words, title)]] = _TITLE_WORD_COST
        cut_cost = float(np.interp(count_words(brief.main_sentence), *_CUT_COSTS))
        ids = [*self.prefix, *self._title(title, room), *choices]
        return Prompt(
            np.array(ids, np.int32), np.array(choices, np.int32), opens_word, cut_cost, worth
        )

    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> Abstract:
        words = split(brief.main_sentence)
        kept = _kept(list(map(self.vocabulary.spell, words)), tuple(output[:-1].tolist()))
        if is_vetoed(words, kept):
            raise FallbackError("vetoed")
        return Abstract(with_name(join(words, kept), brief), GENERATED)

    def _title(self, title: str, room: int) -> list[int]:
        separator = self.vocabulary.spell(_SEPARATOR)
        size = min(self.title_tokens, room - len(separator))
        if not title or size <= 0:
            return []
        return [*self._tokens(split(title)[:size])[:size], *separator]

    def _tokens(self, words: list[str]) -> list[int]:
        return list(chain.from_iterable(map(self.vocabulary.spell, words)))


def _title_words(words: list[str], title: str) -> list[int]:
    """Where each of the title's terms first stands."""
    terms_of = term_tokenizer("en")
    wanted, places = set(terms_of(title)), []
    for place, word in enumerate(words):
        if not wanted.isdisjoint(terms := terms_of(word)):
            wanted.difference_update(terms)
            places.append(place)
    return places


def _kept(spelled: list[tuple[int, ...]], output: tuple[int, ...]) -> list[int]:
    """The words that spell the output. Where there is a choice, those with the fewest cuts."""
    # By how many tokens they spell: each way to do so, as its number of cuts and its words.
    ways: dict[int, list[tuple[int, list[int]]]] = {0: [(0, [-1])]}
    places: dict[int, list[int]] = {}
    for place, token in enumerate(output):
        places.setdefault(token, []).append(place)
    for word, tokens in enumerate(spelled):
        for start in reversed(places.get(tokens[0], ())):
            if start in ways and output[start : (end := start + len(tokens))] == tokens:
                cuts, kept = min((cuts + (kept[-1] < word - 1), kept) for cuts, kept in ways[start])
                ways.setdefault(end, []).append((cuts, [*kept, word]))
    last = len(spelled) - 1
    return min((cuts + (kept[-1] < last), kept) for cuts, kept in ways[len(output)])[1][1:]

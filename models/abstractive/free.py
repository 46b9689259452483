"""The free style: T5 reads the article's best sentences and writes in its own words."""

import re
from functools import cached_property
from itertools import islice

import numpy as np

from ..extractive.brief import Brief
from ..t5.layout import END, UNKNOWN, Layout
from ..t5.rules import NoRepeats, Prompt, Rules, Tokens
from ..t5.vocabulary import WORD_START
from ..text.stop_words import ENGLISH
from ..text.words import fold
from .style import ALREADY_SHORT, GENERATED, Abstract, FallbackError, Style

_COMMON_PIECES = 4096
_FEWEST_TOKENS = 20
_MOST_MISFITS = 3  # how many sentences may prove too long before the window counts as full
_WORD = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*[^\W_]*|[^\W_]+")
_NUMBER_WORDS = frozenset(
    """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen dozens
    hundred hundreds thousand thousands million millions billion billions trillion half
    second third fourth fifth sixth seventh eighth ninth tenth
    """.split()
)


class Free(Style):
    writes_by_section = True

    def common_tokens(self) -> tuple[int, ...]:
        """Pieces that spell no name and no number, and the words that open sentences."""
        pieces = [
            (token, piece.removeprefix(WORD_START)) for token, piece in self.vocabulary.pieces()
        ]
        plain = (
            token
            for token, piece in pieces
            if piece == piece.lower() and not re.search(r"\d", piece)
        )
        openers = [token for token, piece in pieces if piece.istitle() and piece.lower() in ENGLISH]
        return (END, *openers, *islice(plain, _COMMON_PIECES - len(openers) - 1))

    def rules(self, layout: Layout, slots: int) -> Rules:
        return NoRepeats(layout, slots)

    def input_ids(self, brief: Brief) -> list[int]:
        room, misfits = self.window - len(self.prefix) - 1, 0
        chosen: dict[int, list[int]] = {}
        for place in brief.ranking:
            tokens = self.vocabulary.encode(brief.sentences[place]).ids
            if len(tokens) <= room:
                chosen[place] = tokens
                room -= len(tokens)
            elif not chosen:
                raise FallbackError("too_long")
            elif (misfits := misfits + 1) == _MOST_MISFITS:
                break
        body = [token for place in sorted(chosen) for token in chosen[place]]
        if len(body) < _FEWEST_TOKENS:  # there is nothing to leave out, so T5 would make things up
            raise FallbackError(ALREADY_SHORT)
        return [*self.prefix, *body, END]

    def prompt(self, brief: Brief) -> Prompt:
        ids = self.input_ids(brief)
        choices = np.array(sorted(set(ids) - self._not_own), np.int32)
        return Prompt(np.array(ids, np.int32), choices)

    def text(self, brief: Brief, prompt: Prompt, output: Tokens) -> Abstract:
        draft = self.vocabulary.decode(output.tolist()).strip()
        if not _WORD.search(draft):
            raise FallbackError("empty")
        abstract = self._with_the_articles_names(
            draft, " ".join([*brief.sentences, brief.title or ""])
        )
        if len(abstract) > sum(map(len, brief.sentences)):
            raise FallbackError("not_shorter")
        return Abstract(abstract[0].upper() + abstract[1:], GENERATED)

    @cached_property
    def _not_own(self) -> frozenset[int]:
        return frozenset((UNKNOWN, *self.common_tokens()))

    def _with_the_articles_names(self, draft: str, article: str) -> str:
        """Spells each name and number as the article does. Falls back if the article lacks one."""
        readable = self.vocabulary.readable(article)
        folded = fold(readable)
        parts, done = [], 0
        for start, end in _names_and_numbers(draft):
            phrase = draft[start:end]
            span = _find(phrase, readable) or _find(fold(phrase), folded)
            if span is None:
                raise FallbackError(
                    "unsupported_name" if phrase[0].isupper() else "unsupported_number"
                )
            spelling = article[slice(*span)]
            parts += [draft[done:start], spelling if spelling.lower() != phrase.lower() else phrase]
            done = end
        return "".join(parts) + draft[done:]


def _names_and_numbers(draft: str) -> list[tuple[int, int]]:
    """Spans of capitalised words and of numbers. Neighbours form one, to catch a mixed-up name."""
    spans: list[tuple[int, int]] = []
    last_was_name = False
    for match in _WORD.finditer(draft):
        word, (start, end) = match[0], match.span()
        opens_sentence = not start or draft[start - 2 : start] in (". ", ' "')
        is_name = word != word.lower() and not (opens_sentence and word.lower() in ENGLISH)
        if not is_name and word not in _NUMBER_WORDS and word.isalpha():
            continue
        if spans and draft[spans[-1][1] : start] == " " and is_name == last_was_name:
            start = spans.pop()[0]
        spans.append((start, end))
        last_was_name = is_name
    return spans


def _find(phrase: str, text: str) -> tuple[int, int] | None:
    """Where the phrase stands as whole words: "3" is not in "3,000"."""
    start = text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        if not _GOES_ON.match(text, end) and not _WENT_BEFORE.match(text, start):
            return start, end
        start = text.find(phrase, start + 1)
    return None


_GOES_ON = re.compile(r"[^\W_]|(?<=\d)[.,:]\d")
_WENT_BEFORE = re.compile(r"(?<=[^\W_])\w|(?<=\d[.,:])\d")

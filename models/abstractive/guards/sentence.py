"""A sentence as words, with as much grammar as word lists can show."""

from collections.abc import Callable
from functools import cached_property

from . import lexicon


class Words:
    def __init__(self, pieces: list[str]) -> None:
        """`pieces` add up to the sentence. One that opens with a space follows a space."""
        self.pieces = pieces
        self.raw = [piece.strip() for piece in pieces]
        self.lower = [word.lower() for word in self.raw]
        self.count = len(pieces)
        self._marks = [not any(map(str.isalnum, word)) for word in self.raw]
        # Where the closing marks begin.
        self.end = max(
            (place + 1 for place in range(self.count) if not self.is_mark(place)), default=0
        )

    def __getitem__(self, place: int) -> str:
        """The word in lower case, and nothing beyond either end."""
        return self.lower[place] if 0 <= place < self.count else ""

    def phrase(self, start: int, stop: int) -> str:
        return " ".join(self.lower[start:stop]) if start >= 0 else ""

    def among(self, words: frozenset[str]) -> list[int]:
        return [place for place, word in enumerate(self.lower) if word in words]

    def is_mark(self, place: int) -> bool:
        return not 0 <= place < self.count or self._marks[place]

    def is_break(self, place: int) -> bool:
        return self[place] in lexicon.BREAKS

    def is_name(self, place: int) -> bool:
        return (
            0 <= place < self.count and self.raw[place][:1].isupper() and not self.is_grammar(place)
        )

    def is_number(self, place: int) -> bool:
        word = self[place].lstrip("$£€")
        return (
            word[:1].isdigit() or word in lexicon.NUMBERS or ("$" in word and word[-1:].isdigit())
        )

    def is_grammar(self, place: int) -> bool:
        return self[place] in _GRAMMAR or self.is_mark(place)

    def is_verb(self, place: int) -> bool:
        """Whether it looks like a verb with a tense. Most present tenses escape this."""
        word = self[place]
        if not word or not self.raw[place].islower():
            return False
        if word in lexicon.AUXILIARIES or word.endswith("n't"):
            return True
        is_past = word in lexicon.IRREGULAR_PAST or (
            word.endswith("ed") and len(word) > 3 and "-" not in word
        )
        is_adjective = (
            self[place - 1] in lexicon.DETERMINERS or self[place - 1] in lexicon.PREPOSITIONS
        )
        return (is_past or word in ("say", "says")) and not is_adjective

    def next(self, start: int, test: Callable[[int], object]) -> int:
        """The first place from `start` that passes, else `end`."""
        return next((place for place in range(start, self.end) if test(place)), self.end)

    def first(self, start: int, words: frozenset[str]) -> int:
        """The first place from `start` with one of these words, else `end`."""
        for place in range(start, self.end):
            if self.lower[place] in words:
                return place
        return self.end

    def clause_start(self, place: int) -> int:
        return next((start + 1 for start in range(place - 1, -1, -1) if self.is_break(start)), 0)

    def clause_end(self, place: int) -> int:
        return self.first(place + 1, lexicon.BREAKS)

    @cached_property
    def subject(self) -> int:
        """Where the main clause begins: after any "On Monday," or "According to Lind,"."""
        is_bound = self[1] in ("least", "most", "than") or self.is_number(
            1
        )  # "At least 9", "About 40"
        has_preamble = self[0] in lexicon.OPENS_PREAMBLE or self[0].endswith(("ing", "ly", "ed"))
        comma = self.first(0, frozenset([","]))
        while self[comma + 1].isdigit() and self[comma + 2] == ",":  # "May 4, 2007,"
            comma += 2
        is_subordinate = self.first(0, lexicon.SUBORDINATORS - {"as", "but"}) < min(
            comma, self.next(0, self.is_verb), 6
        )
        return (
            comma + 1
            if ((has_preamble and not is_bound) or is_subordinate) and comma < self.end
            else 0
        )

    @cached_property
    def enclosed(self) -> list[range]:
        """Quotations and brackets, with their marks."""
        spans, opened = [], {}
        for place, piece in enumerate(self.pieces):
            if self.raw[place].isalnum():
                continue
            for opener, closer in ('""', "''", "()", "[]"):
                starts_word = not place or piece[0] == " " or self[place - 1] in ("(", "[")
                opens = self[place].startswith(opener) and (opener != closer or starts_word)
                if opens and opener not in opened:
                    opened[opener] = place
                if opener in opened and closer in self[place][opened[opener] == place :]:
                    is_apostrophe = closer == "'" and self[place][-1].isalnum()
                    if not is_apostrophe:
                        spans.append(range(opened.pop(opener), place + 1))
        return spans


_GRAMMAR = (
    lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.RELATIVES | lexicon.SUBORDINATORS | lexicon.AUXILIARIES
    | lexicon.TO_BE | {"and", "or", "such", "he", "she", "it", "they", "we"}
)  # fmt: skip

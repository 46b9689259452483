"""The words of a sentence as features, with its first and last ones marked as such."""

import re
import struct
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np

from ..text.document import Document
from ..text.memo import Memo
from ..text.terms import Floats

_TOKEN = re.compile(r"\w+|[^\w\s]")
_PLAIN = str.maketrans("“”‘’123456789", "\"\"''000000000")
_LONGEST_WORD = 40


def word_features(sentence: str) -> list[str]:
    return list(chain.from_iterable(map(_features_of, _with_marks(sentence.split()))))


class WordWeights:
    """Several models' weights for word features, added up in one pass over the text."""

    def __init__(self, tables: Sequence[Mapping[str, float]]) -> None:
        self._tables, self._weights = tables, Memo(self._weigh)
        self._known = set[str]().union(*tables)
        self._rows = Memo(self._row)
        self._pack = partial(struct.pack, f"{len(tables)}d")  # a `Struct` cannot be pickled
        self._nothing = self._pack(*[0] * len(tables))

    def __call__(self, sentences: Sequence[str]) -> Floats:
        """(sentences, models)."""
        return self._sums([sentence.split() for sentence in sentences])

    def of_document(self, document: Document) -> Floats:
        return self._sums(document.raw_words)

    def _sums(self, sentences: list[list[str]]) -> Floats:
        raw_words = list(map(_with_marks, sentences))
        weights = np.frombuffer(
            b"".join(map(self._weights.__getitem__, chain.from_iterable(raw_words)))
        )
        starts = np.cumsum([0, *map(len, raw_words[:-1])])
        return np.add.reduceat(weights.reshape(-1, len(self._tables)), starts)

    def _row(self, feature: str) -> tuple[float, ...]:
        return tuple([table.get(feature, 0) for table in self._tables])

    def _weigh(self, raw_word: str) -> bytes:
        rows = [self._rows[each] for each in _features_of(raw_word) if each in self._known]
        if len(rows) > 1:
            return self._pack(*map(sum, zip(*rows, strict=True)))
        return self._pack(*rows[0]) if rows else self._nothing


def _with_marks(raw_words: list[str]) -> list[str]:
    """Some come again, after a mark of their place and a space."""
    raw_words = raw_words or ["."]
    return [
        *raw_words,
        f"^ {raw_words[0]}",
        f"$ {raw_words[-1]}",
        *[f"< {raw_word}" for raw_word in raw_words[1:5]],
    ]


def _features_of(raw_word: str) -> list[str]:
    place, _, text = raw_word.rpartition(" ")
    lower = text[:_LONGEST_WORD].lower()
    if lower.isalpha():  # as most are
        return [place + lower]
    return [place + token for token in _TOKEN.findall(lower.translate(_PLAIN))]

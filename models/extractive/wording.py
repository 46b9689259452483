"""The words of a sentence as features, with its first and last ones marked as such."""

import re
import struct
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from ..text.document import Document
from ..text.memo import Memo
from ..text.terms import Floats

_TOKEN = re.compile(r"\w+|[^\w\s]")
_PLAIN = str.maketrans("“”‘’123456789", "\"\"''000000000")
_LONGEST_WORD = 40


def word_features(sentence: str) -> list[str]:
    return list(chain.from_iterable(map(_features_of, _raw_words(sentence))))


class WordWeights:
    """Several models' weights for word features, added up in one pass over the text."""

    def __init__(self, tables: Sequence[Mapping[str, float]]) -> None:
        self._tables, self._weights = tables, Memo(self._weigh)

    def __call__(self, sentences: Sequence[str]) -> Floats:
        """(sentences, models)."""
        raw_words = list(map(_raw_words, sentences))
        weights = np.frombuffer(
            b"".join(map(self._weights.__getitem__, chain.from_iterable(raw_words)))
        )
        starts = np.cumsum([0, *map(len, raw_words[:-1])])
        return np.add.reduceat(weights.reshape(-1, len(self._tables)), starts)

    def of_document(self, document: Document) -> Floats:
        return self([sentence.clean for sentence in document.sentences])

    def _weigh(self, raw_word: str) -> bytes:
        features = _features_of(raw_word)
        sums = (sum(table.get(feature, 0) for feature in features) for table in self._tables)
        return struct.pack(f"{len(self._tables)}d", *sums)


def _raw_words(sentence: str) -> list[str]:
    """What stands between spaces. Some come again, after a mark of their place and a space."""
    raw_words = sentence.split() or ["."]
    return [
        *raw_words,
        f"^ {raw_words[0]}",
        f"$ {raw_words[-1]}",
        *[f"< {raw_word}" for raw_word in raw_words[1:5]],
    ]


def _features_of(raw_word: str) -> list[str]:
    place, _, text = raw_word.rpartition(" ")
    return [
        place + token for token in _TOKEN.findall(text[:_LONGEST_WORD].lower().translate(_PLAIN))
    ]

"""An article's sentences as one sparse matrix of term counts, which every method shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class TermMatrix:
    """Sentence `rows[k]` holds term `columns[k]` `counts[k]` times.

    The entries are plain arrays: at an article's size, SciPy's overhead exceeds the arithmetic.
    """

    height: int
    vocabulary: dict[str, int]
    rows: Ints
    columns: Ints
    counts: Ints
    sequence: Ints  # the columns of all terms, in reading order

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "TermMatrix":
        terms = list(chain.from_iterable(sentences))
        vocabulary = {term: column for column, term in enumerate(dict.fromkeys(terms))}
        width = max(len(vocabulary), 1)
        rows = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
        columns = np.fromiter(map(vocabulary.__getitem__, terms), np.int64, len(terms))
        cells, counts = np.unique(rows * width + columns, return_counts=True)
        return cls(len(sentences), vocabulary, cells // width, cells % width, counts, columns)

    def per_sentence(self, values: NDArray[np.generic]) -> Floats:
        """Adds up one value an entry by sentence."""
        return np.bincount(self.rows, values, self.height).astype(np.float64, copy=False)

    def per_term(self, values: NDArray[np.generic]) -> Floats:
        """Adds up one value an entry by term."""
        return np.bincount(self.columns, values, len(self.vocabulary)).astype(
            np.float64, copy=False
        )

    def mask(self, terms: Sequence[str]) -> NDArray[np.bool_]:
        """For each entry, whether its term is one of these."""
        wanted = np.zeros(len(self.vocabulary), bool)
        wanted[[self.vocabulary[term] for term in terms if term in self.vocabulary]] = True
        return wanted[self.columns]

    @cached_property
    def lengths(self) -> Floats:
        """How many terms each sentence has."""
        return self.per_sentence(self.counts)

    @cached_property
    def spread(self) -> Ints:
        """In how many sentences each term occurs."""
        return np.bincount(self.columns, minlength=len(self.vocabulary))

    @cached_property
    def tfidf(self) -> Floats:
        """The entries of unit TF-IDF vectors, with each sentence as one document."""
        return self.unit(self.counts * np.log(1 + self.height / self.spread[self.columns]))

    def dot(self, values: Floats, vector: Floats) -> Floats:
        """Each sentence's product with a vector over the terms."""
        return self.per_sentence(values * vector[self.columns])

    def vector(self, values: Floats, row: int) -> Floats:
        """One sentence as a vector over the terms."""
        entries = slice(*self.rows.searchsorted((row, row + 1)))
        vector = np.zeros(len(self.vocabulary))
        vector[self.columns[entries]] = values[entries]
        return vector

    def dense(self, values: NDArray[np.generic], rows: Ints) -> Floats:
        """These ascending rows as a full matrix, of only the terms that two of them share."""
        place = np.full(self.height, -1)
        place[rows] = np.arange(len(rows))
        wanted = place[self.rows] >= 0
        is_shared = self.per_term(wanted) > 1
        wanted &= is_shared[self.columns]
        matrix = np.zeros((len(rows), np.count_nonzero(is_shared)))
        matrix[place[self.rows[wanted]], (is_shared.cumsum() - 1)[self.columns[wanted]]] = values[
            wanted
        ]
        return matrix

    def unit(self, values: Floats | Ints) -> Floats:
        """The entries' values, scaled so that each sentence is a vector of length one."""
        return values / np.sqrt(self.per_sentence(values**2))[self.rows]

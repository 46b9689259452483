"""Which concepts each sentence holds, and how surely: from a user's file or from the text."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from ..errors import UsageError
from ..text.document import Document
from ..text.terms import Floats, TermMatrix
from ..text.words import fold, term_tokenizer

Concepts = dict[str, dict[str, float]]  # a concept's name to its cue terms and their weights

_TYPO_LENGTHS = range(6, 30)  # shorter stems differ by one letter and mean other things


@cache
def read_concepts(path: str) -> Concepts:
    shape = '{"concept": {"cue term": weight from 0 to 1}}'
    try:
        concepts = json.loads(Path(path).read_bytes())
        weights = [weight for cues in concepts.values() for weight in cues.values()]
        if weights and all(0 <= weight <= 1 for weight in weights):
            return concepts
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise UsageError(
            f"cannot read concepts from {path}, which must hold {shape}: {error}"
        ) from error
    raise UsageError(f"{path} must hold {shape}")


def given_concepts(document: Document, path: str) -> tuple[TermMatrix, Floats]:
    """A concept weighs in a sentence as much as its strongest cue term there."""
    cues, tokenize = _cues(path, document.language), term_tokenizer(document.language)
    sizes = {len(cue) for cue in cues}
    found: list[dict[str, float]] = []
    for sentence in document.sentences:
        stems, weights = tokenize(sentence.clean), {}
        for phrase in (
            tuple(stems[start : start + size])
            for size in sorted(sizes)
            for start in range(len(stems))
        ):
            for name, weight in cues.get(phrase, ()):
                weights[name] = max(weight, weights.get(name, 0))
        found.append(weights)
    matrix = TermMatrix.of([list(weights) for weights in found])
    names = list(matrix.vocabulary)
    return matrix, np.array(
        [found[row][names[column]] for row, column in zip(matrix.rows, matrix.columns, strict=True)]
    )


def induced_concepts(document: Document) -> tuple[TermMatrix, Floats]:
    """A concept for each stem. A stem seen once joins a commoner one that is one typo away."""
    terms = document.terms
    stems, counts = list(terms.vocabulary), terms.per_term(terms.counts).tolist()
    common = {
        typo: fold(stem)
        for stem, count in zip(stems, counts, strict=True)
        if count > 1
        for typo in _typos(stem)
    }
    names = [
        next((common[typo] for typo in _typos(stem) if count == 1 and typo in common), fold(stem))
        for stem, count in zip(stems, counts, strict=True)
    ]
    sentences: list[list[str]] = [[] for _ in document.sentences]
    for row, column in zip(terms.rows.tolist(), terms.columns.tolist(), strict=True):
        sentences[row].append(names[column])
    matrix = TermMatrix.of(sentences)
    return matrix, np.ones(len(matrix.rows))


def _typos(stem: str) -> Iterator[str]:
    """Two stems share one of these if a letter was added, lost, changed or swapped."""
    if len(stem) + 1 in _TYPO_LENGTHS and stem.isalpha():
        yield (stem := fold(stem))
        if len(stem) in _TYPO_LENGTHS:
            yield from (stem[:place] + stem[place + 1 :] for place in range(1, len(stem)))


@cache
def _cues(path: str, language: str | None) -> dict[tuple[str, ...], list[tuple[str, float]]]:
    cues: dict[tuple[str, ...], list[tuple[str, float]]] = {}
    for name, weights in read_concepts(path).items():
        for term, weight in weights.items():
            if weight and (phrase := tuple(term_tokenizer(language)(term))):
                cues.setdefault(phrase, []).append((name, weight))
    return cues

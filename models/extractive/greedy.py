"""Turns what each sentence is worth alone into scores for a summary, one choice after another."""

import numpy as np
from numpy.typing import NDArray

from ..text.document import Document
from ..text.terms import Floats
from .method import MOST_GREEDY_STEPS
from .selection import NEVER


def without_repetition(
    worth: Floats, document: Document, wanted: int, dangles: NDArray[np.bool_] | None = None
) -> Floats:
    """Each choice lowers the sentences that repeat it. One that dangles waits for the one before it."""
    if document.sections:  # a law's provisions share their words and differ all the same
        return worth
    terms, count = document.terms, len(document)
    vectors, novelty, scores = terms.unit(terms.counts), np.ones(count), worth.copy()
    is_open, waits = (
        np.ones(count, bool),
        np.zeros(count, bool) if dangles is None else dangles.copy(),
    )
    for _ in range(min(wanted, MOST_GREEDY_STEPS)):
        chosen = int(np.where(is_open, scores, NEVER).argmax())
        if not is_open[chosen] or scores[chosen] == NEVER:
            break
        is_open[chosen] = waits[chosen + 1 : chosen + 2] = False
        cosines = terms.dot(vectors, terms.vector(vectors, chosen))
        novelty = np.minimum(novelty, np.maximum(1 - cosines, 0) ** 1.5)
        offers = np.minimum(worth * novelty, scores[chosen])  # never above what it may lean on
        np.copyto(scores, np.where(waits | (worth == NEVER), NEVER, offers), where=is_open)
    return scores

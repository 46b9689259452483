"""Scores a long document section by section, so that a summary draws on all of it."""

import numpy as np

from ..runtime.threads import one_blas_thread
from ..text.document import Document
from ..text.terms import Floats
from .method import Method
from .selection import Length, ranking

_HEAD_START = 10  # words; with it, a long section's best sentence goes before a short one's


@one_blas_thread()
def score_document(method: Method, document: Document, length: Length) -> Floats:
    if method.compares_sections or not document.sections:
        return method.score(document, length.expected_sentences(document))
    return np.concatenate([_turns(method, section, length) for section in document.sections])


def _turns(method: Method, section: Document, length: Length) -> Floats:
    """Sections take turns, each getting words in proportion to the root of its own length."""
    order = ranking(method.score(section, length.expected_sentences(section)))
    words = np.array(section.word_counts)[order]
    scores = np.zeros(len(section))
    scores[order] = np.sqrt(words.sum()) / (words.cumsum() - words + _HEAD_START)
    return scores

"""What the ranker sees of each sentence: its place, its content and its form."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..text.document import Document
from ..text.terms import Floats, TermMatrix
from .cues import CUES, ENGLISH_CUES, count_cues

_OPENING = 3  # sentences
_FIRST_WORD = [
    CUES.index(cue)
    for cue in (
        "opening_quotes",
        "pronoun",
        "indefinite",
        "definite",
        "pointing",
        "linking",
        "clause",
    )
]


def sentence_features(document: Document) -> Floats:
    """(sentences, features), each roughly between -1 and 1."""
    cues, first_word = count_cues([sentence.clean for sentence in document.sentences])
    if document.language != "en":
        cues[:, ENGLISH_CUES] = first_word[:, ENGLISH_CUES] = 0
    cues[:, 0] = np.maximum(cues[:, 0], document.terms.lengths)  # some scripts have no spaces

    content = _content(document)
    form = np.hstack(
        [np.log1p(cues) / 2, first_word[:, _FIRST_WORD], np.transpose(_form(document, cues))]
    )
    whole = [np.log(len(document)) / 4, bool(document.title_terms)]
    own = np.hstack([content, content / np.maximum(content.max(axis=0), 1e-9), form])
    # What speaks for a sentence at the top is not what speaks for one further down.
    near_top = own / np.arange(1, len(document) + 1)[:, None]
    return np.hstack(
        [np.transpose(_place(document)), np.tile(whole, (len(document), 1)), own, near_top]
    )


def section_features(document: Document) -> Floats:
    """Of a long document, in which each section counts as an article."""
    return np.vstack([sentence_features(section) for section in document.sections])


def _place(document: Document) -> list[NDArray[Any]]:
    place = np.arange(len(document))
    dateline = np.array([sentence.has_dateline for sentence in document.sentences])
    paragraph = np.array([sentence.paragraph for sentence in document.sentences])
    opens = np.diff(paragraph, prepend=-1) > 0
    return [
        *(place == first for first in range(3)),
        1 / (1 + place),
        np.log1p(place) / 4,
        place / len(document),
        # A caption or a teaser. The dateline itself is no feature: it would only mark wire copy.
        place < dateline.argmax(),
        opens,
        np.full(len(document), opens.mean()),
    ]


def _content(document: Document) -> Floats:
    terms, count = document.terms, len(document)
    rows, columns = terms.rows, terms.columns
    size = np.maximum(terms.lengths, 1)
    spread = terms.spread[columns]
    weights = terms.tfidf

    def closeness(share: NDArray[Any]) -> Floats:
        """The cosine of each sentence to a blend of the others."""
        own = weights * share[rows]
        blend = terms.per_term(own)
        return terms.per_sentence(weights * (blend[columns] - own)) / max(
            np.linalg.norm(blend), 1e-9
        )

    first_row = np.full(len(terms.vocabulary), count)
    np.minimum.at(first_row, columns, rows)
    is_new = first_row[columns] == rows
    in_title = terms.mask(document.title_terms)
    title_size = max(len(set(document.title_terms)), 1)
    repeats = np.log(spread)
    place = np.arange(count)
    return np.transpose(
        [
            terms.per_sentence(in_title) / title_size,
            terms.per_sentence(in_title) / size,
            terms.per_sentence(in_title & is_new) / title_size,
            terms.per_sentence(in_title * weights),
            closeness(np.ones(count)),
            closeness(1 / (1.0 + place)),
            closeness((place < _OPENING) * 1.0),
            terms.per_sentence(repeats) / size,
            terms.per_sentence(repeats) / max(repeats.sum(), 1) * count / 4,
            terms.per_sentence(repeats * is_new)
            / max((repeats * is_new).sum(), 1),  # what it introduces
            terms.per_sentence(is_new) / size,
            terms.per_sentence(spread == 1) / size,
            *_echoes(terms),
        ]
    )


def _echoes(terms: TermMatrix) -> tuple[Floats, Floats]:
    """The share of a sentence's pairs of neighbouring terms that recur, and that recur only later."""
    pairs = terms.sequence[:-1] * len(terms.vocabulary) + terms.sequence[1:]
    rows = np.repeat(np.arange(terms.height), terms.lengths.astype(int))[:-1]
    _, first, which, counts = np.unique(
        pairs, return_index=True, return_inverse=True, return_counts=True
    )
    size = np.maximum(terms.lengths, 1)
    recurring, opening = rows[counts[which] > 1], rows[first[counts > 1]]
    return np.bincount(recurring, minlength=terms.height) / size, np.bincount(
        opening, minlength=terms.height
    ) / size


def _form(document: Document, cues: Floats) -> list[NDArray[Any]]:
    texts = [sentence.clean for sentence in document.sentences]
    words = cues[:, 0]
    opened, closed = (cues[:, CUES.index(cue)] for cue in ("opening_quotes", "closing_quotes"))
    return [
        np.minimum(words, 60) / 30,
        words < 8,
        cues[:, CUES.index("capitalised")] / words,
        opened + closed > 0,
        np.append(False, (opened > closed)[:-1]),  # inside a quotation that began earlier
        np.array([text[-1].isalnum() for text in texts]),  # a heading
        np.array([text.endswith(" .") for text in texts]),
        np.array([text[-5:-1].isdigit() for text in texts]),  # captions end in a year
    ]

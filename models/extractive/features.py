"""What the ranker sees of each sentence: its place, its content and its form."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..text.document import Document
from ..text.terms import Floats, TermMatrix
from .cues import CUES, ENGLISH_CUES, count_cues
from .heads import Features

_OPENING = 3  # sentences
_OPENERS = "opening_quotes pronoun indefinite definite pointing linking clause".split()
_OPENER_COLUMNS = list(map(CUES.index, _OPENERS))
_CUE_NAMES = (*(f"count_{cue}" for cue in CUES), *(f"opens_with_{cue}" for cue in _OPENERS))

Columns = dict[str, NDArray[Any]]


def sentence_features(document: Document) -> Features:
    """A row a sentence, each value roughly between -1 and 1."""
    cues, first_word = count_cues(document.raw_words)
    if document.language != "en":
        cues[:, ENGLISH_CUES] = first_word[:, ENGLISH_CUES] = 0
    cues[:, 0] = np.maximum(cues[:, 0], document.terms.lengths)  # some scripts have no spaces

    place, content, form = map(
        Features.of, (_place(document), _content(document), _form(document, cues))
    )
    relative = content.values / np.maximum(content.values.max(axis=0), 1e-9)
    own = np.hstack(
        [content.values, relative, np.log1p(cues) / 2, first_word[:, _OPENER_COLUMNS], form.values]
    )
    # What speaks for a sentence at the top is not what speaks for one further down.
    near_top = own / np.arange(1, len(document) + 1)[:, None]
    return Features(
        _names(place.names, content.names, form.names), np.hstack([place.values, own, near_top])
    )


def section_features(document: Document) -> Features:
    """Of a long document, in which each section counts as an article."""
    parts = [sentence_features(section) for section in document.sections]
    return Features(parts[0].names, np.vstack([part.values for part in parts]))


@cache
def _names(
    place: tuple[str, ...], content: tuple[str, ...], form: tuple[str, ...]
) -> tuple[str, ...]:
    own = (*content, *(f"relative_{name}" for name in content), *_CUE_NAMES, *form)
    return (*place, *own, *(f"{name}_near_top" for name in own))


def _place(document: Document) -> Columns:
    count = len(document)
    place = np.arange(count)
    dateline = np.array([sentence.has_dateline for sentence in document.sentences])
    paragraph = np.array([sentence.paragraph for sentence in document.sentences])
    opens = np.diff(paragraph, prepend=-1) > 0
    return {
        "is_first": place == 0,
        "is_second": place == 1,
        "is_third": place == 2,
        "near_top": 1 / (1 + place),
        "log_place": np.log1p(place) / 4,
        "relative_place": place / count,
        # A caption or a teaser. The dateline itself is no feature: it would only mark wire copy.
        "before_dateline": place < dateline.argmax(),
        "opens_paragraph": opens,
        "beside_credit": np.array([sentence.has_credit for sentence in document.sentences]),
        "paragraphs_a_sentence": np.full(count, opens.mean()),
        "log_sentences": np.full(count, np.log(count) / 4),
        "has_title": np.full(count, bool(document.title_terms)),
    }


def _content(document: Document) -> Columns:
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
    recurring_pairs, pairs_introduced = _echoes(terms)
    return {
        "title_covered": terms.per_sentence(in_title) / title_size,
        "share_in_title": terms.per_sentence(in_title) / size,
        "title_introduced": terms.per_sentence(in_title & is_new) / title_size,
        "weight_in_title": terms.per_sentence(in_title * weights),
        "close_to_all": closeness(np.ones(count)),
        "close_to_top": closeness(1 / (1.0 + place)),
        "close_to_opening": closeness((place < _OPENING) * 1.0),
        "mean_repeats": terms.per_sentence(repeats) / size,
        "share_of_repeats": terms.per_sentence(repeats) / max(repeats.sum(), 1) * count / 4,
        "repeats_introduced": terms.per_sentence(repeats * is_new)
        / max((repeats * is_new).sum(), 1),
        "share_new": terms.per_sentence(is_new) / size,
        "share_unique": terms.per_sentence(spread == 1) / size,
        "recurring_pairs": recurring_pairs,
        "pairs_introduced": pairs_introduced,
    }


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


def _form(document: Document, cues: Floats) -> Columns:
    texts = [sentence.clean for sentence in document.sentences]
    words = cues[:, 0]
    opened, closed = (cues[:, CUES.index(cue)] for cue in ("opening_quotes", "closing_quotes"))
    return {
        "length": np.minimum(words, 60) / 30,
        "is_short": words < 8,
        "share_capitalised": cues[:, CUES.index("capitalised")] / words,
        "has_quotes": opened + closed > 0,
        "in_open_quotation": np.append(False, (opened > closed)[:-1]),
        "lacks_stop": np.array([text[-1].isalnum() for text in texts]),
        "has_spaced_stop": np.array([text.endswith(" .") for text in texts]),
        "ends_in_year": np.array([text[-5:-1].isdigit() for text in texts]),  # as captions do
    }

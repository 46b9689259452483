"""Tells apart the three ways in which two articles can share their wording."""

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Floats, Ints
from .arrays import Flags
from .pairs import has
from .profiles import EMPTY_BIN, HASH_SHIFT, WEIGHT_BITS, Profiles, period_of
from .signature import IS_NAME, OPENING_TERMS, short_hashes

# A copy states the same facts, a version changed ones, and a template is filled with another event.
UNRELATED, TEMPLATE, VERSION, COPY = range(4)

_COPIED, _REWRITTEN, _FILLED_IN = 0.72, 0.6, 0.4  # shares of the shorter text's pairs of terms
_COPY_COSINE = 0.3
_SHORT, _SHORT_COPY_COSINE = 40, 0.7  # terms; such a text may be a notice that many pages share
_SHORTEST_CUT, _SHORTEST_FILLED_IN = 0.15, 0.6  # of the longer text
_WEIGHTY = 6  # the terms that say most about an article
_LATEST_UPDATE = 3  # days. After that, the same words with new figures are the next in a series

Hashes = NDArray[np.uint16]


def relations(ones: Profiles, others: Profiles, cosines: Floats) -> NDArray[np.uint8]:
    """For each pair, whichever article comes first."""
    found = np.full(len(ones), UNRELATED, np.uint8)
    contained = _containment(ones, others)
    own = np.flatnonzero(_have_same_wording(ones, others) | (contained >= _FILLED_IN))
    found[own] = _relations(ones[own], others[own], cosines[own], contained[own])
    return found


def _relations(ones: Profiles, others: Profiles, cosines: Floats, contained: Floats) -> Ints:
    shorter, longer = np.sort([ones["size"], others["size"]], axis=0)
    same_wording, other_figures = (
        _have_same_wording(ones, others),
        _have_other_figures(ones, others),
    )
    has_other_names = _has_own(ones["subjects"], others) & _has_own(others["subjects"], ones)
    is_about_others = _has_own(_main_names(ones), others) & _has_own(_main_names(others), ones)
    is_later_issue = other_figures & (np.abs(ones["day"] - others["day"]) > _LATEST_UPDATE)
    is_other_day = other_figures & (np.abs(ones["event_day"] - others["event_day"]) > 0)
    is_template = same_wording & (has_other_names | is_later_issue | is_other_day)
    is_template |= (shorter >= _SHORTEST_FILLED_IN * longer) & (
        is_about_others | is_later_issue & (contained >= _COPIED)
    )

    # Two articles may differ in their news and end in the same long list.
    opens_alike = (ones["openings"] == others["openings"]).any(axis=1) | (shorter < OPENING_TERMS)
    is_same_report = opens_alike & (shorter >= _SHORTEST_CUT * longer) & (cosines >= _COPY_COSINE)
    has_changed = other_figures | _has_news(ones, others) | _has_news(others, ones)
    return np.select(
        [
            is_template,
            ~is_same_report | has_other_names | is_later_issue,
            has_changed & (same_wording | (contained >= _REWRITTEN)),
            (contained >= _COPIED) & ((longer >= _SHORT) | (cosines >= _SHORT_COPY_COSINE)),
        ],
        [TEMPLATE, UNRELATED, VERSION, COPY],
    )


def _have_same_wording(ones: Profiles, others: Profiles) -> Flags:
    return (ones["wording"] == others["wording"]) & (ones["wording"] > 0)


def _containment(ones: Profiles, others: Profiles) -> Floats:
    """Where a bin's least hash of both texts is the shorter one's, the longer has it or lacks it."""
    one, other = ones["sketch"], others["sketch"]
    shared = ((one == other) & (one != EMPTY_BIN)).sum(axis=1)
    only_one, only_other = (one < other).sum(axis=1), (other < one).sum(axis=1)
    return shared / np.maximum(shared + np.minimum(only_one, only_other), 1)


def _have_other_figures(ones: Profiles, others: Profiles) -> Flags:
    """Each has a figure that the other lacks, between the same words or in both leads."""
    new, other_new = _new_figures(ones, others), _new_figures(others, ones)
    slots, other_slots = (ones["slots"] | 1) * new, (others["slots"] | 1) * other_new
    in_leads = (ones["slots"] & new).any(axis=1) & (others["slots"] & other_new).any(axis=1)
    return (has(slots, other_slots).sum(axis=1) > 0) | in_leads


def _has_news(ones: Profiles, others: Profiles) -> Flags:
    """The first came later, and leads with a figure or a claim that the second lacks."""
    is_later = period_of(ones)[0] >= period_of(others)[1]
    has_figure = (ones["slots"] & _new_figures(ones, others)).any(axis=1)
    return is_later & (has_figure | _has_own(ones["claims"], others))


def _new_figures(ones: Profiles, others: Profiles) -> Flags:
    return (ones["figures"] > 0) & ~has(ones["figures"], others["figures"])


def _has_own(terms: Hashes, others: Profiles) -> Flags:
    """Whether the other article lacks any of the terms."""
    known = np.hstack([others["first_terms"], short_hashes(others["terms"] >> HASH_SHIFT)])
    return ((terms > 0) & ~has(terms, known)).sum(axis=1) > 0


def _main_names(profiles: Profiles) -> Hashes:
    """Those among the weightiest terms, and 0 for the other terms."""
    terms = profiles["terms"][:, :_WEIGHTY]
    hashes = short_hashes(terms >> HASH_SHIFT)
    return hashes * ((terms >> WEIGHT_BITS & IS_NAME > 0) | has(hashes, profiles["subjects"]))

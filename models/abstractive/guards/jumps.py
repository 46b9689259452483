"""Which stretches of a sentence the decoder may skip."""

import numpy as np
from numpy.typing import NDArray

from . import lexicon
from .gaps import may_end_before
from .near import near_ties
from .sentence import Words
from .speakers import sayings

_ENDS_SUBJECT = lexicon.PREPOSITIONS | lexicon.RELATIVES | lexicon.SUBORDINATORS


def all_jumps(words: Words) -> NDArray[np.bool_]:
    """`[a, b]` says whether words a to b - 1 may go, so that word b comes next. The last b is the end."""
    return ~np.tri(words.count + 1, k=-1, dtype=bool)


def safe_jumps(words: Words) -> NDArray[np.bool_]:
    jumps = all_jumps(words)
    for scope, needs in near_ties(words):
        for need in needs:  # no jump over it may land in the scope, or leave from it
            jumps[: need + 1, need + 1 : scope.stop] = False
            jumps[scope.start + 1 : need + 1, need + 1 :] = False
    for place in range(words.end):
        clause_end = words.clause_end(place)
        if place and not may_end_before(words, place):
            jumps[place, clause_end:] = False
        if words[place] in lexicon.RELATIVES and not words.is_break(place - 1):
            # "a man who killed" must not become "a man killed".
            verb = words.next(place + 1, words.is_verb)
            jumps[1 : place + 1, place + 1 : min(verb, place + 2) + 1] &= (
                words[place - 1] in lexicon.SAYING
            )
        elif words[place] in lexicon.SUBORDINATORS:  # nor may two clauses run together
            jumps[1 : place + 1, place + 1 : min(clause_end, place + 3)] = False
    for verb in sayings(words, trailing=False):  # nor "Lind said Orr left" become "Lind left"
        jumps[1 : verb + 1, verb + 1 : words.clause_end(verb)] = False
    jumps[0] &= _openings(words)
    np.fill_diagonal(jumps, True)  # skipping nothing is always safe
    return jumps


def _openings(words: Words) -> list[bool]:
    """An abstract starts in a subject's first words: "the son of Lind died" is not "Lind died"."""
    leading = set(sayings(words, trailing=False))
    may_open, is_early = [], True
    for place in range(words.count + 1):
        is_bound = words[place + 1] in ("least", "most")
        may_open.append(
            is_early
            and place < words.end
            and (not place or is_bound or words[place] not in _ENDS_SUBJECT)
        )
        if words[place] == ",":
            in_list_of_places = (
                words.is_name(place - 1)
                and words.is_name(place + 1)
                and words[place - 1] not in lexicon.TIMES
            )
            is_early = words.subject > 0 and not (in_list_of_places and place > words.clause_end(0))
        elif words.is_break(place):
            is_early = place < words.next(0, words.is_verb)
        elif place in leading or (
            words[place] in ("that", *lexicon.WEEKDAYS)
            and not leading.isdisjoint(range(place - 4, place))
        ):
            is_early = True
        elif words.is_verb(place) or (words[place] in _ENDS_SUBJECT and not is_bound):
            is_early = False
    return may_open

"""Ties that bring back a whole phrase after decoding. Forced to write it, the model would stumble."""

from collections.abc import Iterator

from . import lexicon
from .sentence import Words
from .speakers import trailing_speakers
from .tie import Tie, at

_ENDS_NOUN_PHRASE = (
    lexicon.BREAKS | lexicon.PREPOSITIONS - {"of"} | lexicon.RELATIVES | lexicon.SUBORDINATORS
)


def far_ties(words: Words) -> list[Tie]:
    rules = (trailing_speakers, _conditions, _joint_subjects, _agents, _quotations)
    return [tie for rule in rules for tie in rule(words)]


def _conditions(words: Words) -> Iterator[Tie]:
    for place in range(words.end):
        if lexicon.CONDITIONS.isdisjoint(words.phrase(place, place + size) for size in (1, 2, 3)):
            continue
        stop = words.clause_end(place)
        if place:
            start = place - (words[place - 1] in ("even", "only", ","))
            yield Tie(range(words.clause_start(place - 1), stop), range(start, stop))
        else:
            yield Tie(range(words.end), range(min(stop + 1, words.end)))


def _joint_subjects(words: Words) -> Iterator[Tie]:
    """An "and" before the first verb, unless it stands in an aside."""
    verb = words.next(1, words.is_verb)
    for place in range(verb if verb < words.end else 0):
        start, stop = words.clause_start(place), min(verb, words.clause_end(place))
        if words[place] == "and" and (start in (0, place) or stop == verb):
            start = start if words[0] in lexicon.PREPOSITIONS else 0
            yield Tie(
                range(start, stop),
                range(start, min(stop, words.first(place + 2, _ENDS_NOUN_PHRASE))),
            )


def _agents(words: Words) -> Iterator[Tie]:
    """Who did it, in "was killed on Monday by soldiers"."""
    for verb in range(1, words.end):
        if words[verb - 1] in lexicon.TO_BE and words.is_verb(verb):
            by = words.first(
                verb,
                lexicon.BREAKS | lexicon.RELATIVES | lexicon.SUBORDINATORS | {"by", "and", "to"},
            )
            if words[by] == "by" and not words[by + 1].endswith("ing"):
                stop = words.next(
                    by + 2,
                    lambda place: (
                        words[place] in _ENDS_NOUN_PHRASE or words[place] in lexicon.TIMES
                    ),
                )
                yield Tie(at(verb), range(by, stop))


def _quotations(words: Words) -> Iterator[Tie]:
    """A quotation or a bracket is whole or gone."""
    for span in words.enclosed:
        yield Tie(
            range(span.start + words.is_mark(span.start), span.stop - words.is_mark(span.stop - 1)),
            span,
        )

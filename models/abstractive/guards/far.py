"""Ties that bring back a whole phrase after decoding. Forced to write it, the model would stumble."""

from collections.abc import Iterator

from . import lexicon
from .sentence import Words
from .speakers import trailing_speakers
from .tie import Tie, at, together

_ENDS_NOUN_PHRASE = (
    lexicon.BREAKS | lexicon.PREPOSITIONS - {"of"} | lexicon.RELATIVES | lexicon.SUBORDINATORS
)


def far_ties(words: Words) -> list[Tie]:
    rules = (
        trailing_speakers,
        _conditions,
        _preambles,
        _contrasts,
        _records,
        _interrupted_clauses,
        _joint_subjects,
        _agents,
        _quotations,
    )
    return [tie for rule in rules for tie in rule(words)]


def _conditions(words: Words) -> Iterator[Tie]:
    for place in range(words.end):
        if lexicon.CONDITIONS.isdisjoint(words.phrase(place, place + size) for size in (1, 2, 3)):
            continue
        stop = words.clause_end(place)
        if place:
            while stop < words.end and not (words.is_grammar(stop + 1) or words.is_name(stop + 1)):
                stop = words.clause_end(stop)  # the comma was one between adjectives
            start = place - (words[place - 1] in ("as", "even", "only", ","))
            yield Tie(range(words.clause_start(place - 1), stop), range(start, stop))
        else:
            yield Tie(range(words.end), range(min(stop + 1, words.end)))


def _preambles(words: Words) -> Iterator[Tie]:
    """An opening "When ..." needs its main clause, and an opening "To Lind," holds an opinion."""
    if not words.subject:
        return
    preamble = range(words.subject)
    if words[0] in ("to", "for") and words.is_name(words.subject - 2):
        yield Tie(range(words.end), preamble)
    main_verb = min(words.next(words.subject, words.is_verb), words.end - 1)
    yield Tie(preamble, at(main_verb))


def _contrasts(words: Words) -> Iterator[Tie]:
    """A claim keeps the "but" that turns it round, and the news that it was false."""
    for place in words.among(frozenset(["but"])):
        if any(map(words.is_verb, range(place))):
            yield Tie(range(place), range(place, words.clause_end(place)))
    for place in words.among(lexicon.RETRACTIONS):
        yield Tie(range(place), range(words.clause_start(place), place + 1))


def _records(words: Words) -> Iterator[Tie]:
    """It is news that something is "for the first time", and false without its "in ten years"."""
    for place, word in enumerate(words.lower):
        if word == "time" and words[place - 3] == "for":
            yield Tie(range(words.clause_start(place), place), at(place - 3, 4))
        if word not in lexicon.SUPERLATIVES and not (
            word.endswith("est") and words[place - 1] in lexicon.DETERMINERS
        ):
            continue
        stop = words.clause_end(place)
        for start in range(place + 1, stop):
            end = words.first(start + 1, _ENDS_NOUN_PHRASE)
            if words[start] == "since" or (
                words[start] == "in"
                and not lexicon.SPANS_OF_TIME.isdisjoint(words.lower[start:end])
            ):
                yield Tie(at(place), range(start, end))


def _interrupted_clauses(words: Words) -> Iterator[Tie]:
    """A subject keeps the verb that follows an aside."""
    first_verb = words.next(0, words.is_verb)
    for place in words.among(lexicon.BREAKS):
        closes_aside = words[place] != "," or (
            place + 1 == first_verb and words.clause_start(place) > 0
        )
        if closes_aside and words.is_verb(place + 1):
            yield Tie(range(place), at(place + 1))


def _joint_subjects(words: Words) -> Iterator[Tie]:
    """An "and" before the main verb, unless it stands in an aside."""
    verb = words.next(words.subject + 1, words.is_verb)
    for place in range(words.subject, verb):
        start, stop = words.clause_start(place), min(verb, words.clause_end(place))
        if words[place] == "and" and (start in (words.subject, place) or stop == verb < words.end):
            yield together(
                range(words.subject, min(stop, words.first(place + 2, _ENDS_NOUN_PHRASE)))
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

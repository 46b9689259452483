"""Ties between neighbours, which the decoder obeys as it goes."""

from collections.abc import Iterator

from . import lexicon
from .sentence import Words
from .speakers import leading_speakers
from .tie import Tie, at, together


def near_ties(words: Words) -> list[Tie]:
    rules = (
        _negations,
        _hedges,
        _infinitives,
        _qualifiers,
        _numbers,
        _names,
        _objects,
        _possessors,
        leading_speakers,
    )
    return [tie for rule in rules for tie in rule(words)]


def _governs_clause(words: Words, place: int) -> Tie:
    stop = words.first(place + 1, lexicon.BREAKS | lexicon.SUBORDINATORS)
    return Tie(range(place + 1, stop), at(place))


def _negations(words: Words) -> Iterator[Tie]:
    for place, word in enumerate(words.lower):
        if word in lexicon.NEGATIONS or word.endswith("n't"):
            yield _governs_clause(words, place)
            yield together(range(place - words.is_verb(place - 1), min(place + 2, words.end)))


def _hedges(words: Words) -> Iterator[Tie]:
    for place in words.among(lexicon.HEDGES):
        if words.raw[place].islower() or not place:  # not the month of May
            yield _governs_clause(words, place)


def _infinitives(words: Words) -> Iterator[Tie]:
    """In "plans to buy" and "failed to stop", nothing was bought or stopped."""
    for place in words.among(lexicon.INTENTIONS):
        if words[place + 1] == "to" and place + 2 < words.end:
            yield Tie(_governs_clause(words, place).scope, at(place, 2))


def _qualifiers(words: Words) -> Iterator[Tie]:
    for place, word in enumerate(words.lower):
        if word not in lexicon.QUALIFIERS and not (
            word[:1].isdigit() and word.endswith(("st", "nd", "rd", "th"))
        ):
            continue
        stop = words.next(place + 1, lambda other: words.is_grammar(other) or words.is_verb(other))
        if stop > place + 1:
            yield Tie(range(place + 1, min(stop, place + 4)), at(place))
            yield Tie(at(place), at(place + 1))


def _numbers(words: Words) -> Iterator[Tie]:
    """A number keeps its bound ("at least"), its range ("5 to 10") and its unit."""
    stop = 0
    for place in range(words.end):
        if place < stop or not words.is_number(place):
            continue
        start = next(
            (
                place - size
                for size in (3, 2, 1)
                if words.phrase(place - size, place) in lexicon.BOUNDS
            ),
            place,
        )
        stop = place + 1
        while (
            words[stop] in lexicon.SCALES
            or words.is_number(stop)
            or (words[stop] in ("to", "and", "or", "of", "in") and words.is_number(stop + 1))
        ):
            stop += 1
        number = range(start, stop)
        is_year = len(words[stop - 1]) == 4 and words[stop - 1].isdigit()
        stop += stop < words.end and not (is_year or words.is_grammar(stop) or words.is_verb(stop))
        stop += 2 * (words[stop] == "per" and stop + 1 < words.end)
        yield Tie(number, range(start, stop))


def _names(words: Words) -> Iterator[Tie]:
    """A name may lose its first words ("President"), but no others, nor its "North"."""

    def is_name(place: int) -> bool:
        return words.is_name(place) and words[place] not in lexicon.WEEKDAYS

    for place in filter(is_name, range(words.end - 1)):
        if words[place + 1] == "of" and is_name(place + 2):
            yield Tie(at(place), at(place + 1, 2))
        elif is_name(place + 1) and words[place] in lexicon.NAME_OPENERS:
            yield together(at(place, 2))
        elif is_name(place + 1):
            yield Tie(at(place), at(place + 1))


def _objects(words: Words) -> Iterator[Tie]:
    """A verb keeps the one word that completes it."""
    for place in range(1, words.end):
        if words[place] in lexicon.COMPLEMENTS or words[place - 1] == "spent":
            yield Tie(at(place - 1), at(place))
        elif words[place] == "into" and words[place - 1] in lexicon.SPANS_OF_TIME:
            yield together(at(place - 1, 2))


def _possessors(words: Words) -> Iterator[Tie]:
    """In "the son of Lind died", Lind did not."""
    for place in range(1, words.end - 1):
        if words[place] == "of":
            start = place + 1 + (words[place + 1] in lexicon.DETERMINERS)
            stop = words.next(start + 1, lambda other: not words.is_name(other))
            yield Tie(range(place, stop), at(place - 1, 2))

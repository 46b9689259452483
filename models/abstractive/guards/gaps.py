"""Only whole phrases may be deleted. A gap of any other shape is filled again."""

from collections.abc import Iterator
from itertools import pairwise

from . import lexicon
from .sentence import Words
from .speakers import sayings

_LEADS_ON = (
    lexicon.DETERMINERS - {"her", "this"}
    | lexicon.AUXILIARIES
    | lexicon.TO_BE
    | frozenset("of and or to for with from at into by".split())
)
_ADVERBS = lexicon.TIMES | {"also", "still", "just", "already"}
_BINDS_BACK = lexicon.RELATIVES | {"of", "than", "or"}
_OPENS_PHRASE = (
    lexicon.PREPOSITIONS | lexicon.SUBORDINATORS | lexicon.TIMES | {"and", "according", "this"}
)


def may_end_before(words: Words, place: int) -> bool:
    """Whether a phrase ends here, so that the rest of its clause may go."""
    before, word = words[place - 1], words[place]
    if word == ",":
        return not _is_inner_comma(words, place)
    if words.is_break(place - 1) or words.is_mark(place):
        return True
    if (
        word in lexicon.TIMES
        and words[words.first(place, lexicon.PREPOSITIONS | lexicon.BREAKS)] == "of"
    ):
        return False  # "the arrest last week of four men"
    if before in _LEADS_ON or before.endswith("'s") or word in _BINDS_BACK:
        return False
    if before in lexicon.SPANS_OF_TIME and word in ("after", "before", "ahead", "into"):
        return False
    if (
        words.is_verb(place - 1)
        and not words.is_verb(place - 2)
        and _is_participle(words, place - 1)
    ):
        return False  # "the race held" needs its "on Sunday"
    return word in _OPENS_PHRASE or word.endswith(("ing", "ed", "ly")) or words.is_number(place)


def unsafe_gaps(words: Words, kept: set[int]) -> Iterator[range]:
    content = sorted(place for place in kept if not words.is_mark(place))
    if not content:
        return
    if not _is_safe_opening(words, content[0]):
        yield range(content[0])
    for before, after in pairwise(content):
        if not _is_safe_inside(words, before + 1, after):
            yield range(before + 1, after)
    if not may_end_before(words, content[-1] + 1):
        yield range(content[-1] + 1, words.clause_end(content[-1] + 1))


def _is_inner_comma(words: Words, comma: int) -> bool:
    """One before the end of a list, or one within a name, as in "an Erie, Pennsylvania school"."""
    after_name = words.next(comma + 1, lambda place: not words.is_name(place))
    goes_on = not (
        words.is_grammar(after_name)
        or words.is_verb(after_name)
        or words[after_name] in _OPENS_PHRASE
    )
    is_within_name = words.is_name(comma - 1) and after_name > comma + 1 and goes_on
    is_in_list = words[words.clause_end(comma) + 1] == "and" and not words.is_verb(comma + 1)
    return is_within_name or is_in_list or words[comma + 1] == "and"


def _is_participle(words: Words, verb: int) -> bool:
    """A verb is likely no main verb if its clause has another."""
    clause = range(words.clause_start(verb), words.clause_end(verb))
    others = (place for place in clause if not verb - 3 <= place <= verb)
    stop = words.first(verb, lexicon.SUBORDINATORS | lexicon.RELATIVES | {"and"})
    return words[verb] not in lexicon.AUXILIARIES and any(
        words.is_verb(place) and place < stop for place in others
    )


def _has_main_verb(words: Words, stop: int) -> bool:
    before_relative = range(words.subject, min(stop, words.first(words.subject, lexicon.RELATIVES)))
    return any(map(words.is_verb, before_relative))


def _are_modifiers(words: Words, start: int, stop: int) -> bool:
    """Adjectives, adverbs and titles before a word that stays."""
    return not any(
        words.is_verb(place)
        or (words.is_grammar(place) and not words.is_mark(place) and words[place] != "the")
        for place in range(start, stop)
    )


def _is_adverb(words: Words, place: int) -> bool:
    return words[place].endswith("ly") or words[place] in _ADVERBS


def _may_lose_modifiers(words: Words, start: int, stop: int) -> bool:
    """Not from "all Arctic drilling", nor from "the late Ted Lind", nor the article itself."""
    before = words.lower[max(0, start - 2) : start]
    strands_the = before[-1:] == ["the"] and words.is_name(stop) and not words.is_name(start)
    strands_of = before[-1:] == ["of"] and words.is_name(start)  # "president of [Egypt] Ana Lind"
    loses_the = words[start] == "the" and not words.is_name(stop)
    is_broken = strands_the or strands_of or loses_the or words[stop - 1] == "("
    return not is_broken and lexicon.UNIVERSALS.isdisjoint(before)


def _is_safe_opening(words: Words, first: int) -> bool:
    """What goes is a preamble, a source, or a title before a name."""
    has_preamble = words.subject or not any(map(words.is_verb, range(first)))
    starts = [words.clause_start(first)] if has_preamble else []
    for verb in sayings(words, trailing=False):
        starts += [
            place + 1
            for place in range(verb, first)
            if place == verb or words[place] in {"that", *lexicon.TIMES}
        ]
    return any(start <= first and _are_modifiers(words, start, first) for start in (0, *starts))


def _is_safe_inside(words: Words, start: int, stop: int) -> bool:
    gap = range(start, stop)
    if words[start] == "(" and words.phrase(stop - 1, stop).startswith(")"):
        return True
    breaks = [place for place in gap if words.is_break(place)]
    if not breaks:
        if words.phrase(start, stop) == "that" or all(_is_adverb(words, place) for place in gap):
            return True
        if _are_modifiers(words, start, stop) and not words.is_grammar(stop):
            return _may_lose_modifiers(words, start, stop)
        resumes = words.is_grammar(stop) or words.is_verb(stop) or words[stop] in _OPENS_PHRASE
        is_phrase = words[start] in _OPENS_PHRASE - {"and"} and not any(map(words.is_verb, gap))
        return (
            is_phrase
            and resumes
            and words[stop] not in _BINDS_BACK
            and may_end_before(words, start)
        )
    if start < words.subject < breaks[-1] or not may_end_before(words, start):
        return False
    tail = breaks[-1] + 1
    if tail < stop or tail == words.subject:
        return _are_modifiers(words, tail, stop)
    if any(stop <= verb < words.clause_end(stop) for verb in sayings(words, trailing=True)):
        return True
    # An aside after the main verb belongs to the words just before it, which are gone.
    is_aside = words[stop] in lexicon.RELATIVES or (
        words.is_verb(stop) and breaks[0] > start and _has_main_verb(words, start)
    )
    return not (is_aside or words.is_name(stop))

"""Keeps the speaker of an accusation, a denial or an opinion. A plain fact may lose its source."""

from collections.abc import Iterator

from . import lexicon
from .sentence import Words
from .tie import Tie, at

_ENDS_SPEAKER = lexicon.RELATIVES | lexicon.TIMES | {"on", "in"}


def sayings(words: Words, *, trailing: bool) -> Iterator[int]:
    """The verbs of saying that follow their claim, or those that lead it."""
    for verb in words.among(lexicon.SAYING):
        is_other_sense = words[verb - 1] in lexicon.DETERMINERS | {"newly"} or (
            words[verb] == "found" and words[verb - 1] in lexicon.TO_BE
        )
        is_according = words[verb] == "according"
        if is_other_sense or not (words.raw[verb].islower() or is_according):
            continue
        if is_according:
            follows_claim = verb > 3
        elif any(
            span.stop == words.clause_start(verb) or span.stop + 1 == words.clause_start(verb)
            for span in words.enclosed
            if words[span.start] in "\"'"
        ):
            follows_claim = True
        else:
            rest = range(verb + 1, words.clause_end(verb))
            leads_claim = any(
                words[place] == "that" or (words.is_verb(place) and place > verb + 1)
                for place in rest
            )
            leads_claim &= (
                not words.is_break(verb - 1) or words[verb + 1] not in lexicon.PREPOSITIONS
            )
            follows_claim = not leads_claim and any(
                map(words.is_verb, range(words.clause_start(verb)))
            )
            follows_claim |= (
                words.clause_start(verb) > 0
                and words.clause_end(verb) == words.end
                and len(rest) < 4
            )
        if follows_claim == trailing:
            yield verb


def leading_speakers(words: Words) -> Iterator[Tie]:
    """Once the verb must stay, the model keeps its subject unasked."""
    for verb in sayings(words, trailing=False):
        claim = range(verb + 1, words.end)
        if (that := words.first(verb, lexicon.BREAKS | {"that"})) < words.end and words[
            that
        ] == "that":
            yield Tie(
                at(verb), at(min(words.next(that, words.is_verb), words.end - 1))
            )  # something was said
        if words[verb] == "according":
            speaker = range(verb, min(words.clause_end(verb) + 1, words.end))
            if _matters(words, verb, speaker, claim):
                yield Tie(claim, speaker)
        elif _matters(words, verb, range(words.clause_start(verb), verb), claim):
            is_main_verb = not any(map(words.is_verb, range(words.clause_start(verb), verb - 2)))
            yield Tie(claim if is_main_verb else range(verb + 1, words.clause_end(verb)), at(verb))


def trailing_speakers(words: Words) -> Iterator[Tie]:
    for verb in sayings(words, trailing=True):
        start, stop = verb if words[verb] == "according" else words.clause_start(verb), verb + 1
        if start == verb and verb + 1 in (
            words.clause_end(verb),
            words.first(verb, lexicon.PREPOSITIONS - {"to"}),
        ):
            start = words.clause_start(words.clause_start(verb - 1) - 1)  # "Lind, the mayor, said"
        elif start == verb or words[verb] in ("told", "tells"):  # the speaker or the hearer follows
            stop = words.next(
                verb + 3, lambda place: words[place] in _ENDS_SPEAKER or words.is_verb(place)
            )
            stop = min(stop, words.clause_end(verb))
        yield Tie(at(verb), range(start, stop))
        if _matters(words, verb, range(start, stop), range(start)):
            yield Tie(range(start), range(start, stop))


def _matters(words: Words, verb: int, speaker: range, claim: range) -> bool:
    is_plain_source = any(words[place] in lexicon.NEUTRAL_SOURCES for place in speaker)
    is_contentious = any(
        words[place] in lexicon.CONTENTIOUS or '"' in words[place] for place in claim
    )
    is_contentious |= any(
        words[place] == "killed" and words[place - 1] in ("has", "have", "had") for place in claim
    )
    return words[verb] not in lexicon.NEUTRAL_SAYING or not is_plain_source or is_contentious

"""Brings back what the kept words depend on, and mends the punctuation around the gaps."""

from itertools import pairwise

from . import lexicon
from .far import far_ties
from .gaps import unsafe_gaps
from .near import near_ties
from .sentence import Words
from .speakers import sayings

_FEWEST_CONTENT_WORDS = 5


def restore(words: Words, kept: set[int]) -> set[int]:
    """The least that holds these words, breaks no tie and leaves no broken phrase."""
    ties, kept = [*near_ties(words), *far_ties(words)], set(kept)
    while True:
        needed = {place for scope, needs in ties if not kept.isdisjoint(scope) for place in needs}
        needed |= _after_articles(words, kept)
        if needed <= kept:
            needed = {place for gap in unsafe_gaps(words, kept) for place in gap}
        if needed <= kept:
            needed = _more_substance(words, kept)
        if needed <= kept:
            return kept
        kept |= needed


def _more_substance(words: Words, kept: set[int]) -> set[int]:
    """Brings back the first deleted phrase, since "A website was created" is true and useless."""
    if not kept or sum(not words.is_grammar(place) for place in kept) >= _FEWEST_CONTENT_WORDS:
        return set()
    for start in range(min(kept) + 1, words.end):
        stop = min(words.next(start, kept.__contains__), words.clause_end(start))
        if start - 1 in kept and start < stop and not words.is_mark(start):
            return set(range(start, stop))
    return set()


def _after_articles(words: Words, kept: set[int]) -> set[int]:
    """Keeps "an attractive mix" from becoming "an mix"."""
    needed = set()
    for place in kept:
        if words[place] in ("a", "an") and place + 1 not in kept:
            following = words.next(place + 1, kept.__contains__)
            if words.is_number(following) or (words[following][:1] in "aeiou") != (
                words[place] == "an"
            ):
                needed.update(range(place, following))
    return needed


def punctuate(words: Words, kept: set[int]) -> list[int]:
    """The kept words, with the marks that still have something to do."""
    content = sorted(place for place in kept if not words.is_mark(place))
    if not content:
        return []
    paired = {place for span in words.enclosed for place in (span[0], span[-1])}
    result = set(content)
    for span in words.enclosed:
        if not result.isdisjoint(span):
            result.update(place for place in (span[0], span[-1]) if words.is_mark(place))

    for before, after in pairwise(content):
        gap = range(before + 1, after)
        if all(map(words.is_mark, gap)):  # nothing was deleted here
            result.update(gap)
        elif not any("," in words[place] for place in result.intersection(gap)):
            result.update(_break_to_keep(words, gap, content))
    closing = [place for place in range(words.end, words.count) if place not in paired]
    is_to_the_end = content[-1] == words.end - 1
    if is_to_the_end:
        result.update(closing)
    elif not words[max(result)].endswith("."):  # as "p.m." does
        result.update([place for place in closing if words[place] == "."][:1])
    return sorted(result)


def _break_to_keep(words: Words, gap: range, content: list[int]) -> list[int]:
    """The gap's last comma or dash, unless it closed an aside: "The jewel[, a diamond,] fetched"."""
    breaks = [place for place in gap if words[place] in (",", ";", ":", "–", "—", "--")]
    if not breaks:
        return []
    after = gap.stop
    is_speaker = any(
        verb == after or (after < verb < words.clause_end(after) and not words.is_verb(after))
        for verb in sayings(words, trailing=True)
    )
    opens_clause = words.clause_start(after) == words.subject or words[after] in ("but", "which")
    aside = words.clause_start(gap.start - 1)
    closes_kept_aside = (
        aside > max(words.subject, content[0])
        and words[aside - 1] != ":"
        and (words.is_verb(after) or not words.is_grammar(after))
    )
    carries_on = (
        words.is_verb(after) or words[after] in lexicon.PREPOSITIONS | lexicon.SUBORDINATORS
    )
    carries_on |= breaks[-1] + 1 < after and words.raw[after].islower()  # "a poor[, single] mother"
    needs_break = is_speaker or opens_clause or closes_kept_aside or words[after].endswith("ing")
    return breaks[-1:] if needs_break or (len(breaks) == 1 and not carries_on) else []

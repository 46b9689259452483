"""Brings back what the kept words depend on, and mends the punctuation around the gaps."""

from itertools import pairwise

from . import lexicon
from .far import far_ties
from .near import near_ties
from .sentence import Words

_FEWEST_CONTENT_WORDS = 5


def restore(words: Words, kept: set[int]) -> set[int]:
    """The least that holds these words and breaks no tie."""
    ties, kept = [*near_ties(words), *far_ties(words)], set(kept)
    while True:
        needed = {place for scope, needs in ties if not kept.isdisjoint(scope) for place in needs}
        needed |= _after_articles(words, kept)
        if needed <= kept:
            needed = _more_substance(words, kept)
        if needed <= kept:
            return kept
        kept |= needed


def _more_substance(words: Words, kept: set[int]) -> set[int]:
    """ "A website was created" is true and useless: the first phrase that was deleted returns."""
    if not kept or sum(not words.is_grammar(place) for place in kept) >= _FEWEST_CONTENT_WORDS:
        return set()
    for start in range(min(kept) + 1, words.end):
        stop = min(words.next(start, kept.__contains__), words.clause_end(start))
        if start - 1 in kept and start < stop and not words.is_mark(start):
            return set(range(start, stop))
    return set()


def _after_articles(words: Words, kept: set[int]) -> set[int]:
    """ "an attractive mix" must not become "an mix"."""
    needed = set()
    for place in kept:
        if words[place] in ("a", "an") and place + 1 not in kept:
            following = words.next(place + 1, kept.__contains__)
            if (words[following][:1] in "aeiou") != (words[place] == "an"):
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

    in_aside = False
    for before, after in pairwise(content):
        marks = [place for place in range(before + 1, after) if words.is_mark(place)]
        commas = [place for place in marks if words[place] == ","]
        if len(marks) == after - before - 1:  # nothing was deleted here
            result.update(marks)
            in_aside ^= bool(commas)
        elif commas and all(map(words.is_mark, range(commas[-1], after))):
            # A comma that closed a deleted aside goes with it: "The jewel[, a diamond,] fetched".
            resumes = words.is_verb(after) and words[after] not in lexicon.SAYING
            opens_phrase = words[after].endswith("ing") or any(
                words[place] in lexicon.SAYING for place in range(after, words.clause_end(after))
            )
            if in_aside if resumes else commas[-1] in kept or opens_phrase:
                result.add(commas[-1])
                in_aside = not in_aside
    closing = [place for place in range(words.end, words.count) if place not in paired]
    is_to_the_end = content[-1] == words.end - 1
    result.update(
        closing if is_to_the_end else [place for place in closing if words[place] == "."][:1]
    )
    return sorted(result)

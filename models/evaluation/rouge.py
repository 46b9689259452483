"""ROUGE (Lin, 2004), in agreement with ROUGE-1.5.5 and rouge-score, and for any script.

`rougeL` compares two texts as wholes. `rougeLsum` compares them line by line, and is what
ROUGE-1.5.5 and most papers call ROUGE-L.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import chain
from operator import or_
from typing import Literal, NamedTuple

from ..errors import UsageError
from .stemming import Stemming, rouge_tokenizer
from .subsequences import heaviest_common, longest_common, word_masks

DEFAULT_METRICS = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_RUN_POWER = 1.2


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


class Text(NamedTuple):
    lines: list[list[str]]
    words: list[str]


class Overlap(NamedTuple):
    hits: float
    reference: float
    candidate: float


@dataclass(frozen=True)
class Rouge:
    """With several references, `average` pools their counts and `best` takes the best recall."""

    metrics: tuple[str, ...] = DEFAULT_METRICS
    stemming: Stemming = "rouge-score"
    references: Literal["average", "best"] = "average"

    def __post_init__(self) -> None:
        for metric in self.metrics:
            _measure(metric)

    def __call__(
        self, candidate: str, references: Sequence[str], language: str | None = "en"
    ) -> dict[str, Score]:
        """Texts have one sentence a line."""
        tokenize = rouge_tokenizer(self.stemming, language)
        split = ([tokenize(line) for line in text.split("\n")] for text in (candidate, *references))
        ours, *theirs = (Text(lines, list(chain.from_iterable(lines))) for lines in split)
        return {
            metric: self._score([_measure(metric)(reference, ours) for reference in theirs], metric)
            for metric in self.metrics
        }

    def _score(self, overlaps: list[Overlap], metric: str) -> Score:
        if self.references == "best":
            overlaps = [max(overlaps, key=lambda overlap: overlap.hits / (overlap.reference or 1))]
        hits = sum(overlap.hits for overlap in overlaps)
        if not hits:
            return Score(0.0, 0.0, 0.0)
        # For ROUGE-W, ROUGE-1.5.5 weighs a reference's size twice. Published figures rest on that.
        power = _RUN_POWER if metric == "rougeW" else 1
        precision = (hits / sum(overlap.candidate**power for overlap in overlaps)) ** (1 / power)
        recall = (hits / sum(overlap.reference**power for overlap in overlaps)) ** (1 / power)
        return Score(precision, recall, 2 * precision * recall / (precision + recall))


@cache
def _measure(metric: str) -> Callable[[Text, Text], Overlap]:
    if metric in (named := {"rougeL": _whole, "rougeLsum": _by_line, "rougeW": _weighted}):
        return named[metric]
    if match := re.fullmatch(r"rouge([1-9])", metric):
        return partial(_shared, partial(_grams, size=int(match[1])))
    if match := re.fullmatch(r"rougeS(U?)(\d*)", metric):
        gap = int(match[2]) if match[2] else None
        return partial(_shared, partial(_skip_bigrams, gap=gap, with_words=bool(match[1])))
    raise UsageError(
        f"unknown metric {metric!r}: choose from rouge1 to rouge9, rougeL, rougeLsum, rougeW,"
        " and rougeS or rougeSU with an optional gap, as in rougeSU4"
    )


def _shared(
    units: Callable[[list[str]], Sequence[object]], reference: Text, candidate: Text
) -> Overlap:
    theirs, ours = Counter(units(reference.words)), Counter(units(candidate.words))
    hits = sum(min(theirs[unit], ours[unit]) for unit in theirs.keys() & ours.keys())
    return Overlap(hits, theirs.total(), ours.total())


def _grams(words: list[str], size: int) -> Sequence[object]:
    return (
        words if size == 1 else list(zip(*(words[start:] for start in range(size)), strict=False))
    )


def _skip_bigrams(words: list[str], gap: int | None, with_words: bool) -> Sequence[object]:
    distances = range(1, len(words) if gap is None else gap + 2)
    pairs = [pair for distance in distances for pair in zip(words, words[distance:], strict=False)]
    return [*pairs, *words[:-1]] if with_words else pairs  # ROUGE-1.5.5 leaves out the last word


def _whole(reference: Text, candidate: Text) -> Overlap:
    matched = longest_common(word_masks(reference.words), len(reference.words), candidate.words)
    return Overlap(matched.bit_count(), len(reference.words), len(candidate.words))


def _by_line(reference: Text, candidate: Text) -> Overlap:
    matched: list[str] = []
    for line in reference.lines:
        masks = word_masks(line)
        union = reduce(or_, (longest_common(masks, len(line), other) for other in candidate.lines))
        matched += (word for place, word in enumerate(line) if union >> place & 1)
    available = Counter(candidate.words)
    hits = sum(min(count, available[word]) for word, count in Counter(matched).items())
    return Overlap(hits, len(reference.words), len(candidate.words))


def _weighted(reference: Text, candidate: Text) -> Overlap:
    hits, available = 0.0, Counter(candidate.words)
    for line in reference.lines:
        union = reduce(or_, (heaviest_common(line, other, _RUN_POWER) for other in candidate.lines))
        run = 0
        for place, word in enumerate(line):
            if union >> place & 1 and available[word]:
                available[word] -= 1
                run += 1
                if not union >> (place + 1) & 1:
                    hits, run = hits + run**_RUN_POWER, 0
    return Overlap(
        hits, sum(len(line) ** _RUN_POWER for line in reference.lines), len(candidate.words)
    )

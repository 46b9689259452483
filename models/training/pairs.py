"""What a writer of abstracts learns from: just the input that the job will give it, and a target."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..abstractive.style import FallbackError, Style
from ..errors import RejectedError, UsageError
from ..evaluation.example import Example
from ..evaluation.labels import references_by_section
from ..extractive.brief import Brief
from ..extractive.extractor import Extractor
from ..text.datelines import dateline_length
from ..text.document import tidy
from ..text.language import detect_language, language_code
from ..text.words import words

_LONGEST_SENTENCE = 500  # characters; to condense a longer text is to condense its main event
_STRAY_SHARE = 0.02
_UNSUITED = "is empty, too short or too long, or has a summary that the style could not write"


class Pair(NamedTuple):
    source: list[int]
    target: list[int]


def style_shown_by(examples: Sequence[Example]) -> str:
    """`condensed` if most summaries are a sentence with words deleted, else `free`."""

    def only_deletes(example: Example) -> bool:
        start, end = example.main_event[0] if example.main_event else (0, _LONGEST_SENTENCE)
        remaining = iter(words(example.text[start:end]))
        return all(word in remaining for word in words(example.references[0]))

    return "condensed" if 2 * sum(map(only_deletes, examples)) > len(examples) else "free"


def languages_of(examples: Sequence[Example]) -> list[str]:
    """Those that are more than a stray."""
    counts = Counter(
        language_code(each.language) or detect_language(each.text) for each in examples
    )
    return sorted(
        name for name, count in counts.items() if name and count >= _STRAY_SHARE * len(examples)
    )


def pairs_of(examples: Sequence[Example], style: Style, longest_target: int) -> list[Pair]:
    """A longer target is cut to its sentences that fit, so that the model still learns to end."""
    pairs, left_out = [], 0
    for example in examples:
        count = len(pairs)
        for brief, summary in _briefs(example, style) if example.references else ():
            lines = [
                line if not line[-1].isalnum() else f"{line}."
                for line in map(tidy, summary.splitlines())
                if line
            ]
            with suppress(FallbackError):
                targets = (
                    style.target_ids(
                        brief, " ".join(lines[:size]) if len(lines) > 1 else tidy(summary)
                    )
                    for size in range(len(lines), 0, -1)
                )
                if target := next(
                    (target for target in targets if len(target) <= longest_target), None
                ):
                    pairs.append(Pair(style.input_ids(brief), target))
        left_out += bool(example.references) and len(pairs) == count
    if not pairs:
        raise UsageError(f"no text of the data suits this style: each {_UNSUITED}")
    if left_out:
        logging.getLogger(__name__).warning("left out %d texts: each %s", left_out, _UNSUITED)
    return pairs


def _briefs(example: Example, style: Style) -> Iterator[tuple[Brief, str]]:
    reference = example.references[0]
    if not style.writes_by_section and (sentence := _labelled_sentence(example)):
        yield Brief(example.language, example.title, [sentence], [0]), reference
        return
    with suppress(RejectedError):
        document = example.document()
        parts = style.parts(Extractor()(document).brief)
        summaries = references_by_section(document, reference) if len(parts) > 1 else [reference]
        yield from zip(parts, summaries, strict=True)


def _labelled_sentence(example: Example) -> str | None:
    """The one that the summary was cut from, if the example says which."""
    if not example.main_event:
        return tidy(example.text) if len(example.text) <= _LONGEST_SENTENCE else None
    sentence = tidy(example.text[slice(*example.main_event[0])])
    return sentence[dateline_length(sentence, example.text) :]

"""Tells the line breaks that end a paragraph from those that only wrap it."""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

_LINE = re.compile(r"\S[^\n\r\u2028\u2029]*")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r[^\S\r]*+\r|\u2029")
_CLOSED = re.compile(r"""[.!?…:。！？]["'”’»)\]]*+$""")
_DANGLING = re.compile(r"(?:,|\s(?:the|an?|of|and|or|to|by|with|from|that))$")
_BULLET = re.compile(r"[-*•]\s|\(?\w{1,3}\)\s")
_WRAP_WIDTHS = range(40, 121)


def paragraphs(text: str) -> Iterator[Span]:
    """Spans of the lines, with hard-wrapped ones joined. None starts or ends with a space."""
    lines = [(m.start(), m.start() + len(m[0].rstrip())) for m in _LINE.finditer(text)]
    if not lines:
        return
    full = _full_line_length(text, lines)
    start = lines[0][0]
    for (line_start, end), (next_start, next_end) in pairwise(lines):
        ending = text[max(line_start, end - 8) : end]
        wraps = (
            end - line_start >= full
            or _DANGLING.search(ending)
            # Lines that all start in lower case are a list of remarks, not one sentence.
            or (
                text[next_start].islower()
                and not text[start].islower()
                and not _CLOSED.search(ending)
            )
        )
        if (
            not wraps
            or _BLANK_LINE.search(text, end, next_start)
            or _BULLET.match(text, next_start, next_end)
        ):
            yield start, end
            start = next_start
    yield start, lines[-1][1]


def _full_line_length(text: str, lines: list[Span]) -> float:
    """From what length a line was cut by a margin. Infinite unless the text is hard-wrapped."""
    width = max(end - start for start, end in lines)
    if width not in _WRAP_WIDTHS:
        return float("inf")
    full = 0.75 * width
    open_lines = [end - start for start, end in lines[:-1] if not _CLOSED.search(text[start:end])]
    wrapped = sum(length >= full for length in open_lines)
    has_sentences = len(open_lines) < len(lines) - 1 or _CLOSED.search(text[slice(*lines[-1])])
    return full if has_sentences and wrapped >= max(2, 0.6 * len(open_lines)) else float("inf")

"""Longest common subsequences, as masks with a bit for each matched word of the reference.

Where several are equally long, the choice is the one that ROUGE-1.5.5 and rouge-score make.
"""

from collections.abc import Sequence


def word_masks(reference: Sequence[str]) -> dict[str, int]:
    masks: dict[str, int] = {}
    for place, word in enumerate(reference):
        masks[word] = masks.get(word, 0) | 1 << place
    return masks


def longest_common(masks: dict[str, int], length: int, candidate: Sequence[str]) -> int:
    """One integer holds a whole column of the usual table (Crochemore et al., 2001)."""
    everything = flat = (1 << length) - 1  # a bit is set where the table does not rise
    columns = []
    for word in candidate:
        if matches := masks.get(word, 0):
            rising = flat & matches
            flat = ((flat + rising) | (flat - rising)) & everything
        columns.append((matches, matches | ~flat))

    matched, remaining = 0, everything
    for matches, stops in reversed(columns):
        if not (stops := stops & remaining):
            break
        last = 1 << (stops.bit_length() - 1)
        matched |= last & matches
        remaining = last - 1 if last & matches else 2 * last - 1
    return matched


def heaviest_common(reference: Sequence[str], candidate: Sequence[str], power: float) -> int:
    """The subsequence in which each unbroken run counts as its length to this power."""
    weights = [[0.0] * (len(candidate) + 1) for _ in range(len(reference) + 1)]
    runs = [0] * (len(candidate) + 1)
    for word, above, row in zip(reference, weights, weights[1:], strict=False):
        runs_above, runs = runs, [0] * len(runs)
        for column, other in enumerate(candidate, 1):
            if word == other:
                run = runs[column] = runs_above[column - 1] + 1
                row[column] = above[column - 1] + run**power - (run - 1) ** power
            else:
                row[column] = max(above[column], row[column - 1])

    matched, line, column = 0, len(reference), len(candidate)
    while line and column:
        if reference[line - 1] == candidate[column - 1]:
            line, column = line - 1, column - 1
            matched |= 1 << line
        elif weights[line - 1][column] >= weights[line][column - 1]:
            line -= 1
        else:
            column -= 1
    return matched

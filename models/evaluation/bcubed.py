"""B-cubed (Bagga and Baldwin, 1998): how well each article's group matches its true one."""

from collections import Counter
from collections.abc import Hashable, Sequence

from .rouge import Score


def bcubed(found: Sequence[Hashable], true: Sequence[Hashable]) -> Score:
    overlaps = Counter(zip(found, true, strict=True))
    found_sizes, true_sizes = Counter(found), Counter(true)
    precision = sum(count**2 / found_sizes[group] for (group, _), count in overlaps.items()) / len(
        found
    )
    recall = sum(count**2 / true_sizes[group] for (_, group), count in overlaps.items()) / len(
        found
    )
    return Score(precision, recall, 2 * precision * recall / (precision + recall))

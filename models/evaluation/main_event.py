"""How well chosen sentences match the marked main event."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..extractive.selection import ranking
from ..text.terms import Floats

_BINS = 5


class MainEventScore(NamedTuple):
    hit: bool  # whether the best sentence is a marked one
    right: int
    chosen: int
    marked: int
    confidence: float | None


def score_main_event(
    is_main: Sequence[bool], scores: Floats, places: list[int], confidence: float | None
) -> MainEventScore:
    right = sum(is_main[place] for place in places)
    return MainEventScore(is_main[ranking(scores)[0]], right, len(places), sum(is_main), confidence)


def main_event_figures(scores: Sequence[MainEventScore]) -> dict[str, float]:
    """From 0 to 100. F1 pools all sentences. An article with no event counts only for confidence."""
    figures = {}
    if with_event := [score[:4] for score in scores if score.marked]:
        hits, right, chosen, marked = np.sum(with_event, axis=0)
        figures["main_event_hit"] = 100 * hits / len(with_event)
        figures["main_event_f1"] = 200 * right / (chosen + marked)
    if stated := sorted(
        (score.confidence, score.hit) for score in scores if score.confidence is not None
    ):
        # The gap between confidence and hit rate, in equal groups from the least sure to the surest.
        errors = np.array([confidence - hit for confidence, hit in stated])
        figures["calibration_error"] = (
            100 * sum(abs(group.sum()) for group in np.array_split(errors, _BINS)) / len(errors)
        )
        figures["brier"] = 100 * np.mean(errors**2)
    return {name: float(value) for name, value in figures.items()}

"""From each article's outcomes to one set of figures a method."""

from collections.abc import Sequence

import numpy as np

from ..abstractive.style import GENERATED, TITLE
from ..text.terms import Floats
from .evaluator import Result
from .main_event import main_event_figures
from .statistics import interval, paired_p_value

Figures = dict[str, float]

HIT, FACTS = "main_event_hit", "has_all_facts"
TYPE_TOKEN_GROUPS = (
    "low_ttr",
    "middle_ttr",
    "high_ttr",
)  # thirds, from the most repetitive articles up


def compare(results: Sequence[Result], baseline: str, seed: int) -> dict[str, Figures]:
    """Scores run from 0 to 100. A metric's own name holds its F score."""
    ratios = np.array([result.type_token_ratio for result in results])
    base = _per_article(results, baseline)
    table = {}
    for method in results[0].outcomes:
        outcomes = [result.outcomes[method] for result in results]
        figures: Figures = {"articles": len(results)}
        for metric, values in _per_article(results, method).items():
            known = ~np.isnan(values)
            figures[metric] = float(values[known].mean())
            figures[f"{metric}_low"], figures[f"{metric}_high"] = interval(values[known], seed)
            if method != baseline and metric in base:
                figures[f"{metric}_p"] = paired_p_value((values - base[metric])[known], seed)
            groups = np.array_split(
                values[known][np.argsort(ratios[known], kind="stable")], len(TYPE_TOKEN_GROUPS)
            )
            figures |= {
                f"{metric}_{name}": float(group.mean())
                for name, group in zip(TYPE_TOKEN_GROUPS, groups, strict=True)
                if len(group)
            }
        if rouges := [outcome.rouge for outcome in outcomes if outcome.rouge]:
            for metric in rouges[0]:
                precision, recall, _ = 100 * np.mean([rouge[metric] for rouge in rouges], axis=0)
                figures |= {
                    f"{metric}_precision": float(precision),
                    f"{metric}_recall": float(recall),
                }
        if events := [outcome.main_event for outcome in outcomes if outcome.main_event]:
            figures |= main_event_figures(events)
        if statuses := [each.abstract_status for each in outcomes if each.abstract_status]:
            figures |= {
                name: 100 * statuses.count(name) / len(statuses) for name in (GENERATED, TITLE)
            }
        if lengths := [outcome.words for outcome in outcomes if outcome.words is not None]:
            figures["words"] = sum(lengths) / len(lengths)
        if times := [outcome.seconds for outcome in outcomes if outcome.seconds is not None]:
            figures["ms"] = 1000 * sum(times) / len(times)
        table[method] = figures
    return table


def _per_article(results: Sequence[Result], method: str) -> dict[str, Floats]:
    """NaN where an article has no answer of that kind."""
    values: dict[str, Floats] = {}
    for place, result in enumerate(results):
        rouge, main_event, _, has_all_facts, *_ = result.outcomes[method]
        scores = {metric: score.f for metric, score in (rouge or {}).items()}
        if main_event and main_event.marked:
            scores[HIT] = main_event.hit
        if has_all_facts is not None:
            scores[FACTS] = has_all_facts
        for metric, score in scores.items():
            if metric not in values:
                values[metric] = np.full(len(results), np.nan)
            values[metric][place] = 100 * score
    return values

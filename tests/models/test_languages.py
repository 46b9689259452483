import math
import random

import numpy as np
from mainevent.models.evaluation.bcubed import bcubed
from mainevent.models.stories import languages
from mainevent.models.stories.languages import Meaning, join_languages


def meaning(story, event, language, day=math.nan):
    """Its vector is the event's, plus the language's and some noise."""
    parts = [
        np.random.default_rng(seed).normal(size=384)
        for seed in ([0, event], [1, *language.encode()], [2, story])
    ]
    vector = (parts[0] + 0.3 * parts[1] + 0.4 * parts[2]).astype("<f2").tobytes()
    return Meaning(story, language, day, vector)


def test_events_join_without_all_pairs_and_in_any_order(monkeypatch):
    monkeypatch.setattr(languages, "_LEAF", 100)
    meanings = [meaning(story, story // 3, ("en", "de", "zh")[story % 3]) for story in range(600)]
    joined = join_languages(meanings)
    score = bcubed([joined.get(n, n) for n in range(600)], [n // 3 for n in range(600)])
    assert (score.precision, score.recall > 0.95) == (1, True)
    random.Random(0).shuffle(meanings)
    assert join_languages(meanings) == joined


def test_two_stories_of_one_language_stay_apart():
    assert len(join_languages([meaning(1, 0, "en"), meaning(2, 0, "en"), meaning(3, 0, "de")])) == 1
    assert join_languages([meaning(1, 0, "en"), meaning(2, 0, "en")]) == join_languages([]) == {}


def test_stories_far_apart_in_time_stay_apart():
    found = [join_languages([meaning(1, 0, "en", 0), meaning(2, 0, "de", day)]) for day in (1, 30)]
    assert found == [{2: 1}, {}]


def test_an_id_in_use_is_never_given_up():
    both = [meaning(1, 0, "en"), meaning(2, 0, "de")]
    assert (join_languages(both, {2}), join_languages(both, {1, 2})) == ({1: 2}, {})

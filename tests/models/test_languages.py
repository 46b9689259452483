import math
import random

import numpy as np
from mainevent.models.evaluation.bcubed import bcubed
from mainevent.models.stories import languages
from mainevent.models.stories.languages import Profile, join_languages


def profile(story, event, language, day=math.nan, *, is_earlier=False):
    """Its vector is the event's, plus the language's and some noise."""
    parts = [
        np.random.default_rng(seed).normal(size=384)
        for seed in ([0, event], [1, *language.encode()], [2, story])
    ]
    vector = (parts[0] + 0.3 * parts[1] + 0.4 * parts[2]).astype("<f2").tobytes()
    return Profile(story, language, day, day, vector, is_earlier)


def test_events_join_without_all_pairs_and_in_any_order(monkeypatch):
    monkeypatch.setattr(languages, "_LEAF", 100)
    profiles = [profile(story, story // 3, ("en", "de", "zh")[story % 3]) for story in range(600)]
    joined = join_languages(profiles)
    score = bcubed([joined.get(n, n) for n in range(600)], [n // 3 for n in range(600)])
    assert (score.precision, score.recall > 0.95) == (1, True)
    random.Random(0).shuffle(profiles)
    assert join_languages(profiles) == joined


def test_two_stories_of_one_language_stay_apart():
    assert len(join_languages([profile(1, 0, "en"), profile(2, 0, "en"), profile(3, 0, "de")])) == 1
    assert join_languages([profile(1, 0, "en"), profile(2, 0, "en")]) == join_languages([]) == {}


def test_stories_far_apart_in_time_stay_apart():
    found = [join_languages([profile(1, 0, "en", 0), profile(2, 0, "de", day)]) for day in (1, 30)]
    assert found == [{2: 1}, {}]


def test_an_id_in_use_is_never_given_up():
    new, earlier = profile(1, 0, "en"), profile(2, 0, "de", is_earlier=True)
    assert join_languages([new, earlier]) == {1: 2}
    assert join_languages([new._replace(is_earlier=True), earlier]) == {}

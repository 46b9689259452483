import random

import numpy as np
import pytest
from mainevent.models import UsageError
from mainevent.models.evaluation.main_event import MainEventScore, main_event_figures
from mainevent.models.evaluation.oracle import oracle_sentences
from mainevent.models.evaluation.rouge import DEFAULT_METRICS, Rouge
from mainevent.models.evaluation.statistics import interval, paired_p_value
from mainevent.models.evaluation.stemming import rouge_tokenizer
from mainevent.models.text.document import Document
from rouge_score.rouge_scorer import RougeScorer


def score(metric, candidate, *references, **options):
    return Rouge((metric,), **options)(candidate, references)[metric]


def test_rouge_agrees_with_rouge_score_on_ascii():
    vocabulary = (
        "the a skies dying Rains rained agreement police killed gun-man 3.5 it's x_y \n \n ,".split(
            " "
        )
    )
    generator, peer = random.Random(0), RougeScorer([*DEFAULT_METRICS, "rouge3"], use_stemmer=True)
    for _ in range(400):
        candidate, reference = (
            " ".join(generator.choices(vocabulary, k=generator.randrange(40))) for _ in "ab"
        )
        ours = Rouge((*DEFAULT_METRICS, "rouge3"))(candidate, [reference])
        for metric, expected in peer.score(reference, candidate).items():
            assert ours[metric] == pytest.approx(tuple(expected)), (metric, candidate, reference)


def test_sentence_order_matters_only_to_rouge_l():
    scores = Rouge()("Roads shut.\nRain fell.", ["Rain fell.\nRoads shut."])
    assert (scores["rougeL"].f, scores["rougeLsum"].f) == (0.5, 1.0)


def test_skip_bigrams():
    reference = "police killed the gunman"
    assert score("rougeS", "the gunman police killed", reference).f == pytest.approx(2 / 6)
    assert score("rougeS", "gunman the killed police", reference).f == 0
    assert score("rougeSU", "gunman the killed police", reference).f == pytest.approx(2 / 9)
    assert score("rougeS0", "police the gunman", reference).recall == pytest.approx(1 / 3)


def test_rouge_w_prefers_unbroken_runs():
    unbroken, scattered = (
        score("rougeW", "a b c d e f g", text) for text in ("a b c d h i k", "a h b k c i d")
    )
    assert unbroken.precision == pytest.approx(4 / 7)
    assert unbroken.recall == pytest.approx(4 / 7**1.2)
    assert scattered.precision == pytest.approx(4 ** (1 / 1.2) / 7)


def test_several_references():
    assert score("rouge1", "a b", "a b", "a x y z")[:2] == (3 / 4, 3 / 6)
    assert score("rouge1", "a b", "a x y z", "a b", references="best").f == 1


def test_words_of_any_script_count():
    assert score("rouge1", "地震", "地震发生").recall == 0.5
    assert score("rouge1", "São", "Sêo").f == 0
    assert Rouge(("rouge1",))("pontes", ["ponte"], "pt")["rouge1"].f == 1


def test_the_two_english_stemmers_differ():
    assert rouge_tokenizer("rouge-score", "en")("accidental dying") == ["accident", "die"]
    assert rouge_tokenizer("rouge-1.5.5", "en")("accidental dying") == ["accid", "dy"]


def test_an_unknown_metric_names_the_known():
    with pytest.raises(UsageError, match="rougeLsum"):
        Rouge(("bleu",))


def test_the_oracle_stops_when_nothing_helps():
    document = Document.parse(
        "Wheat prices rose. A bridge reopened. Voters stayed home. The bridge is old."
    )
    assert oracle_sentences(document, ["Voters stayed home as a bridge reopened."]) == [1, 2]
    assert oracle_sentences(document, ["Voters stayed home as a bridge reopened."], 1) == [1]
    assert oracle_sentences(document, ["Nothing shared."]) == []


def test_main_event_figures():
    scores = [MainEventScore(True, 1, 1, 2, 0.9), MainEventScore(False, 1, 2, 1, 0.3)]
    assert main_event_figures(scores) == pytest.approx(
        {"main_event_hit": 50, "main_event_f1": 200 / 3, "calibration_error": 20, "brier": 5}
    )


def test_statistics_match_the_normal_theory():
    values = np.random.default_rng(0).normal(size=400)
    values = (values - values.mean()) / values.std()
    assert interval(values, 0) == pytest.approx((-0.098, 0.098), abs=0.01)
    assert paired_p_value(values + 0.098, 0) == pytest.approx(0.05, abs=0.015)
    assert paired_p_value(np.zeros(9), 0) == 1

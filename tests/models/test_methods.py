"""One contract for every extractive method, then what each is for."""

import pickle

import numpy as np
import pytest
from mainevent.models import UsageError, main_event, summarize
from mainevent.models.extractive.registry import METHODS, method_named
from mainevent.models.extractive.selection import ranking
from mainevent.models.text.document import Document

ODD_TEXTS = [
    "The library reopens on Tuesday.",
    "It is. So was he.",
    "Wheat prices rose. A bridge reopened. Voters stayed home.",
    "The vote passed. The vote passed. Turnout was low.",
    "北部海岸发生地震。港口已经关闭。地震没有造成伤亡。",
]


def ranked(method, text):
    return ranking(method_named(method).score(Document.parse(text), 1))


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_gives_one_finite_score_a_sentence(self, method, documents):
        for document in (*documents.values(), *map(Document.parse, ODD_TEXTS)):
            scores = method_named(method).score(document, min(2, len(document)))
            assert scores.shape == (len(document),)
            assert np.isfinite(scores).all()

    def test_scores_the_same_again_and_after_pickling(self, method, documents):
        first = method_named(method).score(documents["storm-1"], 2)
        method_named(method).score(documents["cup"], 2)
        again = pickle.loads(pickle.dumps(method_named(method))).score(documents["storm-1"], 2)
        assert again.tolist() == first.tolist()

    def test_summaries_are_slices_in_reading_order(self, method, articles):
        text = articles["storm-1"]["text"]
        passages = summarize(text, method, 3).sentences
        assert [text[passage.start : passage.end] for passage in passages] == [
            passage.text for passage in passages
        ]
        assert len(passages) == 3
        assert passages == sorted(passages)

    def test_repeats_no_sentence_to_fill_a_summary(self, method):
        assert summarize(ODD_TEXTS[3], method, 5).text == "The vote passed. Turnout was low."

    def test_never_chooses_nothing(self, method):
        for length in ({"words": 1}, {"ratio": 0.01}, {"threshold": 99}):
            assert len(summarize(ODD_TEXTS[2], method, **length).sentences) == 1


def test_frequency_is_the_mean_count_of_non_stop_words():
    document = Document.parse(
        "The dam leaks. The dam and the town wait. Rain falls on the town dam today."
    )
    assert method_named("frequency").score(document, 1).tolist() == [4 / 2, 6 / 3, 8 / 5]
    assert method_named("frequency:max_terms=4").score(document, 1).tolist() == [2, 2, 0]


def test_tfidf_matches_the_textbook_recipe():
    from sklearn.feature_extraction.text import TfidfVectorizer

    sentences = ["Snow fell.", "Train stop.", "Snow stop train, snow shut school."]
    vectorizer = TfidfVectorizer().fit(sentences)
    expected = (
        vectorizer.transform(sentences) @ vectorizer.transform([" ".join(sentences)]).T
    ).toarray()
    scores = method_named("tfidf").score(Document.parse(" ".join(sentences), language="en"), 1)
    assert scores == pytest.approx(expected.ravel())


@pytest.mark.parametrize("method", ["lead", "frequency"])
def test_ties_go_to_the_earlier_sentence(method):
    assert ranked(method, ODD_TEXTS[2]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("length", "expected"),
    [
        ({"n": 2}, "One two three. Four five six seven."),
        ({"words": 5}, "One two three. Eight nine."),
        ({"ratio": 0.8}, "One two three. Four five six seven."),
        ({"threshold": 1}, "One two three."),
    ],
)
def test_lengths(length, expected):
    assert (
        summarize("One two three. Four five six seven. Eight nine.", "lead", **length).text
        == expected
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "best"}, "unknown method 'best': choose from lead"),
        ({"method": "frequency:cap=3"}, "it has max_terms"),
        ({"method": "frequency:max_terms=many"}, "must be a number"),
        ({"n": 0}, "above 0"),
        ({"ratio": 15}, "from 0 to 1"),
        ({"n": 2, "words": 9}, "only one"),
    ],
)
def test_wrong_options_name_the_fix(arguments, message):
    with pytest.raises(UsageError, match=message):
        summarize("The vote passed.", **arguments)


def test_the_main_event_skips_captions_and_datelines(articles):
    event = main_event(articles["storm-1"]["text"], articles["storm-1"]["title"])
    assert event.text.startswith("A storm sank six trawlers at their moorings")
    assert event.sentences[0].text.startswith("PORT ELVAN, March 9")

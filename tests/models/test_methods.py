"""One contract for every extractive method, then what each is for."""

import pickle
import tracemalloc

import numpy as np
import pytest
from mainevent.models import UsageError, main_event, summarize
from mainevent.models.embedding.embedder import Embedder
from mainevent.models.extractive.conceptrank import grades
from mainevent.models.extractive.concepts import induced_concepts
from mainevent.models.extractive.registry import METHODS, method_named
from mainevent.models.extractive.selection import ranking
from mainevent.models.runtime.pretrained import Pretrained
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


@pytest.mark.parametrize("method", METHODS, indirect=True)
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


@pytest.mark.parametrize(
    "method", ["lexrank", "lexrank:continuous=true", "textrank", "conceptrank"]
)
def test_graph_methods_rank_the_hub_first_and_break_ties_by_place(method):
    assert (
        ranked(
            method,
            "Snow fell. Trains stopped. Schools closed. Snow stopped trains and closed schools.",
        )[0]
        == 3
    )
    assert ranked(method, ODD_TEXTS[2]) == [0, 1, 2]


@pytest.mark.parametrize(
    "method", [name for name in METHODS if name not in ("clusters", "bertsum")]
)
def test_a_live_blog_needs_no_matrix_of_all_pairs(method, live_blog):
    method_named(method).score(Document.parse(ODD_TEXTS[2]), 1)  # imports
    tracemalloc.start()
    scores = method_named(method).score(live_blog, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(scores) == 20_000
    assert peak < 20_000**2 / 2


@pytest.fixture(scope="module")
def live_blog():
    return Document.parse(
        " ".join(f"Crew {n} reached street {n % 97} in the flood." for n in range(20_000))
    )


@pytest.mark.parametrize(
    "method",
    ["centroid", "ranker", "clusters", "clusters:algorithm=mixture:pooling=max:layers=last4"],
)
def test_a_near_repeat_is_passed_over(method):
    text = (
        "A storm sank six trawlers at Port Elvan on Monday. The storm sank six trawlers at Port Elvan on Monday night. "
        "Parliament raised the tax on imported wheat. Parliament has raised the tax on all imported wheat."
    )
    summary = summarize(text, method, 2).text
    assert (summary.count("storm"), summary.count("wheat")) == (1, 1)


def test_the_grade_of_similarity():
    weights = np.array([[0.8, 1.0, 0.0], [0.4, 1.0, 0.5]])
    expected = ((0.4 / 0.8 + 0.2 / 0.6) / 2 + 1) / (2 + 3 - 2)
    assert grades(weights, np.array([2, 3]))[0, 1] == pytest.approx(expected)


def test_cue_terms_link_sentences_that_share_no_word(examples):
    text = "Wheat prices rose. A gale blew. Trawlers sank. The storm wrecked fishing boats."
    assert ranked("lexrank", text)[0] == 0
    assert ranked(f"conceptrank:concepts={examples.parent / 'docs/concepts.json'}", text)[0] == 3


def test_induced_concepts_join_inflections_and_typos():
    text = "Wheat prices rose. The goverment fell. Ministers resigned. A government minister left. Governments change."
    assert ranked("conceptrank", text)[0] == 3
    matrix, _ = induced_concepts(
        Document.parse("Parliament voted. Parliament rose. Parlaiment met.", language="en")
    )
    assert matrix.spread[matrix.vocabulary["parliament"]] == 3


def test_a_wrong_concept_file_shows_the_right_shape(tmp_path):
    (tmp_path / "a.json").write_text('{"storm": ["gale"]}')
    with pytest.raises(UsageError, match="cue term"):
        method_named(f"conceptrank:concepts={tmp_path}/a.json")


@pytest.mark.parametrize(("last_layers", "pooling"), [(1, "mean"), (4, "max"), (1000, "cls")])
def test_sentence_vectors_match_transformers(last_layers, pooling):
    import torch
    import transformers

    name = method_named("clusters").model
    folder = Pretrained.find(name).folder
    model, tokenizer = (
        transformers.BertModel.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    sentences = ["A storm sank six trawlers at Port Elvan.", "It rained."]
    exact, quantised = (
        Embedder(name, last_layers, kind).embed(sentences, pooling) for kind in ("float32", "int8")
    )
    for sentence, one, other in zip(sentences, exact, quantised, strict=True):
        layers = model(
            **tokenizer(sentence, return_tensors="pt"), output_hidden_states=True
        ).hidden_states[1:]
        states = torch.stack(layers[-last_layers:]).mean(0)[0].detach().numpy()
        assert one == pytest.approx(
            {"mean": states.mean(0), "max": states.max(0), "cls": states[0]}[pooling], abs=1e-4
        )
        assert np.corrcoef(one, other)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("name", "news"), [("frog", "Biologists have rediscovered"), ("rates-2", "Marovia's central")]
)
@pytest.mark.parametrize("titled", [True, False])
def test_a_delayed_lead_is_found_with_or_without_a_title(articles, name, news, titled):
    assert (
        news in main_event(articles[name]["text"], articles[name]["title"] if titled else None).text
    )


def test_confidence_is_given_only_where_it_was_calibrated(articles):
    assert main_event(articles["storm-1"]["text"]).confidence > 0.9
    assert main_event(articles["library"]["text"]).confidence > 0.9
    assert main_event(articles["ponte"]["text"]).confidence is None

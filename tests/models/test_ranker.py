"""What the shipped ranker has learned, and how its weights are stored."""

import json

import numpy as np
import pytest
from helpers import ROOT
from mainevent.models import MainEventError, main_event, summarize
from mainevent.models.evaluation.facts import has_all_facts
from mainevent.models.extractive.context import Roles
from mainevent.models.extractive.ranker import main_places
from mainevent.models.extractive.ranker_weights import shipped_weights
from mainevent.models.text.titles import without_site_name

NEWS = "A storm sank six trawlers at Port Elvan on Monday."


@pytest.mark.parametrize(
    "furniture",
    [
        "Pictured left, harbour master Ida Renn inspects the trawlers at Port Elvan on Monday.",
        "Ana Tell is a senior reporter at Coast Wire and writes its weekly harbour newsletter.",
    ],
)
def test_a_caption_or_a_blurb_is_neither_event_nor_summary(furniture):
    text = f"{furniture}\n\n{NEWS}\n\nThe port will stay shut for a week."
    assert main_event(text).text == NEWS
    assert furniture not in summarize(text).text


@pytest.mark.parametrize(
    ("scores", "furniture", "places"),
    [
        ([0.9, 0.6, 0.4], [-3, -3, -3], [0, 1]),
        ([0.6, 0.9, 0.1], [3, -3, -3], [1]),
        ([0.2, 0.01, 0.15], [-3, -3, -3], [0, 2]),
        ([0.2, 0.01, 0.05], [-3, -3, -3], [0]),
    ],
)
def test_further_sentences_join_if_likely_or_nearly_as_good_as_a_weak_opening(
    scores, furniture, places
):
    roles = Roles(np.zeros(3), np.zeros(3), np.array(furniture))
    assert main_places(np.array(scores), roles) == places


def test_a_summary_has_the_main_event_at_any_length(articles):
    for article in articles.values():
        best = max(
            main_event(article["text"], article["title"]).sentences, key=lambda each: each.score
        )
        for length in ({"n": 1}, {"n": 3}, {"words": 40}):
            chosen = summarize(article["text"], title=article["title"], **length).sentences
            assert best.start in [passage.start for passage in chosen]


def test_a_sentence_that_dangles_comes_only_with_its_neighbour():
    neighbour = "Harbour master Ida Renn has run the port since 2009."
    dangling = "But she said the storm at Port Elvan sank more trawlers than any she had seen."
    text = f"{NEWS} {neighbour} {dangling} Insurers put the damage at $4 million. Divers start work on Friday."
    for count in (2, 3, 4):
        summary = summarize(text, n=count).text
        assert dangling not in summary or neighbour in summary
    assert dangling in summarize(text, n=5).text


def test_a_ranker_in_format_1_gives_its_scores_as_before(cli, articles, tmp_path):
    stored = ROOT / "tests/stored/ranker-1"
    (tmp_path / "a.json").write_text(
        json.dumps(articles["library"] | {"text": f"{NEWS} Nobody was hurt."})
    )
    event = json.loads(cli("extract", tmp_path / "a.json", "--json", "--model", stored).out)
    assert event["main_event_sentences"][0]["score"] == pytest.approx(0.819, abs=1e-4)
    assert event["confidence"] == pytest.approx(0.9922, abs=1e-4)


def test_a_ranker_in_format_2_gives_its_scores_as_before(cli, tmp_path):
    article = {"title": "Storm sinks boats", "text": f"{NEWS} Nobody was hurt."}
    (tmp_path / "a.json").write_text(json.dumps(article))
    result = cli(
        "extract", tmp_path / "a.json", "--json", "--model", ROOT / "tests/stored/ranker-2"
    )
    event = json.loads(result.out)
    scores = event["main_event_sentences"][0]["score"], event["confidence"]
    assert scores == pytest.approx((0.3897, 0.8768), abs=1e-4)


def test_weights_go_by_name_and_an_unknown_one_is_an_error(tmp_path):
    shipped_weights().write(tmp_path)
    stored = json.loads((tmp_path / "ranker.json").read_text())
    text, folder = f"Nobody was hurt. {NEWS} Divers came.", tmp_path / "other"
    folder.mkdir()
    stored["main_event"] = {"weights": {"is_third": 9}, "bias": -4}
    (tmp_path / "ranker.json").write_text(json.dumps(stored))
    assert summarize(text, f"ranker:model={tmp_path}", 1).text == "Divers came."
    stored["main_event"]["weights"]["rhymes"] = 1
    (folder / "ranker.json").write_text(json.dumps(stored))
    with pytest.raises(MainEventError, match="'rhymes': upgrade"):
        summarize(text, f"ranker:model={folder}")


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        ("Storm sinks six trawlers | Coast Wire", "Storm sinks six trawlers"),
        ("Storm sinks six trawlers :: WXYZ.com", "Storm sinks six trawlers"),
        ("Storm sinks six trawlers - Selda Times - Local", "Storm sinks six trawlers"),
        ("BBC News - Storm sinks six trawlers", None),
        ("Storm sank six trawlers - police", None),
        ("Storm sinks trawlers - and the Times got it wrong", None),
    ],
)
def test_only_a_sites_name_leaves_a_title(title, headline):
    assert without_site_name(title) == (headline or title)


def test_a_fact_is_the_beginning_of_a_word():
    facts = [["rais", "hoist"], ["stars and stripes"], ["o'brien"]]
    assert has_all_facts("O’Brien raised the Stars and Stripes.", facts)
    assert not has_all_facts("O’Brien praised the Stars and Stripes.", facts)

"""Copies, updates and templates, on invented articles."""

import pytest
from mainevent.pipelines import analyze
from templates import TEMPLATES, reports

BLAST = (
    "A blast at a chemical plant in Dunmarket killed {toll} people on Monday, police said. The"
    " explosion tore through a storage hall shortly after the morning shift had begun. Firefighters"
    " from across the region were sent to the site, and residents were told to keep their windows"
    " shut. The plant makes fertiliser and employs about 400 workers. Its owner, Ferrite Chemicals,"
    " said it was helping investigators. The cause of the explosion is not yet known."
)


def blast(id, toll, published, **fields):
    title, text = f"Blast kills {toll} at Dunmarket plant", BLAST.format(toll=toll)
    return {"id": id, "title": title, "text": text, "published": published} | fields


def grouped(records):
    result = analyze(records, abstract=False)
    links = {
        link["id"]: (link["duplicate_of"], link["update_of"])
        for link in result.links.to_pylist()
        if link["duplicate_of"] or link["update_of"]
    }
    return result.stories.to_pylist(), links


def test_the_examples_form_their_stories(articles):
    stories, links = grouped(articles.values())
    assert ([story["size"] for story in stories], links) == ([3, 2, *[1] * 13], {})


@pytest.mark.parametrize("count", [2, 30])
@pytest.mark.parametrize("kind", TEMPLATES)
def test_reports_from_one_template_are_events_of_their_own(kind, count):
    records = list(reports(kind, count))
    copy = records[0] | {"id": "copy", "published": "2026-03-11T01:00Z"}
    stories, links = grouped([*records, copy])
    assert (len(stories), links) == (count, {"copy": (records[0]["id"], None)})


@pytest.mark.parametrize("tolls", [(3, 12, 47), ("three", "twelve", "dozens of")])
def test_a_changed_toll_is_an_update_and_the_story_tells_the_newest(tolls):
    first, second, third = tolls
    [story], links = grouped(
        [
            blast("evening", third, "2026-03-09T19:00Z"),
            blast("morning", first, "2026-03-09T07:00Z"),
            blast("noon", second, "2026-03-09T12:00Z"),
            blast("late reprint", first, "2026-03-09T22:00Z"),
        ]
    )
    assert links == {
        "noon": (None, "morning"),
        "evening": (None, "noon"),
        "late reprint": ("morning", None),
    }
    assert (story["lead_id"], story["copies"]) == ("evening", 1)
    assert all(f" {third} " in story[name] for name in ("headline", "main_event", "summary"))
    assert f" {first} " not in story["summary"]


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("400 workers", "650 workers", None),
        ("on Monday,", "and injured 60 on Monday,", None),
        ("police said", "and its manager has been arrested", "Manager arrested after blast"),
    ],
)
def test_other_changed_facts_make_an_update(old, new, title):
    first, later = blast("first", 3, "2026-03-09T07:00Z"), blast("later", 3, "2026-03-09T19:00Z")
    later |= {"text": later["text"].replace(old, new), "title": title or later["title"]}
    assert grouped([first, later])[1] == {"later": (None, "first")}


@pytest.mark.parametrize(
    ("old", "new"),
    [("3 people", "three people"), ("on Monday", "yesterday"), ("A blast", "SELDA (AP) — A blast")],
)
def test_a_change_of_style_leaves_a_copy(old, new):
    first, later = blast("first", 3, "2026-03-09T07:00Z"), blast("later", 3, "2026-03-10T05:00Z")
    later |= {"text": later["text"].replace(old, new), "title": "5 things to know about the blast"}
    assert grouped([first, later])[1] == {"later": ("first", None)}


def test_versions_whose_order_is_unknown_share_a_story_and_no_link():
    stories, links = grouped([blast("a", 3, "2026-03-09"), blast("b", 47, "2026-03-09T19:00Z")])
    assert (len(stories), links) == (1, {})


def test_the_same_words_with_new_figures_a_month_later_are_another_event():
    stories, links = grouped([blast("a", 3, "2026-03-09"), blast("b", 5, "2026-04-13")])
    assert (len(stories), links) == (2, {})


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ({"published": "2026-03-09T14:00Z"}, {"published": "2026-03-09"}),
        ({"published": "2026-03-09T14:00Z"}, {"published": "2026-03-09T00:00:00"}),
        ({"published": "2026-03-08"}, {"published": "2026-03-09T01:00Z"}),
        ({"published": "2026-03-10"}, {"published": None}),
        ({"source": "Reuters", "published": "2026-03-10"}, {"source": "Isle Echo"}),
        ({"url": "https://www.reuters.com/a", "published": None}, {"source": "Bloomberg"}),
    ],
)
def test_the_original_is_the_agencys_own_or_surely_the_earliest(original, copy):
    wire = blast("original", 3, "2026-03-09T07:00Z")
    wire["text"] = f"DUNMARKET (Reuters) - {wire['text']}"
    assert grouped([wire | {"id": "copy"} | copy, wire | original])[1] == {
        "copy": ("original", None)
    }


@pytest.mark.parametrize("wrong", ["storm-1", "storm-2", "storm-3"])
@pytest.mark.parametrize("day", ["2025-03-09", "2026-09-03", "1970-01-02"])
def test_one_wrong_date_does_not_split_a_story(articles, wrong, day):
    stories, _ = grouped((articles | {wrong: articles[wrong] | {"published": day}}).values())
    assert stories[0]["size"] == 3

import json

import pyarrow.parquet as pq
import pytest
from helpers import manifest, rows
from mainevent.models.extractive.ranker import Ranker
from mainevent.transforms import grouping, members
from mainevent.transforms import stories as story_steps


@pytest.fixture
def feed(articles, tmp_path):
    def feed(name, *ids, **changes):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(articles[each] | changes) + "\n" for each in ids))
        return path

    return feed


def stories(out):
    return (
        pq.read_table(out / "stories")
        .sort_by([("size", "descending"), ("story_id", "ascending")])
        .to_pylist()
    )


def story_of(out):
    return {link["id"]: link["story_id"] for link in rows(out, "links")}


def test_the_tables(run, feed, articles, out):
    copy = feed("copy", "storm-1", id="again", source="Isle Echo", published="2026-03-10")
    assert "Stories    15, with 1 articles" in run(feed("all", *articles), copy).out
    links, (storm, rates, *others) = rows(out, "links"), stories(out)
    assert [(link["shard"], link["record"]) for link in links] == [
        (row["shard"], row["record"]) for row in rows(out)
    ]
    assert {link["id"]: link["duplicate_of"] for link in links if link["duplicate_of"]} == {
        "again": "storm-1"
    }
    assert {link["id"] for link in links if link["story_id"] == storm["story_id"]} == {
        "storm-1",
        "storm-2",
        "storm-3",
        "again",
    }
    assert (storm["size"], storm["copies"], len(storm["sources"]), rates["size"]) == (4, 1, 4, 2)
    assert storm["headline"] in [articles[f"storm-{number}"]["title"] for number in (1, 2, 3)]
    assert storm["summary_sentences"][0]["id"] == storm["lead_id"]
    assert all(
        sentence["text"] in articles[sentence["id"]]["text"]
        for sentence in storm["summary_sentences"]
    )
    events = {event["id"]: event for event in rows(out)}
    assert all(story["summary"] == events[story["lead_id"]]["summary"] for story in others)


def test_the_order_and_the_layout_do_not_matter(cli, feed, articles, tmp_path, monkeypatch):
    cli("run", feed("all", *articles), "-o", tmp_path / "one", "--no-abstract")
    monkeypatch.setattr(story_steps, "ARTICLES_A_PARTITION", 3)
    cli(
        "run",
        *(feed(name, name) for name in reversed(articles)),
        "-o",
        tmp_path / "two",
        "--no-abstract",
        "--workers",
        2,
    )
    one, two = (
        [story | {"summary_sentences": None} for story in stories(tmp_path / name)]
        for name in ("one", "two")
    )
    assert (one, story_of(tmp_path / "one")) == (two, story_of(tmp_path / "two"))


@pytest.mark.parametrize("fails_in", [None, "match", "assign", "rows_of", "earlier_ids"])
def test_a_story_keeps_its_id_as_it_grows_even_past_a_crash(run, feed, out, monkeypatch, fails_in):
    monkeypatch.setattr(members, "_ARTICLES_A_PART", 2)
    first = feed("first", "storm-3", "rates-2", "depot")
    run(first)
    told, before = stories(out), story_of(out)
    first.unlink()
    later = feed("later", "storm-1", "storm-2", "rates-1", "frog")
    if fails_in:
        with monkeypatch.context() as patch:
            steps = grouping if hasattr(grouping, fails_in) else story_steps
            patch.setattr(steps, fails_in, lambda *_: 1 / 0)
            assert (run(later).status, manifest(out)["status"]) == (1, "running")
        assert (stories(out), story_of(out)) == (told, before)
    assert run(later).status == 0
    assert before.items() < story_of(out).items()
    assert [story["size"] for story in stories(out)] == [3, 2, 1, 1]


def test_finished_stories_are_left_alone_and_lost_ones_made_again(run, feed, out):
    path = feed("all", "storm-1", "storm-2", "frog")
    run(path)
    expected, written = stories(out), manifest(out)["stories"]
    assert (run(path).status, manifest(out)["stories"]) == (0, written)
    for table in ("stories", "links", "_index/digests"):
        next((out / table).iterdir()).unlink()
        assert (run(path).status, stories(out), len(rows(out, "links"))) == (0, expected, 3)


def test_a_story_that_breaks_a_method_costs_no_other(run, feed, out, monkeypatch, caplog):
    monkeypatch.setattr(Ranker, "score_story", lambda *_: 1 / 0)
    assert run(feed("all", "storm-1", "storm-2", "frog")).status == 0
    assert [len({each["id"] for each in story["summary_sentences"]}) for story in stories(out)] == [
        1,
        1,
    ]
    assert "has only its lead's summary" in caplog.text


def test_no_stories(run, shard, out):
    path = shard("a.jsonl", 3)
    run(path)
    assert "stories = true, not false" in run(path, "--no-stories").err
    assert run(path, "--no-stories", "--overwrite").status == 0
    assert [*out.glob("stories/*"), *out.glob("links/*"), *out.glob("_index/digests/*")] == []


def test_only_rejects_give_empty_tables(run, feed, out):
    assert run(feed("blank", "frog", text="* * *")).status == 3
    assert (stories(out), rows(out, "links")) == ([], [])


@pytest.mark.parametrize("method", ["ranker", "conceptrank"])
def test_extract_together_gives_the_jobs_story(cli, run, feed, out, method):
    path = feed("storm", "storm-1", "storm-2", "storm-3")
    run(path, "--methods", method)
    [story] = stories(out)
    together = json.loads(cli("extract", path, "--together", "--json", "--method", method).out)
    assert together | {name: story[name] for name in ("first_published", "last_published")} == story
    assert "Summary of 3 articles" in cli("extract", path, "--together").out


def test_evaluate_scores_the_grouping_and_the_summaries(cli, feed, tmp_path):
    data = [feed("storm", "storm-1", "storm-2", "frog", story="storm"), feed("rest", "depot")]
    summary = json.loads(
        cli("extract", feed("two", "storm-1", "storm-2"), "--together", "--json").out
    )["summary"]
    told = tmp_path / "told.json"
    told.write_text(
        json.dumps({"documents": ["storm-1", "storm-2"], "summary": summary, "rival": "Wheat."})
    )
    figures = json.loads(
        cli(
            "evaluate",
            "--stories",
            *data,
            told,
            "--methods",
            "ranker,oracle",
            "--systems",
            "rival",
            "--json",
        ).out
    )
    assert (figures["ranker"]["rouge1"], figures["rival"]["rouge1"]) == (100, 0)
    assert (figures["grouping"]["bcubed_precision"], figures["grouping"]["bcubed_recall"]) == (
        100,
        pytest.approx(200 / 3),
    )
    assert "B-cubed F1 80.0" in cli("evaluate", "--stories", *data).out
    assert "storm-1, which is not in DATA" in cli("evaluate", "--stories", told).err

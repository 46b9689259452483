"""Stories that go on from night to night, and across languages."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from helpers import ROOT, manifest, rows
from mainevent.pipelines import analyze
from mainevent.transforms import members

TRANSLATIONS = {
    "storm-de": (
        "Sturm versenkt sechs Fischkutter in Port Elvan",
        "Ein schwerer Sturm hat am Montag im Hafen sechs Fischkutter versenkt und die Hafenmauer"
        " zerstört. Tausende Haushalte an der Küste waren ohne Strom.",
    ),
    "storm-zh": (
        "风暴袭击港口，六艘拖网渔船沉没",
        "周一，一场强风暴袭击了港口，造成六艘拖网渔船沉没，海堤被毁。沿海数千户家庭停电。",
    ),
}


@pytest.fixture
def feed(articles, tmp_path):
    known = articles | {
        name: {"id": name, "title": title, "text": text, "language": name[-2:]}
        for name, (title, text) in TRANSLATIONS.items()
    }

    def feed(name, *ids, **changes):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(known[each] | changes) + "\n" for each in ids))
        return path

    return feed


@pytest.fixture
def night(cli, tmp_path):
    """Runs the night of this day in March, and gives its result."""

    def night(day, *arguments):
        output, date = tmp_path / "{date:%d}", f"2026-03-{day:02}"
        return cli("run", *arguments, "-o", output, "--date", date, "--no-abstract")

    return night


def story_of(out):
    stories = {story["story_id"]: story for story in pq.read_table(out / "stories").to_pylist()}
    return {link["id"]: stories[link["story_id"]] | link for link in rows(out, "links")}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("articles_a_part", [2, 100])
def test_a_story_goes_on_past_a_quiet_night_and_a_missing_one(
    night, feed, articles, tmp_path, monkeypatch, articles_a_part
):
    monkeypatch.setattr(members, "_ARTICLES_A_PART", articles_a_part)
    night(9, feed("a", "storm-1", "storm-2", "rates-1"))
    first, before = story_of(tmp_path / "09"), contents(tmp_path / "09")
    assert "Continues" in night(10, feed("b", "frog", published="2026-03-10")).out
    copy = feed("copy", "rates-1", id="again", source="Isle Echo", published="2026-03-12")
    night(12, feed("c", "storm-3", "depot"), copy)

    assert list(story_of(tmp_path / "10")) == ["frog"]
    found = story_of(tmp_path / "12")
    counts = {
        name: (row["story_id"], row["new_articles"], row["total_articles"], row["is_new"])
        for name, row in found.items()
    }
    assert counts == {
        "storm-3": (first["storm-1"]["story_id"], 1, 3, False),
        "again": (first["rates-1"]["story_id"], 1, 2, False),
        "depot": (found["depot"]["story_id"], 1, 1, True),
    }
    assert found["again"]["duplicate_of"] == "rates-1"
    assert found["again"]["first_source"] == articles["rates-1"]["source"]
    assert contents(tmp_path / "09") == before


def test_an_update_of_yesterdays_report_tells_the_new_toll(night, feed, tmp_path):
    for day, toll in ((9, 3), (10, 47)):
        text = (
            f"A bomb killed {toll} people at a fish market in Selda on Monday, police said."
            " Rescuers searched the ruins of the main hall, and hospitals asked for blood."
            " No group has claimed the attack, which the mayor called cowardly."
        )
        changes = {"title": f"Blast kills {toll} in Selda", "published": f"2026-03-{day:02}T07:00"}
        night(day, feed(day, "frog", id=str(toll), text=text, **changes))
    [row] = story_of(tmp_path / "10").values()
    assert (row["update_of"], row["is_new"]) == ("3", False)
    assert row["headline"] == "Blast kills 47 in Selda"


def test_more_files_keep_the_ids_the_counts_and_the_night_before(cli, night, feed, tmp_path):
    night(8, feed("a", "storm-1"))
    night(10, path := feed("b", "storm-2", "rates-2"))
    before = story_of(tmp_path / "10")
    night(9, feed("late", "frog"))
    assert night(10, path, feed("c", "storm-3", "rates-1")).status == 0
    after = story_of(tmp_path / "10")
    assert [after[name]["story_id"] for name in before] == [
        row["story_id"] for row in before.values()
    ]
    assert (after["storm-3"]["new_articles"], after["storm-3"]["total_articles"]) == (2, 3)
    assert (after["rates-1"]["total_articles"], after["rates-1"]["is_new"]) == (2, True)
    assert "previous = " in night(10, path, "--previous", tmp_path / "09").err

    shutil.rmtree(tmp_path / "08")
    assert (night(10, path).status, story_of(tmp_path / "10")) == (0, after)


def test_the_index_forgets_a_quiet_story(night, feed, tmp_path):
    night(1, feed("a", "storm-1", "storm-2", "frog", published="2026-03-01"))
    night(11, feed("b", "rates-1", published="2026-03-11"))
    night(25, feed("c", "depot", published="2026-03-25"))
    kept = [
        sorted(pq.read_table(tmp_path / day / "_index/stories/articles")["id"].to_pylist())
        for day in ("11", "25")
    ]
    assert kept == [["rates-1", "storm-1", "storm-2"], ["depot"]]
    assert len(pq.read_table(tmp_path / "25/_index/stories/pasts")) == 2
    assert pq.read_table(tmp_path / "25/_index/stories/terms")["articles"].to_pylist() == [4]


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_output_is_refused_by_name_and_passed_over_by_default(
    night, feed, tmp_path, version, caplog
):
    shutil.copytree(ROOT / f"tests/stored/output-{version}", tmp_path / "09")
    before, path = contents(tmp_path / "09"), feed("a", "storm-3")
    refused = night(10, path, "--previous", tmp_path / "09")
    assert (refused.status, "again with --overwrite" in refused.err) == (2, True)
    assert (night(10, path).status, "begin anew" in caplog.text) == (0, True)
    assert contents(tmp_path / "09") == before


def test_what_cannot_be_continued_is_refused(night, feed, tmp_path):
    path = feed("a", "storm-1")
    assert "does not exist" in night(10, path, "--previous", tmp_path / "09").err
    assert "OUTPUT itself" in night(10, path, "--previous", tmp_path / "10").err
    assert "need stories" in night(10, path, "--previous", tmp_path / "09", "--no-stories").err
    night(9, path)
    unfinished = manifest(tmp_path / "09") | {"status": "running"}
    (tmp_path / "09/_manifest.json").write_text(json.dumps(unfinished))
    assert "is unfinished" in night(10, path, "--previous", tmp_path / "09").err
    assert not (tmp_path / "10/_manifest.json").exists()


def test_no_previous_begins_anew(night, feed, tmp_path):
    night(9, feed("a", "storm-1"))
    night(10, feed("b", "storm-2"), "--no-previous")
    assert story_of(tmp_path / "10")["storm-2"]["is_new"]


def test_languages_join_in_the_job_as_in_memory_and_on_later_nights(night, feed, tmp_path):
    path = feed("a", "storm-1", "storm-de", "rates-1", "frog")
    night(9, path, "--across-languages")
    found = story_of(tmp_path / "09")
    storm = found["storm-de"]
    assert (storm["story_id"], storm["size"]) == (found["storm-1"]["story_id"], 2)
    assert (storm["language"], found["rates-1"]["size"]) == ("en", 1)
    records = map(json.loads, path.read_text().splitlines())
    links = analyze(records, abstract=False, across_languages=True).links.to_pylist()
    assert all(link["story_id"] == found[link["id"]]["story_id"] for link in links)

    night(9, path, feed("more", "depot"), "--across-languages")
    assert story_of(tmp_path / "09")["storm-de"] == storm
    night(10, feed("b", "storm-zh"), "--across-languages")
    later = story_of(tmp_path / "10")["storm-zh"]
    assert (later["story_id"], later["total_articles"]) == (storm["story_id"], 3)

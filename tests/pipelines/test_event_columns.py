"""The event's columns in `run`, `evaluate` and `train`, and the manual's queries."""

import json
import shutil
from datetime import date

import duckdb
import pytest
from helpers import ROOT, code_blocks, rows

TOWNS = {"Houston": "Texas", "Denver": "Colorado", "Chicago": "Illinois", "Seattle": "Washington"}
PEOPLE = ("Mira Halden", "Osric Brenn", "Ade Kolar")


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def report(number):
    town, person = list(TOWNS)[number % 4], PEOPLE[number % 3]
    text = (
        f"{person} opened a new bridge in {town} on Monday, officials said."
        f" It cost {number + 2} million dollars. Work began on Friday, March 1."
    )
    start = text.index(town)
    return {
        "text": text,
        "published": "2024-03-05",
        "genre": "news",
        "actor": person,
        "place": town,
        "time": "Monday",
        "agency": None,
        "incident": {"date": "2024-03-04", "city": town, "state": TOWNS[town]},
        "names": [[0, len(person), "person"], [start, start + len(town), "place"]],
    }


def test_evaluate_scores_each_column_that_has_labels(cli, tmp_path):
    wrong = {"date": "2024-03-03", "city": "Boston", "state": "Massachusetts"}
    data = write(tmp_path / "a.jsonl", [*map(report, range(3)), report(3) | {"incident": wrong}])
    figures = json.loads(cli("evaluate", data, "--json").out)["columns"]
    assert figures.pop("names")["f1"] == 100
    assert {name: own["right"] for name, own in figures.items()} == {
        **dict.fromkeys(("actor", "agency", "genre", "news_or_not", "place"), 100),
        **dict.fromkeys(("incident_city", "incident_date", "incident_state"), 75),
    }
    assert ["incident_city", "4", "75.0", "100.0", "75.0"] in map(
        str.split, cli("evaluate", data).out.splitlines()
    )


def test_a_field_that_is_no_label_does_not_stop_evaluate(cli, tmp_path, caplog):
    record = {"text": "The home side won.", "summary": "They won.", "genre": "sport"}
    result = cli("evaluate", write(tmp_path / "a.jsonl", [record]), "--methods", "lead", "--json")
    assert list(json.loads(result.out)) == ["lead"]
    assert "left out `genre`" in result.err + caplog.text


def test_a_trained_folder_changes_only_the_columns_that_had_labels(cli, run, out, tmp_path):
    data = write(tmp_path / "a.jsonl", map(report, range(40)))
    labelled = [{"text": report(n)["text"], "genre": "opinion"} for n in range(20)]
    model = tmp_path / "model"
    assert cli("train", "events", write(tmp_path / "b.jsonl", labelled), "-o", model).status == 0
    assert run(data, "--model", model).status == 0
    assert {(row["article_genre"], row["event_date"]) for row in rows(out)} == {
        ("opinion", date(2024, 3, 4))
    }
    assert "event_models" in run(data).err

    stored = json.loads((model / "events.json").read_text())
    (model / "events.json").write_text(json.dumps(stored | {"format_version": 99}))
    shutil.copytree(model, tmp_path / "newer")
    assert "upgrade mainevent" in cli("extract", data, "--model", tmp_path / "newer").err


def test_train_refits_every_model(cli, tmp_path):
    records = [report(n) | {"incident": None, "time": "March 1"} for n in range(120)]
    data, model = write(tmp_path / "a.jsonl", records), tmp_path / "model"
    assert cli("train", "events", data, "-o", model).status == 0
    assert {file.name for file in model.iterdir()} == {
        "events.json",
        "actor.json",
        "names.safetensors",
    }
    for folder in (model, ROOT / "tests/stored/events-1"):  # the same, as a release stored it
        row = json.loads(cli("extract", data, "--model", folder, "--json").out.splitlines()[0])
        found = row["event_actor"], row["event_place"], row["event_date"]
        assert found == ("Mira Halden", "Houston", "2024-03-01")


@pytest.mark.parametrize(
    ("labels", "message"), [({}, "no English article with"), ({"genre": "news"}, "needs 20")]
)
def test_train_says_what_the_data_lacks(cli, tmp_path, labels, message):
    data = write(tmp_path / "a.jsonl", [{"text": report(0)["text"], **labels}])
    result = cli("train", "events", data, "-o", tmp_path / "model")
    assert (result.status, message in result.err) == (2, True)


def test_the_manuals_queries(run, tmp_path, monkeypatch):
    texts = {
        "Apple opens lab in Munich": "MUNICH (Reuters) - Apple opened a chip laboratory in Munich"
        " on Monday, the company said. Apple will employ 200 engineers there, Apple said.",
        "Fire kills two in Houston": "HOUSTON (AP) - A fire killed two people in Houston on Sunday,"
        " police said. Firefighters rescued three others from the building. One of them, who"
        " works for Apple, is in hospital.",
        "Senator to visit Kenya": "Senator Marco Rubio will open a clinic in Nairobi on Friday, his"
        " office said. Mr. Rubio has not been to Kenya before.",
    }
    records = [
        {"title": title, "text": text, "published": "2024-03-05"} for title, text in texts.items()
    ]
    assert run(write(tmp_path / "a.jsonl", records)).status == 0
    monkeypatch.chdir(tmp_path)
    view, *queries = code_blocks((ROOT / "docs/events.md").read_text(encoding="utf-8"), "sql")
    connection = duckdb.connect()
    connection.execute(view)
    assert [connection.execute(query).fetchall() for query in queries] == [
        [("Apple opens lab in Munich",)],
        [("Apple", 2, 1), ("Marco Rubio", 1, 1)],
        [(date(2024, 3, 3), "Houston", "Fire kills two in Houston")],
        [(date(2024, 3, 8), "Marco Rubio", "Nairobi")],
        [("Associated Press", 1), ("Reuters", 1), (None, 1)],
    ]

import gzip
import json

import pytest
from helpers import BILL, rows
from mainevent.models.evaluation.labels import labels_of
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.examples import read_examples


@pytest.fixture
def bill(tmp_path):
    path = tmp_path / "bill.json"
    summary = "Requires the Secretary to make grants to ports.\nAuthorizes appropriations for fiscal years 2027 to 2030."
    path.write_text(json.dumps({"id": "bill", "text": BILL, "summary": summary}))
    return path


def test_outline(cli, bill):
    assert (
        "  SEC. 2. GRANTS FOR SEA WALLS\n    (a) In General\n      (1) make grants"
        in cli("outline", bill).out
    )

    def text_of(node):
        assert BILL[node["start"] : node["end"]].startswith(node["text"])
        return node["text"] + "".join(map(text_of, node["children"]))

    for chunks in (0, 2):
        assert text_of(json.loads(cli("outline", bill, "--json", "--chunks", chunks).out)) == BILL
    assert cli("outline", bill, "--stats").out.splitlines()[1].split() == [
        "depth",
        "1",
        "4",
        "4.0",
        "4",
    ]


def test_the_free_style_writes_a_line_for_each_section(cli, bill, out):
    assert cli("run", bill, "-o", out, "--style", "free", "--chunks", 1, "-n", 9).status == 0
    [row] = rows(out)
    title, grants, funding = row["abstract"].split("\n")
    assert (
        "Sea Wall Repair Act" in title,
        bool(grants),
        "fiscal" in funding or "40,000,000" in funding,
    ) == (True, True, True)
    assert "(A) the walls" in row["summary"]
    assert "chunks = 1, not null" in cli("run", bill, "-o", out, "--style", "free", "-n", 9).err


@pytest.mark.parametrize("workers", [1, 2])
def test_label_keeps_the_order_and_counts_what_it_leaves_out(cli, tmp_path, workers):
    records = [
        {
            "id": n,
            "text": f"Wheat prices rose. A storm sank {n} boats. Voters stayed home.",
            "summary": "A storm sank boats.",
        }
        for n in range(150)
    ]
    (tmp_path / "a.json").write_text(json.dumps([*records, {"text": "It rained."}, {"text": 7}]))
    command = (
        "label",
        tmp_path / "a.json",
        "-o",
        tmp_path / "labels.jsonl.gz",
        "--workers",
        workers,
    )
    result = cli(*command)
    assert (result.status, result.out.splitlines()[1]) == (
        0,
        "Left out   no_summary 1, invalid_text 1",
    )
    with gzip.open(tmp_path / "labels.jsonl.gz") as lines:
        assert [(row["id"], row["labels"]) for row in map(json.loads, lines)] == [
            (str(n), [0, 1, 0]) for n in range(150)
        ]
    assert "add --overwrite" in cli(*command).err


def test_training_reads_the_labels_as_they_stand(cli, bill, examples, tmp_path):
    path = tmp_path / "labels.jsonl"
    assert cli("label", bill, "-o", path, "--sections", "-n", 1).status == 0
    row = json.loads(path.read_text())
    assert [
        section for section, label in zip(row["sections"], row["labels"], strict=True) if label
    ] == [2, 3]
    row["labels"][0] = 1
    path.write_text(json.dumps(row))
    [example] = read_examples([str(path)], ArticleReader())
    assert labels_of(example, example.document()) == row["labels"]
    assert "--field summary=NAME" in cli("label", examples, "-o", tmp_path / "none.jsonl").err

import json

import pytest

TEXT = "A storm sank {} boats at Port Elvan. Wheat prices rose. Voters stayed home."


@pytest.fixture
def data(tmp_path):
    """The reference and the main event are the first sentence in three articles of four."""
    path = tmp_path / "data.jsonl"
    with path.open("w") as lines:
        for number in range(80):
            text = TEXT.format(number)
            news = text[: text.index(".") + 1] if number % 4 else "Voters stayed home."
            span = [text.index(news), text.index(news) + len(news)]
            print(
                json.dumps(
                    {"text": text, "summaries": [news], "main_event": [span], "rival": "Wheat."}
                ),
                file=lines,
            )
    return path


def figures(cli, *arguments):
    result = cli("evaluate", "--json", "-n", 1, *arguments)
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def test_scores_intervals_and_significance(cli, data):
    table = figures(cli, data, "--methods", "lead,oracle,ranker,t5", "--systems", "rival")
    assert [
        table["lead"][name]
        for name in ("rouge1", "rouge2", "rougeL", "rougeLsum", "main_event_hit")
    ] == [75] * 5
    assert 60 < table["lead"]["rouge1_low"] < 70 < 80 < table["lead"]["rouge1_high"] < 90
    assert (table["oracle"]["rouge1"], table["rival"]["rouge1"]) == (100, 0)
    assert table["oracle"]["rouge1_p"] < 0.01
    assert table["ranker"]["rouge1_p"] == 1
    assert "calibration_error" in table["ranker"]
    assert 50 < table["t5"]["rouge1"] <= 75


def test_beam_gives_the_same_figures(cli, data):
    alone, spread = (
        figures(cli, data, "--methods", "lead,lexrank", "--workers", workers) for workers in (1, 2)
    )
    assert [row | {"ms": 0} for row in alone.values()] == [
        row | {"ms": 0} for row in spread.values()
    ]


def test_the_table_and_the_plot(cli, data, tmp_path):
    result = cli(
        "evaluate",
        data,
        "-n",
        1,
        "--methods",
        "lead,oracle",
        "--systems",
        "rival",
        "--plot",
        tmp_path / "a.svg",
    )
    assert result.out.splitlines()[2].split()[:3] == ["oracle", "100.0", "±0.0*"]
    assert "type-token ratio" in result.out
    assert "oracle" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--methods", "best"], "t5, oracle"),
        (["--baseline", "t5"], "the baseline 't5' is not among"),
        (["--systems", "absent"], "has no text in 'absent'"),
        (["--plot", "a.doc"], ".png"),
        (["--field", "summary=none,main_event=none"], "--field summary=NAME"),
    ],
)
def test_mistakes_name_the_fix(cli, data, arguments, message):
    result = cli("evaluate", data, *arguments)
    assert result.status == 2
    assert message in result.err

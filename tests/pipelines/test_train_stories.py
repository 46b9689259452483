import json
import random

import pytest
from helpers import ROOT, manifest
from mainevent.models.training import stories
from mainevent.pipelines import analyze


def sagas(seed):
    """This desk files all on one ship as a story, whatever happened to it, and months apart."""
    generator = random.Random(seed)

    def word():
        return "".join(generator.choices("bdklmnrst", k=3)) + generator.choice("aou")

    common = [word() for _ in range(150)]
    for story in range(25):
        ship = f"Za{word()}"
        for number in range(3):
            lines = (" ".join(generator.sample(common, 9)) for _ in range(6))
            yield {
                "id": f"{story}-{number}",
                "text": f"The crew of the {ship} said that the {'. The '.join(lines)}.",
                "published": f"2026-{3 + number:02}-09",
                "language": "en",
                "story": story,
            }


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_model_learns_the_users_own_idea_of_a_story(cli, run, out, tmp_path, monkeypatch):
    monkeypatch.setattr(stories, "_SAMPLES", {15: {"one night": 1, "none": 1, "some wrong": 1}})
    monkeypatch.setattr(stories, "_EPOCHS", 10)
    taught, unseen = (write(tmp_path / f"{seed}.jsonl", sagas(seed)) for seed in (0, 1))
    model = tmp_path / "model"
    assert "cross-validation" in cli("train", "stories", taught, "-o", model).out

    def score(*options):
        figures = json.loads(cli("evaluate", "--stories", unseen, "--json", *options).out)
        return figures["grouping"]["bcubed"]

    assert score() + 15 < score("--model", model)
    assert run(unseen, "--model", model).status == 0
    assert manifest(out)["stories"]["count"] < 40
    assert "story_model" in run(unseen).err


@pytest.mark.parametrize(
    ("change", "message"),
    [({"story": None}, "has no `story`"), ({"story": "all"}, "needs 10 stories")],
)
def test_data_without_enough_stories_is_refused(cli, tmp_path, change, message):
    data = write(tmp_path / "data.jsonl", (each | change for each in sagas(0)))
    assert message in cli("train", "stories", data, "-o", tmp_path / "model").err


def test_a_stored_model_still_groups(articles):
    result = analyze(articles.values(), model=str(ROOT / "tests/stored/stories-1"), abstract=False)
    assert result.stories["size"].to_pylist()[:2] == [3, 2]

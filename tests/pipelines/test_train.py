import json
import shutil

import numpy as np
import pytest
from mainevent.models.abstractive.checkpoint import BASE_MODEL, Checkpoint
from mainevent.models.runtime.pretrained import Pretrained


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_users_ranker_learns_their_style(cli, tmp_path):
    def article(number):
        lead = f"Good morning from the {number}th edition. The weather is mild. Traffic is light. "
        news = f"Police arrested {number} men on Monday."
        return {"text": lead + news, "main_event": [[len(lead), len(lead + news)]], "summary": news}

    data = write(tmp_path / "data.jsonl", map(article, range(4, 44)))
    assert "main_event_hit 100.0" in cli("train", "ranker", data, "-o", tmp_path / "ranker").out
    result = cli(
        "extract",
        write(tmp_path / "new.jsonl", [article(99)]),
        "--json",
        "-n",
        1,
        "--method",
        f"ranker:model={tmp_path}/ranker",
    )
    event = json.loads(result.out)
    assert event["main_event"] == event["summary"] == "Police arrested 99 men on Monday."


@pytest.fixture(scope="module")
def tiny_t5(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = transformers.T5Config(
        d_model=32, d_kv=16, d_ff=64, num_layers=1, num_heads=2, decoder_start_token_id=0
    )
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    shutil.copyfile(
        Pretrained.find(BASE_MODEL).folder / "tokenizer.json", folder / "tokenizer.json"
    )
    return folder


@pytest.fixture
def pairs(tmp_path):
    text = "A fierce storm sank six old trawlers at Port Elvan early on Monday in the north of the country."
    return write(
        tmp_path / "pairs.jsonl",
        [{"text": text, "summary": "A storm sank six old trawlers in the north of the country."}]
        * 9,
    )


def test_a_fully_trained_t5_writes_what_it_was_taught(cli, tiny_t5, pairs, tmp_path):
    options = ("--full", "--epochs", 40, "--batch-size", 4, "--learning-rate", 0.02)
    assert (
        cli("train", "t5", pairs, "-o", tmp_path / "t5", "--model", tiny_t5, *options).status == 0
    )
    recipe = json.loads((tmp_path / "t5/mainevent.json").read_text())
    assert (recipe["base_model"], recipe["prefix"], recipe["style"]) == (
        str(tiny_t5),
        "summarize: ",
        "condensed",
    )
    result = cli("extract", pairs, "--abstract", "--json", "--model", tmp_path / "t5")
    assert (
        json.loads(result.out.splitlines()[0])["abstract"]
        == "A storm sank six old trawlers in the north of the country."
    )


def test_an_adapter_is_seeded_and_merged(cli, tiny_t5, pairs, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(
            "train",
            "t5",
            pairs,
            "-o",
            tmp_path / name,
            "--model",
            tiny_t5,
            "--rank",
            2,
            "--epochs",
            3,
            "--seed",
            seed,
        )
    a, b, c = (Checkpoint.find(str(tmp_path / name)) for name in "abc")
    assert a.revision == b.revision != c.revision
    name = "decoder.block.0.layer.1.EncDecAttention.v.weight"
    assert np.linalg.matrix_rank(a.weights()[name] - a.base.weights()[name], tol=1e-6) == 2


def test_max_minutes_ends_with_a_model(cli, tiny_t5, pairs, tmp_path):
    result = cli(
        "train",
        "t5",
        pairs,
        "-o",
        tmp_path / "t5",
        "--model",
        tiny_t5,
        "--epochs",
        10**6,
        "--max-minutes",
        0.005,
    )
    assert (result.status, Checkpoint.find(str(tmp_path / "t5")).style) == (0, "condensed")


def test_mistakes_name_the_fix(cli, tiny_t5, pairs, examples, tmp_path):
    assert "--field summary=NAME" in cli("train", "t5", examples, "-o", tmp_path / "t5").err
    assert "at least 20 articles" in cli("train", "ranker", pairs, "-o", tmp_path / "ranker").err
    assert "is not empty" in cli("train", "t5", pairs, "-o", tmp_path).err
    assert "add --style free" in cli("extract", pairs, "--abstract", "--model", tiny_t5).err
    diverged = cli(
        "train",
        "t5",
        pairs,
        "-o",
        tmp_path / "t5",
        "--model",
        tiny_t5,
        "--full",
        "--epochs",
        9,
        "--learning-rate",
        1e30,
    )
    assert (diverged.status, "lower --learning-rate" in diverged.err) == (1, True)

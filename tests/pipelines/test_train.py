import json
import os
import shutil
import subprocess
import sys

import fsspec
import numpy as np
import pytest
import torch
from helpers import BILL, MAINEVENT, ROOT, rows
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.embedding.classifier import SentenceClassifier
from mainevent.models.embedding.windows import Windows
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime.pretrained import Pretrained, read_weights
from mainevent.models.t5.checkpoint import BASE_MODEL, Checkpoint
from mainevent.models.text.document import Document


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
    new, folder = write(tmp_path / "new.jsonl", [article(99)]), tmp_path / "ranker"
    for option in (f"--method=ranker:model={folder}", f"--model={folder}"):
        event = json.loads(cli("extract", new, "--json", "-n", 1, option, "--abstract").out)
        assert event["main_event"] == event["summary"] == "Police arrested 99 men on Monday."
        assert event["abstract"].startswith("Police arrested 99 men")
    labelled = write(tmp_path / "facts.jsonl", [article(99) | {"facts": [["arrest"], ["99"]]}])
    figures = json.loads(cli("evaluate", labelled, "--methods=t5", "--model", folder, "--json").out)
    assert (figures["t5"]["has_all_facts"], figures["t5"]["words"] <= 6) == (100, True)


def test_a_bertsum_that_no_method_would_use_is_refused(cli, examples, bertsum):
    result = cli("extract", examples, "--model", bertsum)
    assert (result.status, "add it to --methods" in result.err) == (2, True)


@pytest.fixture(scope="module")
def tiny_t5(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = transformers.T5Config(
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=2,
        num_heads=2,
        decoder_start_token_id=0,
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
        "",
        "condensed",
    )
    result = cli("extract", pairs, "--abstract", "--json", "--model", tmp_path / "t5")
    assert (
        json.loads(result.out.splitlines()[0])["abstract"]
        == "A storm sank six old trawlers in the north of the country."
    )


@pytest.mark.parametrize("size", [("--full",), ("--rank", 8)])
def test_a_distilled_t5_has_fewer_layers_and_writes_as_its_teacher(
    cli, tiny_t5, pairs, tmp_path, size
):
    teacher, student = tmp_path / "teacher", tmp_path / "student"
    options = ("--epochs", 40, "--patience", 40, "--batch-size", 4, "--learning-rate", 0.02)
    cli("train", "t5", pairs, "-o", teacher, "--model", tiny_t5, *size, *options)
    text = json.loads(pairs.read_text().splitlines()[0])["text"]
    unlabelled = write(tmp_path / "unlabelled.jsonl", [{"text": text}] * 9)
    result = cli(
        "train",
        "t5",
        unlabelled,
        "-o",
        student,
        "--model",
        teacher,
        "--decoder-layers",
        1,
        *options,
    )
    assert (result.status, Checkpoint.find(str(student)).config()["num_decoder_layers"]) == (0, 1)
    taught, learned = (
        json.loads(
            cli("extract", pairs, "--abstract", "--json", "--model", model).out.splitlines()[0]
        )
        for model in (teacher, student)
    )
    assert text != taught["abstract"] == learned["abstract"]
    refused = cli(
        "train", "t5", pairs, "-o", tmp_path / "other", "--model", tiny_t5, "--decoder-layers", 1
    )
    assert (refused.status, "taught to condense" in refused.err) == (2, True)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_adapter_in_each_format_still_condenses(cli, pairs, version):
    stored = ROOT / f"tests/stored/adapter-{version}"
    event = json.loads(
        cli("extract", pairs, "--abstract", "--json", "--model", stored).out.splitlines()[0]
    )
    assert (event["abstract_status"], "storm sank six" in event["abstract"]) == ("generated", True)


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


TINY = (
    "--width",
    32,
    "--layers",
    1,
    "--batch-size",
    4,
    "--input-tokens",
    60,
    "--output-tokens",
    20,
)


@pytest.fixture
def reports(tmp_path):
    def report(number):
        place = ["Port Elvan", "Selda", "Dunmarket", "Tarn"][number % 4]
        return {
            "text": f"A fierce storm sank {number} old boats at {place} early on Monday, the coastguard said."
            " Nobody was hurt, but the port will stay shut until divers have cleared the wrecks.",
            "summary": f"Storm sinks {number} boats at {place}.",
        }

    return write(tmp_path / "reports.jsonl", map(report, range(10, 42)))


@pytest.mark.parametrize("kind", ["gru", "transformer"])
def test_a_baseline_memorises_32_pairs_and_runs_in_every_command(cli, reports, tmp_path, out, kind):
    model = tmp_path / kind
    options = ("--epochs", 20, "--patience", 20, "--learning-rate", 0.01, "--validation", reports)
    assert cli("train", kind, reports, "-o", model, *TINY, *options).status == 0
    assert {file.name for file in model.iterdir()} == {
        "config.json",
        "loss.png",
        "mainevent.json",
        "model.safetensors",
        "tokenizer.json",
    }
    assert cli("run", reports, "-o", out, "--model", model).status == 0
    summaries = [json.loads(line)["summary"] for line in reports.read_text().splitlines()]
    assert [row["abstract"] for row in rows(out)] == summaries
    assert summaries[0] in cli("extract", reports, "--abstract", "--model", model).out
    figures = json.loads(
        cli("evaluate", reports, "--methods", "t5", "--model", model, "--json").out
    )["t5"]
    assert (figures["rouge2"], figures["generated"]) == (100, 100)


@pytest.mark.parametrize("kind", ["gru", "transformer"])
def test_a_killed_run_resumes_to_the_unbroken_runs_weights(cli, reports, tmp_path, kind):
    command = ("train", kind, reports, *TINY, "--epochs", 12, "--patience", 12)
    unbroken = cli(*command, "-o", tmp_path / "unbroken").out
    with subprocess.Popen(
        [MAINEVENT, *map(str, command), "-o", tmp_path / "killed"],
        stdout=subprocess.PIPE,
        text=True,
        # Sums round by the number of threads, which an earlier test may have set in this process.
        env=os.environ | {"OMP_NUM_THREADS": str(torch.get_num_threads())},
    ) as job:
        next(line for line in job.stdout if line.startswith("Epoch 2,"))
        job.kill()
    assert "other data or options" in cli(*command, "-o", tmp_path / "killed", "--seed", 1).err
    resumed = cli(*command, "-o", tmp_path / "killed").out
    assert ("Epoch 1," in resumed, resumed.splitlines()[-2]) == (False, unbroken.splitlines()[-2])
    one, other = (
        read_weights(tmp_path / name / "model.safetensors") for name in ("unbroken", "killed")
    )
    assert all(np.array_equal(one[name], other[name]) for name in one)


def test_training_stops_when_validation_worsens_and_keeps_the_best(cli, reports, tmp_path):
    other = write(
        tmp_path / "other.jsonl",
        [json.loads(reports.read_text().splitlines()[0]) | {"summary": "zq xj vk qz jx"}],
    )
    command = (
        "train",
        "gru",
        reports,
        *TINY,
        "--validation",
        other,
        "--epochs",
        500,
        "--patience",
        2,
        "--learning-rate",
        0.1,
    )
    losses = [
        float(line.split()[-1])
        for line in cli(*command, "-o", "memory://models/gru").out.splitlines()
        if line.startswith("Epoch")
    ]
    assert losses.index(min(losses)) == len(losses) - 3 < 100
    assert fsspec.filesystem("memory").exists("/models/gru/loss.png")
    assert Checkpoint.find("memory://models/gru").kind == "gru"


def test_a_free_t5_on_more_tokens_matches_torch(cli, tiny_t5, reports, documents, tmp_path):
    import torch
    from mainevent.models.training.t5 import load_network

    options = (
        "--model",
        tiny_t5,
        "--full",
        "--input-tokens",
        400,
        "--epochs",
        8,
        "--batch-size",
        4,
        "--learning-rate",
        0.02,
    )
    assert "The style is free" in cli("train", "t5", reports, "-o", tmp_path / "t5", *options).out
    model = Abstractor(AbstractSettings(model=str(tmp_path / "t5")))
    prompt = model.style.prompt(
        Extractor()(Document.parse(json.loads(reports.read_text().splitlines()[0])["text"])).brief
    )
    [output] = model.load_engine("cpu", "float32").generate([prompt])
    allowed = [*prompt.choices.tolist(), *model.style.common_tokens()]
    expected = load_network(model.checkpoint).generate(
        torch.tensor(prompt.ids[None]).long(),
        max_new_tokens=64,
        no_repeat_ngram_size=3,
        prefix_allowed_tokens_fn=lambda *_: allowed,
    )
    assert (model.style.window, output.tolist()) == (400, expected[0, 1:].tolist())


def test_bertsum_matches_torch_in_every_window(bertsum, documents):
    import torch
    from mainevent.models.training.bertsum import _HEAD_GAIN, BertSum

    model = Pretrained.find(str(bertsum))
    network, weights = BertSum(model).eval(), model.weights()
    network.head.data, network.places.data = (
        torch.tensor(weights[name] / _HEAD_GAIN) for name in ("head", "places")
    )
    for document in (documents["storm-1"], Document.parse(BILL)):
        windows = list(Windows(model, 32).of(document))
        expected = network(windows).detach().numpy()
        assert (len(windows) > 3, len(expected)) == (True, len(document))
        assert np.allclose(
            SentenceClassifier(str(bertsum), "float32").logits(document), expected, atol=1e-3
        )
        assert np.allclose(SentenceClassifier(str(bertsum)).logits(document), expected, atol=0.3)


def test_bertsum_finds_its_sentence_at_the_end_of_a_long_text_without_torch(
    cli, bertsum, tmp_path, out
):
    text = (
        " ".join(f"Wheat prices rose {number}." for number in range(100))
        + " Police arrested 7 men."
    )
    data = write(tmp_path / "a.jsonl", [{"text": text, "summary": "Police arrested 7 men."}])
    options = ["--methods", "bertsum", "--model", str(bertsum), "-n", "1"]
    code = f"import sys; from mainevent.pipelines.cli import main; sys.exit(main({['run', str(data), '-o', str(out), *options]}) or 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
    assert rows(out)[0]["summary"] == "Police arrested 7 men."
    assert json.loads(cli("evaluate", data, *options, "--json").out)["bertsum"]["rouge1"] == 100


def test_a_model_of_the_wrong_kind_is_named(cli, bertsum, tiny_t5, tiny_bert, pairs, tmp_path):
    assert "is a t5" in cli("train", "bertsum", pairs, "-o", tmp_path / "a", "--model", tiny_t5).err
    assert "is a bert" in cli("train", "t5", pairs, "-o", tmp_path / "a", "--model", tiny_bert).err
    assert "is a bertsum" in cli("extract", pairs, "--abstract", "--model", bertsum).err
    assert "mainevent train bertsum" in cli("extract", pairs, "--method", "bertsum").err
    assert not (tmp_path / "a").exists()


def test_a_ranker_for_long_documents_keeps_the_other_heads(cli, tmp_path):
    bills = [
        {
            "text": BILL.replace("2030", str(2031 + n)),
            "summary": "These sums remain available until they are spent.",
        }
        for n in range(20)
    ]
    data = write(tmp_path / "bills.jsonl", bills)
    assert (
        "long documents at --ratio 0.15"
        in cli("train", "ranker", data, "-o", tmp_path / "ranker").out
    )
    result = cli("extract", data, "-n", 1, "--json", "--method", f"ranker:model={tmp_path}/ranker")
    assert json.loads(result.out.splitlines()[0])["summary"] == bills[0]["summary"]


def test_a_model_writes_in_the_language_that_it_was_trained_on(cli, articles, reports, tmp_path):
    summary = "A ponte foi reaberta."
    data = write(tmp_path / "pt.jsonl", [articles["ponte"] | {"summary": summary}] * 9)
    cli(
        "train",
        "transformer",
        data,
        "-o",
        tmp_path / "pt",
        *TINY,
        "--epochs",
        40,
        "--learning-rate",
        0.01,
    )
    events = cli(
        "extract", data, reports, "--abstract", "--json", "--model", tmp_path / "pt"
    ).out.splitlines()
    assert (json.loads(events[0])["abstract"], json.loads(events[-1])["abstract_status"]) == (
        summary,
        "other_language",
    )

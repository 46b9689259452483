import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from mainevent.models.runtime.pretrained import Pretrained
from mainevent.models.text.document import Document
from mainevent.pipelines.cli import main

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

# Cloud clients must look for nothing beyond this machine, and use nobody's real credentials.
os.environ |= {
    "NO_GCE_CHECK": "true",
    "GCE_METADATA_HOST": "127.0.0.1:9",
    "GCE_METADATA_IP": "127.0.0.1:9",
    "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",  # its gRPC client is not for an emulator
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "STORAGE_EMULATOR_HOST": "http://127.0.0.1:9",
    "GCSFS_DEFAULT_PROJECT": "test",
    "FSSPEC_GS_TOKEN": "anon",
}


@pytest.fixture(scope="session")
def tool():
    """Finds a program or a path of `make test-tools`. Without it a test skips, except in CI."""

    def tool(name):
        folders = [ROOT / ".tools/conda/bin", Path(sys.executable).parent, os.environ["PATH"]]
        found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
        if not found and not (ROOT / name).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}: make test-tools")
        return found or ROOT / name

    return tool


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def articles():
    """The example articles by id."""
    lines = (EXAMPLES / "news.jsonl").read_text(encoding="utf-8").splitlines()
    return {article["id"]: article for article in map(json.loads, lines)}


@pytest.fixture(scope="session")
def documents(articles):
    return {
        name: Document.parse(article["text"], article["title"])
        for name, article in articles.items()
    }


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    def cli(*arguments):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        return Result(status, *capfd.readouterr())

    return cli


@pytest.fixture
def shard(tmp_path):
    """Writes a shard of numbered articles into the folder `in`."""

    def shard(name, count):
        path = tmp_path / "in" / name
        path.parent.mkdir(exist_ok=True)
        rows = (
            {"id": f"{name}-{n}", "text": f"A storm sank {n} boats at Port Elvan. Nobody was hurt."}
            for n in range(count)
        )
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return shard


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(cli, out):
    return lambda *arguments: cli("run", "-o", out, "--no-abstract", *arguments)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=2
    )
    transformers.BertModel(config).save_pretrained(folder)
    tokenizer = Pretrained.find("sentence-transformers/all-MiniLM-L6-v2").folder / "tokenizer.json"
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    return folder


@pytest.fixture(scope="session")
def bertsum(tiny_bert, tmp_path_factory):
    """Trained to choose the sentence about the police, wherever it stands."""
    folder = tmp_path_factory.mktemp("bertsum")
    with (folder / "data.jsonl").open("w") as data:
        for number in range(60):
            sentences = [
                "The weather is mild.",
                "Traffic is light.",
                "Wheat prices rose.",
                "Voters stayed home.",
            ]
            sentences.insert(number % 5, news := f"Police arrested {number} men.")
            print(json.dumps({"text": " ".join(sentences), "summary": news}), file=data)
    options = [
        "--model",
        str(tiny_bert),
        "--epochs",
        "6",
        "--learning-rate",
        "0.003",
        "--input-tokens",
        "32",
    ]
    assert (
        main(
            ["train", "bertsum", str(folder / "data.jsonl"), "-o", str(folder / "model"), *options]
        )
        == 0
    )
    return folder / "model"


@pytest.fixture
def method(request):
    """A method's name, with a model if it needs one."""
    return (
        f"bertsum:model={request.getfixturevalue('bertsum')}"
        if request.param == "bertsum"
        else request.param
    )

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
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

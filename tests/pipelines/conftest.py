import json
from typing import NamedTuple

import pytest
from mainevent.pipelines.cli import main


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

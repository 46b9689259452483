"""Packs a folder that confirms T5 on a Linux machine with only Python, torch and CUDA 13.

    python benchmarks/gpu.py ARTICLES.jsonl.gz... -o FOLDER [--python 3.12]

Copy the folder there and run `FOLDER/check`, which needs no Beam and no network. The folder holds
the models' code, the weights, the articles, and the libraries in the versions installed here.
"""

import argparse
import json
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from common import read_rows
from mainevent import models
from mainevent.models.runtime.pretrained import Pretrained
from mainevent.models.t5.checkpoint import BASE_MODEL

_LIBRARIES = """ctranslate2 filelock fsspec lxml numpy onnx onnxruntime-gpu pycld2 pystemmer
safetensors sentencex stop-words threadpoolctl tokenizers transformers""".split()
_CUBLAS = (
    "nvidia-cublas-cu12"  # CTranslate2 is built for CUDA 12. The rest of CUDA comes with torch
)
_SCRIPTS = ("common.py", "gpu_check.py", "t5.py", "t5_peers.py")
_CHECK = """#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONPATH="$here/libraries" LD_LIBRARY_PATH="$here/cuda12/nvidia/cublas/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export MAINEVENT_CACHE="$here/cache" HF_HUB_OFFLINE=1 ORT_DISABLE_TELEMETRY=1
exec "${PYTHON:-python%s}" "$here/gpu_check.py" "$here/articles.jsonl" --model "$here/model" "$@"
"""


def install(requirements: list[str], folder: Path, python: str) -> None:
    machine = ["--python-version", python, "--python-platform", "x86_64-manylinux_2_28"]
    subprocess.run(
        ["uv", "pip", "install", "--quiet", "--target", folder, *machine, *requirements], check=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="JSON Lines with `text` and `title`")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument(
        "--python", default="{}.{}".format(*sys.version_info), help="that machine's version"
    )
    parser.add_argument(
        "--device", choices=("cuda", "cpu"), default="cuda", help="`cpu` leaves out cuBLAS"
    )
    arguments = parser.parse_args()
    folder = arguments.output
    if folder.exists():
        parser.error(f"{folder} exists")

    rows = [row for path in arguments.data for row in read_rows(path)]
    pinned = [f"{name}=={version(name)}" for name in _LIBRARIES]
    install(pinned, folder / "libraries", arguments.python)
    if arguments.device == "cuda":
        install([_CUBLAS, "--no-deps"], folder / "cuda12", arguments.python)
    shutil.copytree(
        Path(models.__file__).parent,
        folder / "libraries/mainevent/models",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copytree(Pretrained.find(BASE_MODEL).folder, folder / "model")
    for script in _SCRIPTS:
        shutil.copy(Path(__file__).with_name(script), folder)
    with (folder / "articles.jsonl").open("w") as articles:
        for row in rows:
            print(json.dumps({"title": row.get("title"), "text": row["text"]}), file=articles)
    (folder / "check").write_text(_CHECK % arguments.python)
    (folder / "check").chmod(0o755)
    print(f"Copy {folder} to the machine with the GPU, and run {folder.name}/check there.")


if __name__ == "__main__":
    main()

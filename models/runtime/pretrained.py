"""A model in the Hugging Face layout, from the hub or from a folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import MainEventError, UsageError
from .cache import digest
from .stores import local_folder

Weights = dict[str, NDArray[np.floating]]

WEIGHTS = "model.safetensors"
_FILES = ("config.json", "tokenizer.json", WEIGHTS)
# The defaults are pinned, so that a push to the hub cannot change a night's results.
_PINNED = {
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


@dataclass(frozen=True)
class Pretrained:
    """`revision` is the hub's commit, or a digest of the folder's files."""

    folder: Path
    revision: str

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Pretrained":
        folder = local_folder(name)
        if not folder.is_dir():
            folder = _download(name, revision or _PINNED.get(name))
            return cls(folder, folder.name)
        files = [folder / file for file in _FILES]
        if missing := [file.name for file in files if not file.exists()]:
            raise UsageError(f"the model folder {name} lacks {', '.join(missing)}")
        return cls(folder, digest(*files))

    def digest(self) -> str:
        """The revision that these files have in a folder."""
        return digest(*(self.folder / file for file in _FILES))

    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())

    def weights(self) -> Weights:
        return read_weights(self.folder / WEIGHTS)


def read_weights(path: Path) -> Weights:
    import ml_dtypes  # noqa: F401  # teaches NumPy bfloat16
    from safetensors.numpy import load_file

    return {name: array.astype(np.float32, copy=False) for name, array in load_file(path).items()}


def _download(name: str, revision: str | None) -> Path:
    """The model's snapshot folder. A cached one is used as it is, without asking the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in _FILES:
            path = try_to_load_from_cache(name, file, revision=revision)
            if not isinstance(path, str):
                path = hf_hub_download(name, file, revision=revision)
            revision = Path(path).parent.name
        return Path(path).parent  # pyright: ignore[reportPossiblyUnboundVariable]
    except Exception as error:
        cause = str(error).strip().splitlines()[0]
        raise MainEventError(
            f"cannot get the model {name!r}: give a folder, or a name on huggingface.co"
            f" that has {', '.join(_FILES)} ({cause})"
        ) from error

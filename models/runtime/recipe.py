"""What `train` records beside the weights of a neural model."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import UsageError
from ..stored import read_stored

FILE = "mainevent.json"
FORMAT_VERSION = 3
MAX_TOKENS = 64  # of an abstract, unless the model was trained for more


@dataclass(frozen=True)
class Recipe:
    base_model: str = ""
    revision: str = ""
    base_digest: str = ""  # recognises the same weights in a folder
    prefix: str = ""
    style: str = ""
    kind: str = "t5"
    input_tokens: int | None = None  # the style's own
    output_tokens: int = MAX_TOKENS
    languages: Sequence[str] = ("en",)  # in which it writes
    title_tokens: int = 0  # how much of the title it reads
    decoder_layers: int | None = None  # if fewer than the base model's
    format_version: int = FORMAT_VERSION

    @classmethod
    def find(cls, folder: Path) -> "Recipe | None":
        if not (folder / FILE).is_file():
            return None
        try:
            return cls(**read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder))
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"{folder / FILE} does not describe a model: {error!r}") from error

    def write(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(asdict(self), indent=2) + "\n")

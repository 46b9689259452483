"""The model that groups articles, stored as JSON."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from ..errors import UsageError
from ..extractive.heads import Head
from ..runtime.cache import digest
from ..runtime.stores import local_folder
from ..stored import read_stored
from .network import Network

FILE = "stories.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1


@dataclass(frozen=True)
class StoryModel:
    pairs: Network  # whether two articles report one event
    crowding: Head  # the same, given an article's other neighbours
    threshold: float  # the mean chance from which two groups join

    def write(self, folder: Path) -> None:
        stored = {
            "format_version": FORMAT_VERSION,
            "threshold": self.threshold,
            "crowding": {"weights": self.crowding.weights, "bias": self.crowding.bias},
            "pairs": asdict(self.pairs),
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n")


@cache
def load_story_model(model: str | None = None) -> StoryModel:
    """That in the user's folder, if it has one, else the shipped one."""
    folder = local_folder(model) if model and has_story_model(model) else SHIPPED
    try:
        stored = read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder)
        pairs, crowding = Network(**stored["pairs"]), Head(**stored["crowding"])
        return StoryModel(pairs, crowding, float(stored["threshold"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(
            f"{folder} is no folder that `mainevent train stories` saved: {error}"
        ) from error


def has_story_model(model: str | None) -> bool:
    return bool(model) and (local_folder(model) / FILE).is_file()


def fingerprint(model: str) -> str | None:
    return digest(local_folder(model) / FILE) if has_story_model(model) else None

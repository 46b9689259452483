"""The model that groups articles, stored as JSON."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..errors import UsageError
from ..extractive.heads import Features, Head
from ..runtime.cache import digest
from ..runtime.stores import local_folder
from ..stored import read_stored
from ..text.terms import Floats

FILE = "stories.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1
_HEADS = ("pairs", "large_pairs", "crowding")


@dataclass(frozen=True)
class StoryModel:
    pairs: Head  # whether two articles report one event
    large_pairs: Head  # the same without rare terms, of which a large story has none to share
    crowding: Head  # the same, given an article's other neighbours
    threshold: float  # the mean chance from which two groups join

    def score(self, features: Features) -> Floats:
        """The log odds of pairs."""
        return np.maximum(self.pairs.log_odds(features), self.large_pairs.log_odds(features))

    def write(self, folder: Path) -> None:
        heads = {name: getattr(self, name) for name in _HEADS}
        stored = {"format_version": FORMAT_VERSION, "threshold": self.threshold} | {
            name: {"weights": head.weights, "bias": head.bias} for name, head in heads.items()
        }
        (folder / FILE).write_text(json.dumps(stored, indent=1) + "\n")


@cache
def load_story_model(model: str | None = None) -> StoryModel:
    """That in the user's folder, if it has one, else the shipped one."""
    folder = local_folder(model) if model and has_story_model(model) else SHIPPED
    try:
        stored = read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder)
        heads = {name: Head(**stored[name]) for name in _HEADS}
        return StoryModel(**heads, threshold=float(stored["threshold"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(
            f"{folder} is no folder that `mainevent train stories` saved: {error}"
        ) from error


def has_story_model(model: str | None) -> bool:
    return bool(model) and (local_folder(model) / FILE).is_file()


def fingerprint(model: str) -> str | None:
    return digest(local_folder(model) / FILE) if has_story_model(model) else None

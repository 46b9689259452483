"""The heads of the event's columns, stored as JSON."""

import json
from functools import cache
from pathlib import Path

from ..errors import UsageError
from ..extractive.heads import Head
from ..runtime.cache import digest
from ..runtime.stores import local_folder
from ..stored import read_stored

FILE = "events.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1
PLACE, DATE = "place", "date"  # the other heads are named after genres

Heads = dict[str, Head]


@cache
def load_heads(model: str = "") -> Heads:
    """Those in the user's folder, and the shipped ones for the rest."""
    if not model:
        return _read(SHIPPED)
    return load_heads() | (_read(local_folder(model)) if has_event_models(model) else {})


def has_event_models(model: str | None) -> bool:
    return bool(model) and (local_folder(model) / FILE).is_file()


def fingerprint(model: str) -> str | None:
    """Of all the files in a user's folder."""
    return digest(*sorted(local_folder(model).glob("*.*"))) if has_event_models(model) else None


def write_heads(heads: Heads, folder: Path) -> None:
    stored = {
        name: {"weights": head.weights, "bias": head.bias, "words": head.words}
        for name, head in heads.items()
    }
    text = json.dumps({"format_version": FORMAT_VERSION, "heads": stored}, separators=(",", ":"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_text(text + "\n")


def _read(folder: Path) -> Heads:
    try:
        stored = read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder)
        return {name: Head(**head) for name, head in stored["heads"].items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(
            f"{folder} is no folder that `mainevent train events` saved: {error}"
        ) from error

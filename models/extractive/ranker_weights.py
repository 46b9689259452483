"""The ranker's heads, stored as JSON."""

import json
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..stored import read_stored
from .heads import Head
from .wording import WordWeights

FILE = "ranker.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 2


@dataclass(frozen=True)
class RankerWeights:
    # These three are the `Roles`.
    wording: Head
    dangling: Head
    furniture: Head
    main_event: Head
    confidence: Head
    title: Head  # whether it states the event
    summary: Head
    section: Head  # the summary of a long document
    languages: list[str]  # those for which the confidence is calibrated
    role_languages: list[str]  # and those whose words the other heads know

    @classmethod
    def read(cls, folder: Path) -> "RankerWeights":
        try:
            stored = read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder)
            if stored["format_version"] == 1:
                stored = _from_format_1(stored, folder)
            heads = {name: Head(**stored[name]) for name in HEADS}
            return cls(
                **heads, languages=stored["languages"], role_languages=stored["role_languages"]
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UsageError(
                f"{folder} is no folder that `mainevent train ranker` saved: {error}"
            ) from error

    def write(self, folder: Path) -> None:
        stored: dict[str, Any] = {"format_version": FORMAT_VERSION}
        for name, value in ((each.name, getattr(self, each.name)) for each in fields(self)):
            is_head = isinstance(value, Head)
            stored[name] = {key: getattr(value, key) for key in _STORED} if is_head else value
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n")

    @cached_property
    def sentence_words(self) -> WordWeights:
        """Of the three roles, and of the summary."""
        heads = (self.wording, self.dangling, self.furniture, self.summary)
        return WordWeights([head.words for head in heads])

    @cached_property
    def title_words(self) -> WordWeights:
        return WordWeights([self.title.words])


HEADS = [each.name for each in fields(RankerWeights) if each.type is Head]
_STORED = ("weights", "bias", "words")


@cache
def shipped_weights() -> RankerWeights:
    return RankerWeights.read(SHIPPED)


def _from_format_1(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Its weights have no names, and one head has a file of its own. What it lacks is as shipped."""
    if (sections := folder / "sections.json").exists():
        stored |= json.loads(sections.read_bytes())
    names = json.loads((SHIPPED / "format_1_features.json").read_bytes())
    for head in stored.keys() & HEADS:
        own = names["confidence" if head == "confidence" else "sentence"]
        stored[head]["weights"] = dict(zip(own, stored[head]["weights"], strict=True))
    return json.loads((SHIPPED / FILE).read_bytes()) | stored

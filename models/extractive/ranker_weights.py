"""The ranker's weights: logistic models, stored as JSON."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import UsageError
from ..stored import read_stored
from ..text.terms import Floats

FILE, SECTION_FILE = "ranker.json", "sections.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1  # a change to the features needs a new one


@dataclass(frozen=True)
class Head:
    weights: list[float]
    bias: float

    def __call__(self, features: Floats) -> Floats:
        """Probabilities. Each row is summed alike, so equal rows tie exactly."""
        return 0.5 + 0.5 * np.tanh(((features * self._vector).sum(axis=-1) + self.bias) / 2)

    @cached_property
    def _vector(self) -> Floats:
        return np.array(self.weights)


@dataclass(frozen=True)
class RankerWeights:
    main_event: Head
    confidence: Head  # from the main-event scores
    summary: Head
    section: Head  # the summary of a long document
    languages: list[str]  # those for which the confidence is calibrated

    @classmethod
    def read(cls, folder: Path) -> "RankerWeights":
        try:
            fields = read_stored((folder / FILE).read_bytes(), FORMAT_VERSION, folder)
            return cls(
                *(Head(**fields[name]) for name in ("main_event", "confidence", "summary")),
                section=Head(
                    **read_stored(_section_file(folder).read_bytes(), FORMAT_VERSION, folder)[
                        "section"
                    ]
                ),
                languages=fields["languages"],
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UsageError(
                f"{folder} is no folder that `mainevent train ranker` saved: {error}"
            ) from error

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        heads = asdict(self)
        for name, fields in ((SECTION_FILE, {"section": heads.pop("section")}), (FILE, heads)):
            (folder / name).write_text(
                json.dumps({"format_version": FORMAT_VERSION, **fields}) + "\n"
            )


def _section_file(folder: Path) -> Path:
    """A head that a folder lacks is as shipped."""
    return (folder if (folder / SECTION_FILE).exists() else SHIPPED) / SECTION_FILE

"""A few prompts by which an engine on a GPU is compared with one on the CPU."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..extractive.brief import Brief
from ..t5.rules import Prompt, Tokens
from .style import FallbackError, Style

_LEAST_SHARE = 0.75  # float16 may tip a close choice, where a fault spoils nearly all
_SENTENCES = """\
A storm sank six trawlers at their moorings in Port Elvan early on Monday, the coastguard said in a statement.
Marovia's central bank raised its main rate by half a point on Thursday, the third rise this year, to slow inflation.
Ana Lind, 54, who has led the city since 2019, resigned as mayor of Selda on Friday after losing a vote of confidence.
Biologists have rediscovered a frog in the Tarn highlands that had not been seen for ninety years, a study says.
Quillon, the country's largest maker of batteries, plans to buy its smaller rival Ferrite for $1.8 billion in cash.
Dunmarket came back from two goals down on Sunday to win the cup for the first time, in front of 40,000 fans.
At least 14 people were killed on Saturday when floods swept through three villages, officials said, as more rain fell.
Rail workers will strike over Easter if pay does not rise by March, their union warned on Tuesday after talks failed.
""".splitlines()


def probe_prompts(style: Style) -> list[Prompt]:
    prompts = []
    for sentence in _SENTENCES:
        with suppress(FallbackError):  # too long for a model with a small window
            prompts.append(style.prompt(Brief("en", None, [sentence], [0])))
    return prompts


def agree(outputs: Sequence[Tokens], expected: Sequence[Tokens]) -> bool:
    return sum(map(np.array_equal, outputs, expected)) >= _LEAST_SHARE * len(expected)

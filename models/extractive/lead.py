"""The first sentences: the baseline that news, written top down, makes hard to beat."""

from dataclasses import dataclass

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from .method import Method


@dataclass(frozen=True)
class Lead(Method):
    def score(self, document: Document, wanted: int) -> Floats:
        return 1 / np.arange(1.0, len(document) + 1)

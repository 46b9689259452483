"""Whether an article is news, analysis, opinion or something else, by its words and its opening."""

import re
import string
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..extractive.context import Roles
from ..extractive.heads import Features, Head, sigmoid
from ..extractive.ranker import MainEvent
from ..text.document import Document

NEWS, ANALYSIS, OPINION, OTHER = GENRES = "news", "analysis", "opinion", "other"
# Each has a head that tells it from those after it. What is left is analysis.
ASKED_IN_TURN = (NEWS, OTHER, OPINION)

_SENTENCES, _LEAD = 20, 2
_QUOTATION = re.compile(r'["“][^"“”\n]*+["”]?')
_KEPT = dict(zip(string.ascii_letters, string.ascii_lowercase * 2, strict=True))
_PLAIN = "".join("0" if c.isdigit() else _KEPT.get(c, " ") for c in map(chr, range(256))).encode()


class Bag(NamedTuple):
    """Distinct words, each of which counts for less the more there are."""

    words: list[str]
    value: float


class GenreFeatures(NamedTuple):
    features: Features  # one row
    bags: list[Bag]

    def log_odds(self, head: Head) -> float:
        by_words = (bag.value * sum(map(head.words.get, bag.words, repeat(0))) for bag in self.bags)
        return float(head.log_odds(self.features)[0]) + sum(by_words)


def genre_of(features: GenreFeatures, heads: dict[str, Head]) -> str:
    return next((name for name in ASKED_IN_TURN if features.log_odds(heads[name]) > 0), ANALYSIS)


def genre_features(document: Document, main: MainEvent, roles: Roles) -> GenreFeatures:
    sentences = [sentence.clean for sentence in document.sentences[:_SENTENCES]]
    wording = roles.wording[:_SENTENCES]
    chances, best = sigmoid(wording).tolist(), int(main.scores.argmax())
    columns = {
        "confidence": main.confidence or 0,
        "best_score": main.scores[best],
        "first_score": main.scores[0],
        "best_near_top": 1 / (1 + best),
        "best_wording_at_top": max(chances[:3]),
        "mean_wording": sum(chances) / len(chances),
        "first_wording_log_odds": wording[0] / 3,
        "mean_wording_log_odds": wording.sum() / len(chances) / 3,
        "log_sentences": np.log(len(document)) / 2,
        "has_dateline": any(sentence.has_dateline for sentence in document.sentences[:8]),
        "has_title": bool(document.title),
    }
    # "I" and "should" mark an opinion only where the writer says them.
    own_words = _QUOTATION.sub(" quotation ", "\n".join(sentences))
    return GenreFeatures(
        Features(tuple(columns), np.array([list(columns.values())], float)),
        [
            _bag(own_words, "", 5),
            _bag(" ".join(sentences[:_LEAD]), "lead ", 2.5),
            _bag(document.title or "", "title ", 2),
        ],
    )


def _bag(text: str, prefix: str, length: float) -> Bag:
    """As a vector, it has this length. Bytes are several times quicker to split than text."""
    plain = text.replace("?", " question ").encode("ascii", "replace").translate(_PLAIN).decode()
    words = list(dict.fromkeys(plain.split()))
    return Bag(
        [prefix + word for word in words] if prefix else words, length / (len(words) + 1) ** 0.5
    )

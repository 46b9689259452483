"""What the ranker's later heads see: the verdicts of its earlier ones, beside the plain features."""

from typing import NamedTuple

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from ..text.words import term_tokenizer
from .heads import Features, sigmoid

_OPENING = 3000  # characters


class Roles(NamedTuple):
    """For each sentence, in log odds."""

    wording: Floats  # that it states an event, by its words alone
    dangling: Floats  # that it needs the sentence before it
    furniture: Floats  # that it is a caption, a teaser, a blurb or the like


def event_features(plain: Features, roles: Roles) -> Features:
    columns: dict[str, Floats] = {}
    for name, log_odds in roles._asdict().items():
        chance = sigmoid(log_odds)
        columns |= {
            f"{name}_log_odds": np.clip(log_odds, -9, 9) / 3,
            name: chance,
            f"{name}_near_top": chance / np.arange(1, len(chance) + 1),
            f"{name}_of_previous": np.append(0, chance[:-1]),
            f"{name}_of_next": np.append(chance[1:], 0),
        }
    body_before = np.cumsum(1 - columns["furniture_of_previous"]) - 1
    columns |= {
        "best_wording_before": np.maximum.accumulate(columns["wording_of_previous"]),
        "near_top_of_body": 1 / (1 + body_before),
        "first_of_body": np.exp(-body_before),
        "wording_at_top_of_body": columns["wording_log_odds"] / (1 + body_before),
    }
    return plain.beside(Features.of(columns))


def confidence_features(features: Features, scores: Floats) -> Features:
    """One row: how far the best sentence stands out, and what it is like."""
    best = int(scores.argmax())
    top = np.clip(np.sort(np.append(scores, 0))[-2:], 1e-4, 1 - 1e-4)
    runner_up, log_odds = np.log(top / (1 - top)) / 3
    columns = {
        "best": scores[best],
        "share": scores[best] / max(scores.sum(), 1e-12),
        "best_log_odds": log_odds,
        "runner_up_log_odds": runner_up,
    }
    return Features.of(columns).beside(Features(features.names, features.values[best : best + 1]))


def title_features(title: str, document: Document, scores: Floats, roles: Roles) -> Features:
    """One row. A title that states the event heads news, and shares its words with the lead."""
    terms = set(term_tokenizer(document.language)(title))
    shared = document.terms.per_sentence(document.terms.mask(list(terms))) / max(len(terms), 1)
    best, raw_words = int(scores.argmax()), title.lower().split()
    in_text = set(document.text[:_OPENING].lower().split())
    # A headline's present tense, which the text tells in the past: "sinks", "sank".
    verbs = [
        word
        for word in raw_words[1:-1]
        if word.endswith("s") and word.isalpha() and word not in in_text
    ]
    return Features.of(
        {
            "length": min(len(raw_words), 16) / 8,
            "is_short": len(raw_words) < 6,
            "is_long": len(raw_words) > 14,
            "in_first": shared[0],
            "in_best": shared[best],
            "in_one_of_opening": shared[:5].max(),
            "in_text": len(terms & document.terms.vocabulary.keys()) / max(len(terms), 1),
            "has_own_verb": bool(verbs),
            "has_participle": any(word.endswith("ed") for word in raw_words[1:]),
            "has_gerund": any(word.endswith("ing") for word in raw_words[:2]),
            "share_of_terms": len(terms) / max(len(raw_words), 1),
            "best_score": scores[best],
            "wording_of_best": sigmoid(roles.wording)[best],
            "best_wording": sigmoid(roles.wording[:10]).max(),
        }
    )

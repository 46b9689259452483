"""Whether an abstract has the facts without which it fails to say what happened."""

import re
from collections.abc import Sequence


def has_all_facts(abstract: str, facts: Sequence[Sequence[str]]) -> bool:
    """A fact is a list of word beginnings, of which one is enough. A beginning may span words."""
    text = _plain(abstract)
    return all(
        any(re.search(rf"(?<![^\W_]){re.escape(_plain(beginning))}", text) for beginning in fact)
        for fact in facts
    )


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")

"""The cards that some sites open over a name, whose text a scraper leaves in the sentence.

"Sen. Ana Lind Ana Marie LindSenate passes budget Lind to retire MORE said" is "Sen. Ana Lind said".
"""

import re

_END = re.compile(r" MORE\b ?(?=['’,.]s?)| MORE\b")
# The name, then the card's heading, which ends in the same surname and runs into a headline.
_START = re.compile(r"\b([A-Z][\w'’-]{1,25}+)( (?:[A-Z(][\w.'’()-]{0,25}+ ){1,4}\1)[A-Z\d'‘\"]")
_LONGEST = 600  # characters


def without_link_cards(sentence: str) -> str:
    if " MORE" not in sentence:
        return sentence
    parts, done = [], 0
    for end in _END.finditer(sentence):
        if start := _START.search(sentence, max(done, end.start() - _LONGEST), end.start()):
            parts.append(sentence[done : start.start(2)])
            done = end.end()
    return "".join(parts) + sentence[done:]

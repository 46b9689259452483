"""The words that ROUGE counts. Its implementations stem English slightly differently."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from ..text.words import Tokenizer, snowball_stemmer, words

Stemming = Literal["rouge-score", "rouge-1.5.5", "none"]

_SHORTEST_STEMMED = 4
_STEP_4 = (
    "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize".split(),
    ["ment"],
    ["ent", "ion"],
)


@cache
def rouge_tokenizer(stemming: Stemming, language: str | None) -> Tokenizer:
    """Languages other than English get their Snowball stemmer."""
    if stemming == "none":
        return words
    stem = _porter(stemming) if language == "en" else snowball_stemmer(language)
    return Tokenizer(lambda word: stem(word) if len(word) >= _SHORTEST_STEMMED else word)


def _porter(stemming: Stemming) -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # takes over a second to import

    class PerlStemmer(PorterStemmer):
        def _step4(self, word: str) -> str:
            """Porter removes one of these endings; ROUGE-1.5.5 goes on, and may remove three."""
            for endings in _STEP_4:
                ending = next((ending for ending in endings if word.endswith(ending)), "")
                stem = word.removesuffix(ending)
                if self._measure(stem) > 1 and (ending != "ion" or stem[-1] in "st"):
                    word = stem
            return word

    return (
        PorterStemmer()
        if stemming == "rouge-score"
        else PerlStemmer(PorterStemmer.MARTIN_EXTENSIONS)
    ).stem

"""The other summarisers, set up as their own documentation advises."""

from collections.abc import Callable
from importlib import import_module

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

_SUMY = {
    "lexrank": ("lex_rank", "LexRankSummarizer"),
    "textrank": ("text_rank", "TextRankSummarizer"),
}


class _Tokenizer:
    """sumy's own steps, but with Punkt trained on the texts at hand instead of downloaded."""

    language = "english"

    def __init__(self, sample: str) -> None:
        self.to_sentences = PunktSentenceTokenizer(sample).tokenize
        self._words = NLTKWordTokenizer()

    def to_words(self, sentence: str) -> tuple[str, ...]:
        return tuple(word for word in self._words.tokenize(sentence) if word[0].isalpha())


def sumy(method: str, sample: list[str], sentences: int = 3) -> Callable[[str], str]:
    module, name = _SUMY[method]
    summarizer = getattr(import_module(f"sumy.summarizers.{module}"), name)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    tokenizer = _Tokenizer("\n\n".join(sample))

    def summarize(text: str) -> str:
        document = PlaintextParser.from_string(text, tokenizer).document
        return "\n".join(map(str, summarizer(document, sentences)))

    return summarize

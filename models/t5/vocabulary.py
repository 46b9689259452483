"""T5's tokenizer, made safe for article text."""

import unicodedata
from collections.abc import Iterable

from tokenizers import Encoding, Tokenizer

from ..text.memo import Memo
from .layout import END, UNKNOWN

WORD_START = "▁"
# Without "<" no text can spell a control token such as "</s>".
_STAND_INS = dict(zip("<>{}‘’‚`“”„«»―‑‐øØłŁđĐıæ", '()()\'\'\'\'"""""—--oOlLdDia', strict=True))


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._readable = Memo(self._stand_in)
        self.spell = Memo(self._spell).__getitem__

    def readable(self, text: str) -> str:
        """The text with a stand-in for each character that T5 lacks. Offsets stay as they were."""
        return text.translate(self._readable)

    def encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(self.readable(text), add_special_tokens=False)

    def decode(self, ids: Iterable[int]) -> str:
        return self._tokenizer.decode([token for token in ids if token != END])

    def pieces(self) -> list[tuple[int, str]]:
        """The ordinary tokens with their spellings. SentencePiece lists the commonest first."""
        special = self._tokenizer.get_added_tokens_decoder()
        pieces = self._tokenizer.get_vocab().items()
        return sorted((token, piece) for piece, token in pieces if token not in special)

    def _spell(self, word: str) -> tuple[int, ...]:
        """One word's tokens. A space before it becomes the mark of a word's start."""
        normalizer, text = self._tokenizer.normalizer, self.readable(word)
        plain = (normalizer.normalize_str(text) if normalizer else text).strip(f" {WORD_START}")
        tokens = self._tokenizer.model.tokenize(WORD_START * word.startswith(" ") + plain)
        return tuple(token.id for token in tokens) or (UNKNOWN,)

    def _stand_in(self, code: int) -> str:
        character = _STAND_INS.get(chr(code), chr(code))
        if UNKNOWN not in self._tokenizer.encode(character).ids:
            return character
        return (
            "$"
            if unicodedata.category(character) == "Sc"
            else unicodedata.normalize("NFD", character)[0]
        )

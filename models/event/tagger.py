"""A small network that tags each capitalised word: no name, or the start or rest of one.

Other words are only context, which is why it takes a fraction of a millisecond for an article.
"""

import json
import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..errors import UsageError
from ..runtime.stores import local_folder
from ..runtime.threads import one_blas_thread
from ..stored import read_stored
from ..text.memo import Memo
from ..text.stop_words import ENGLISH

FILE = "names.safetensors"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1
KINDS = ("person", "organization", "place")
TAGS = 1 + 2 * len(KINDS)  # none, then the start of each kind, then the rest of each
WORD_FEATURES = 8
CONTEXT = 6  # three chunks on each side
LAYERS = ("word", "near", "far", "tags")
MOST_REMEMBERED = 30_000  # entries in a memo, since new names never stop coming
BREAK = " \n \n \n "  # between sentences, as wide as the context

# With its stop if it is an initial or a common abbreviation, and without a possessive.
_WORD = re.compile(
    r"([A-ZÀ-ÖØ-ÞĀ-Ž](?:(?:\.[A-Z])+\b\.?|\.(?= \w)|(?:t|r|rs|s|en|ep|ov|t|gt|apt|ev|rof)\.(?= \w)"
    r"|\w*+(?:(?:&|['’](?![sS]\b|ll\b|re\b|ve\b|[dmt]\b))\w++|\.(?:com|org|net)\b)*+))"
)
# A sixth of all capitals, and no names, so they are put in lower case and not tagged.
_OPENERS = frozenset(word.title() for word in ENGLISH - {"may", "will", "don", "under", "per"})
_PLAIN = str.maketrans("“”‘’123456789", "\"\"''000000000")
_NEAR = 12  # characters between two words that inform each other
_REPEATS = re.compile(r"(.)\1{2,}")

Rows = NDArray[np.int32]


class Words(NamedTuple):
    """The capitalised words of some sentences, which `BREAK` joins into `text`."""

    text: str
    words: list[str]
    gaps: list[str]  # before each word, and after the last
    offsets: list[int]  # word i spans offsets[2 * i] to offsets[2 * i + 1]

    @classmethod
    def of(cls, sentences: Sequence[str]) -> "Words":
        plain = [
            each[0].lower() + each[1:] if each.partition(" ")[0] in _OPENERS else each
            for each in sentences
        ]
        text = BREAK.join(["", *plain, ""])
        parts = _WORD.split(text)
        return cls(text, parts[1::2], parts[::2], list(accumulate(map(len, parts))))


class Inputs(NamedTuple):
    words: Rows  # (words, WORD_FEATURES)
    contexts: Rows  # (words, CONTEXT)
    is_near: NDArray[np.float32]  # (words, 1): to the word before


class Encoder:
    """From words to rows of the two embedding tables. Row 0 stands for all that is unknown."""

    def __init__(
        self,
        word_row: Callable[[str], int | None],
        context_row: Callable[[str], int | None],
        commonness: Mapping[str, int],
    ) -> None:
        self._word_row, self._context_row, self._commonness = word_row, context_row, commonness
        self._words = Memo(self._encode_word, MOST_REMEMBERED)
        self._contexts = Memo(self._encode_context, MOST_REMEMBERED)

    def __call__(self, words: Words) -> Inputs:
        edges: list[str] = []
        for gap in words.gaps:
            chunks = gap.split(" ")
            if len(chunks) < 3:
                chunks = [chunks[0], "<word>" if chunks[1:] else "<joined>", chunks[-1]]
            edges += chunks[:3]
            edges += chunks[-3:]
        contexts = np.fromiter(map(self._contexts.__getitem__, edges[3:-3]), np.int32)
        own = np.frombuffer(b"".join(map(self._words.__getitem__, words.words)), np.int32)
        is_near = [len(gap) <= _NEAR and "\n" not in gap for gap in words.gaps[:-1]]
        return Inputs(
            own.reshape(-1, WORD_FEATURES),
            contexts.reshape(-1, CONTEXT),
            np.array(is_near, np.float32).reshape(-1, 1),
        )

    def _encode_word(self, word: str) -> bytes:
        lower = word.lower().replace("’", "'")
        shape = "upper" if word.isupper() else "title" if word.istitle() else "mixed"
        features = (
            lower,
            f"<{lower[:3]}",
            f"<{lower[:5]}<",
            f">{lower[-1:]}",
            f">>{lower[-2:]}",
            f">>>{lower[-4:]}",
            f"={shape} {min(len(word), 6)} {word.isalpha()}",
            f"#{self._commonness.get(lower, 0)}",
        )
        return array("i", [self._word_row(each) or 0 for each in features]).tobytes()

    def _encode_context(self, chunk: str) -> int:
        plain = chunk if chunk.isalpha() else _REPEATS.sub(r"\1\1", chunk.translate(_PLAIN))
        word = plain.rstrip(".,;:!?\"')") or plain
        return self._context_row(word) or self._context_row(f">{word[-2:]}") or 0


class Tagger:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], lists: dict[str, Any]) -> None:
        """`lists` has the keys of both tables' rows, and how common words are in lower case."""
        self._stored, self._lists = dict(arrays), lists
        self._arrays = {name: values.astype(np.float32) for name, values in arrays.items()}
        rows = [dict(zip(keys, range(len(keys)), strict=True)) for keys in lists["keys"]]
        self._encoder = Encoder(rows[0].get, rows[1].get, lists["commonness"])

    @one_blas_thread()
    def __call__(self, words: Words) -> NDArray[np.float32]:
        """Probabilities: (TAGS, words)."""
        inputs = self._encoder(words)
        own = self._arrays["words"].take(inputs.words.T, axis=0).sum(axis=0)
        contexts = self._arrays["contexts"].take(inputs.contexts, axis=0).reshape(len(own), -1)
        states = np.maximum(self._layer("word", own, contexts), 0)
        for name in ("near", "far"):
            before, after = np.zeros_like(states), np.zeros_like(states)
            before[1:], after[:-1] = (
                states[:-1] * inputs.is_near[1:],
                states[1:] * inputs.is_near[1:],
            )
            states += np.maximum(self._layer(name, before, states, after), 0)
        scores = self._layer("tags", states).T.copy()  # sums over tags are faster this way
        odds = np.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    def _layer(self, name: str, *inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.concatenate(inputs, axis=1) @ self._arrays[name] + self._arrays[f"{name}.bias"]

    @classmethod
    def read(cls, folder: Path) -> "Tagger":
        try:
            with safe_open(folder / FILE, "numpy") as file:
                lists = read_stored(file.metadata()["lists"], FORMAT_VERSION, folder)
                return cls({name: file.get_tensor(name) for name in file.keys()}, lists)  # noqa: SIM118
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise UsageError(
                f"{folder / FILE} is no tagger that mainevent saved: {error}"
            ) from error

    def write(self, folder: Path) -> None:
        lists = json.dumps(self._lists | {"format_version": FORMAT_VERSION}, separators=(",", ":"))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(save(self._stored, {"lists": lists}))


@cache
def load_tagger(model: str = "") -> Tagger:
    """The tagger in the user's folder, if that has one, or else the shipped one."""
    is_own = model and (local_folder(model) / FILE).exists()
    return Tagger.read(local_folder(model) if is_own else SHIPPED)

"""A document as BertSum reads it: runs of sentences that fit BERT, none across two sections."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenizers import Tokenizer

from ..errors import UsageError
from ..runtime.pretrained import Pretrained
from ..text.document import Document

PLACES = 32  # later sentences of a section share the last


class Window(NamedTuple):
    ids: list[int]  # each sentence as [CLS] … [SEP]
    owners: list[int]  # each token's sentence within the window
    places: list[int]  # each sentence's within its section


class Windows:
    def __init__(self, model: Pretrained, size: int) -> None:
        if not 16 <= size <= (most := model.config()["max_position_embeddings"]):
            raise UsageError(f"--input-tokens must be from 16 to {most} for this model, not {size}")
        self._size = size
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(size)
        self._tokenizer.no_padding()

    def of(self, document: Document) -> Iterator[Window]:
        for section in document.sections or [document]:
            window = Window([], [], [])
            for place, sentence in enumerate(section.sentences):
                ids = self._tokenizer.encode(sentence.clean).ids
                if len(window.ids) + len(ids) > self._size:
                    yield window
                    window = Window([], [], [])
                window.ids.extend(ids)
                window.owners.extend([len(window.places)] * len(ids))
                window.places.append(min(place, PLACES - 1))
            yield window

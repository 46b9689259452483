"""Everything extractive about one article. The job, the commands and Python all come here."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import UsageError
from ..text.document import Document
from ..text.terms import Floats
from .brief import Brief
from .method import Method
from .ranker import Ranker, newsworthiness
from .registry import DEFAULT_METHOD, method_named
from .sections import score_document
from .selection import Length, select


class Passage(NamedTuple):
    """A chosen sentence: `article[start:end] == text`."""

    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True)
class Excerpt:
    """Chosen sentences in reading order. `text` joins them, without datelines or line breaks."""

    text: str
    sentences: list[Passage]
    confidence: float | None = None  # only for a main event

    def __str__(self) -> str:
        return self.text

    @classmethod
    def of(
        cls, document: Document, scores: Floats, places: list[int], confidence: float | None = None
    ) -> "Excerpt":
        chosen = [document.sentences[place] for place in places]
        passages = [
            Passage(
                sentence.start, sentence.end, document.text[sentence.start : sentence.end], score
            )
            for sentence, score in zip(chosen, scores[places].tolist(), strict=True)
        ]
        return cls(" ".join(sentence.clean for sentence in chosen), passages, confidence)


class Extraction(NamedTuple):
    language: str | None
    main_event: Excerpt
    summaries: dict[str, Excerpt]  # by method
    brief: Brief


@dataclass(frozen=True)
class Extractor:
    methods: tuple[str, ...] = (DEFAULT_METHOD,)
    length: Length = field(default_factory=Length)
    model: str = ""  # a trained method's folder

    def __post_init__(self) -> None:
        if not self.methods:
            raise UsageError("--methods needs at least one method")
        for name in self.methods:
            self.method(name)

    def __call__(self, document: Document) -> Extraction:
        scores, places, confidence = self.ranker.main_event(document)
        sentences = [sentence.clean for sentence in document.sentences]
        return Extraction(
            document.language,
            Excerpt.of(document, scores, places, confidence),
            {name: self.summary(document, name) for name in self.methods},
            Brief(
                document.language,
                document.title,
                sentences,
                newsworthiness(document, scores),
                tuple(map(len, document.sections)),
                self.ranker.better_title(document),
            ),
        )

    def method(self, name: str) -> Method:
        return method_named(name, self.model)

    def summary(self, document: Document, method: str) -> Excerpt:
        scores = score_document(self.method(method), document, self.length)
        return Excerpt.of(document, scores, select(document, scores, self.length))

    def fingerprints(self) -> dict[str, str]:
        methods = {name: self.method(name).fingerprint() for name in self.methods}
        return {"main_event": self.ranker.fingerprint(), **methods}

    def section_weights(self) -> str:
        return hashlib.sha256(repr(self.ranker.weights.section).encode()).hexdigest()[:16]

    @property
    def ranker(self) -> Ranker:
        """A ranker among the methods also finds the main event, so that a user's own weights do."""
        methods = map(self.method, (*self.methods, "ranker"))
        return next(method for method in methods if isinstance(method, Ranker))

"""Runs methods on articles with known answers, and scores each result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..abstractive.settings import AbstractSettings
from ..abstractive.style import Abstract
from ..errors import UsageError
from ..extractive.brief import Brief
from ..extractive.extractor import Extractor
from ..extractive.ranker import MainEvent, Ranker
from ..extractive.registry import METHODS, method_named
from ..extractive.sections import score_document
from ..extractive.selection import Length, ranking, select
from ..text.document import Document
from ..text.words import count_words, words
from .example import Example, with_documents
from .facts import has_all_facts
from .main_event import MainEventScore, score_main_event
from .oracle import oracle_sentences
from .rouge import Rouge, Score

T5, ORACLE = "t5", "oracle"


class Outcome(NamedTuple):
    """Of one method on one article. A part is None where the article has no such answer."""

    rouge: dict[str, Score] | None
    main_event: MainEventScore | None
    seconds: float | None
    has_all_facts: bool | None = None
    words: int | None = None  # given with the facts, since a longer text has more of them
    abstract_status: str | None = None


class Result(NamedTuple):
    type_token_ratio: float
    outcomes: dict[str, Outcome]  # by method


@dataclass(frozen=True)
class Evaluator:
    methods: tuple[str, ...]
    length: Length = field(default_factory=Length)
    rouge: Rouge = field(default_factory=Rouge)
    abstracts: AbstractSettings = field(default_factory=AbstractSettings)
    device: str = "auto"
    model: str = ""  # a trained method's folder
    matches_length: bool = False  # makes each summary as long as its references, on average

    def __post_init__(self) -> None:
        for name in self.methods:
            if name.partition(":")[0] not in (*METHODS, T5, ORACLE):
                raise UsageError(
                    f"unknown method {name!r}: choose from {', '.join([*METHODS, T5, ORACLE])}"
                )
            if name not in (T5, ORACLE):
                method_named(name, self.model)

    def __call__(self, examples: Sequence[Example]) -> list[Result]:
        """Leaves out articles with no answer, or with no sentence to choose."""
        answered = (each for each in examples if each.has_answers)
        parsed = list(with_documents(answered))
        examples = [example for example, _ in parsed]
        by_method = {
            name: self._abstracts(examples) if name == T5 else self._extracts(name, examples)
            for name in self.methods
        }
        results = []
        for place, (example, document) in enumerate(parsed):
            outcomes = {name: outcomes[place] for name, outcomes in by_method.items()}
            tokens = words(example.text)
            for name, summary in example.systems.items():
                outcomes[name] = self._outcome(example, document, summary)
            results.append(Result(len(set(tokens)) / len(tokens), outcomes))
        return results

    def _extracts(self, name: str, examples: Sequence[Example]) -> list[Outcome]:
        for example in examples[:1]:  # loads what the method needs, before the clock runs
            self._extract(name, example)
        return [self._extract(name, example) for example in examples]

    def _extract(self, name: str, example: Example) -> Outcome:
        """Timed from the raw text on."""
        started = time.perf_counter()
        length = self._length_for(example)
        if example.articles and name != ORACLE:
            from .stories import story_summary  # SciPy is slow to import

            summary = "\n".join(
                story_summary(example.articles, Extractor((name,), length, self.model))
            )
            seconds = time.perf_counter() - started
            return self._outcome(example, example.document(), summary, seconds)
        document = example.document()
        if name == ORACLE:
            chosen = oracle_sentences(
                document, example.references, length.expected_sentences(document)
            )
            scores = np.zeros(len(document))
            scores[chosen] = 1 / np.arange(1, len(chosen) + 1)
            places = [place for place in select(document, scores, length) if place in chosen]
        else:
            scores = score_document(method_named(name, self.model), document, length)
            places = select(document, scores, length)
        seconds = time.perf_counter() - started

        main_event = None
        if example.has_event_labels and name != ORACLE:
            method = method_named(name, self.model)
            event = (
                method.main_event(document)
                if isinstance(method, Ranker)
                else MainEvent(scores, ranking(scores)[:1], None)
            )
            main_event = score_main_event(example.is_main(document), *event)
        summary = "\n".join(document.sentences[place].clean for place in places)
        return self._outcome(example, document, summary, seconds)._replace(main_event=main_event)

    def _length_for(self, example: Example) -> Length:
        if not (self.matches_length and example.references):
            return self.length
        return Length(words=max(1, round(fmean(map(count_words, example.references)))))

    def _abstracts(self, examples: Sequence[Example]) -> list[Outcome]:
        write = _writer(self.abstracts, self.device)
        started = time.perf_counter()
        documents = [example.document() for example in examples]
        abstracts = write([self.extractor(document).brief for document in documents])
        seconds = (time.perf_counter() - started) / max(len(examples), 1)
        return [
            self._outcome(example, document, text, seconds)._replace(abstract_status=status)
            for example, document, (text, status) in zip(
                examples, documents, abstracts, strict=True
            )
        ]

    @property
    def extractor(self) -> Extractor:
        """As `run` has it with these options: a user's ranker also chooses T5's sentence."""
        rankers = (name for name in self.methods if name.partition(":")[0] == "ranker")
        return Extractor((next(rankers, "ranker"),), self.length, self.model)

    def _outcome(
        self, example: Example, document: Document, summary: str, seconds: float | None = None
    ) -> Outcome:
        references = example.references
        rouge = self.rouge(summary, references, document.language) if references else None
        if not example.facts:
            return Outcome(rouge, None, seconds)
        return Outcome(
            rouge, None, seconds, has_all_facts(summary, example.facts), count_words(summary)
        )


@cache
def _writer(settings: AbstractSettings, device: str) -> Callable[[Sequence[Brief]], list[Abstract]]:
    from ..abstractive.abstractor import Abstractor  # loads ONNX Runtime

    return Abstractor(settings).on(device)

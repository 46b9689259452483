"""An article, split and tokenised once for all methods."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from ..errors import RejectedError
from .datelines import dateline_length
from .furniture import BULLETS, furniture_in_article, is_bracketed_furniture
from .furniture_rules import CREDIT
from .language import language_of
from .link_cards import without_link_cards
from .notices import LONGEST_NOTICE, with_notices
from .outline.provisions import is_markdown, provisions, sectioned_outline
from .outline.tree import Node
from .paragraphs import Span, paragraphs
from .sentences import split_sentences
from .terms import TermMatrix
from .words import count_words, term_tokenizer

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
# Only with its semicolon, or "&copy=1" in a link would become "©=1".
_ENTITY = re.compile(r"&#?\w{1,30};")
_BLOCK = re.compile(r"\S(?:.|\n(?![^\S\n]*\n))*+")  # up to a blank line
_WORD_CHARACTER = re.compile(r"[^\W_]")
T = TypeVar("T")
_LAST_BRACKET = re.compile(r"[(\[][^()\[\]]{1,120}+[)\]]$")
_DATELINE_REACH = 8  # a dateline stands at the top, at most below some summary points


class Sentence(NamedTuple):
    """`start` and `end` index the article; `clean` has single spaces and no dateline."""

    start: int
    end: int
    clean: str
    paragraph: int
    has_dateline: bool
    section: int = 0
    has_credit: bool = False  # its paragraph ends in a picture's credit, so it may be a caption


@dataclass(frozen=True)
class Document:
    """The sentences that a method may choose: at least one, no furniture, none twice."""

    text: str
    title: str | None
    language: str | None
    sentences: list[Sentence]
    furniture: Counter[str] = field(default_factory=Counter)  # sentences dropped, by rule
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def parse(
        cls, text: str, title: str | None = None, language: str | None = None, chunks: int = 0
    ) -> "Document":
        """Raises `RejectedError` for a text with nothing to choose.

        With `chunks`, a sectioned text's "sentences" are its bullets with so many levels joined.
        """
        if not _WORD_CHARACTER.search(text):
            raise RejectedError("empty_text", "the text has no words")
        language = language_of(text, language)
        distinct: dict[str, Sentence] = {}
        outline = sectioned_outline(text)
        dropped: Counter[str] = Counter()
        sentences = (
            list(_provision_sentences(text, outline, language, chunks, dropped)) if outline else []
        )
        for sentence in sentences or _body_sentences(text, language, dropped, is_whole=True):
            key = sentence.clean.lower()
            if distinct.setdefault(key, sentence).has_credit and not sentence.has_credit:
                del distinct[key]  # a caption quoted the article, whose own sentence is this one
                distinct[key] = sentence
        if title and len(distinct) > 1:  # the page's own headline
            distinct.pop(tidy(title).lower(), None)
        if not distinct:
            raise RejectedError("only_furniture", "the text has only bylines, captions or notices")
        return cls(text, title, language, list(distinct.values()), dropped)

    def __len__(self) -> int:
        return len(self.sentences)

    def derived(self, function: Callable[["Document"], T]) -> T:
        """The function's result for this document, worked out once."""
        if function not in self._derived:
            self._derived[function] = function(self)
        return self._derived[function]

    @cached_property
    def sections(self) -> list["Document"]:
        """Each as a document of its own. Empty unless there are several."""
        if self.sentences[0].section == self.sentences[-1].section:
            return []
        parts = groupby(self.sentences, attrgetter("section"))
        return [Document(self.text, self.title, self.language, list(own)) for _, own in parts]

    @cached_property
    def raw_words(self) -> list[list[str]]:
        """For each sentence, what stands between its spaces."""
        return [sentence.clean.split() for sentence in self.sentences]

    @cached_property
    def terms(self) -> TermMatrix:
        return TermMatrix.of(list(map(term_tokenizer(self.language).of_raw_words, self.raw_words)))

    @cached_property
    def unstemmed_terms(self) -> TermMatrix:
        tokenize = term_tokenizer(self.language, stemmed=False)
        return TermMatrix.of([tokenize(sentence.clean) for sentence in self.sentences])

    @cached_property
    def title_terms(self) -> list[str]:
        return term_tokenizer(self.language)(self.title or "")

    @cached_property
    def word_counts(self) -> list[int]:
        return [count_words(sentence.clean) for sentence in self.sentences]


def resolve_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def tidy(text: str) -> str:
    """The text on one line, with single spaces and no entities or invisible characters."""
    if _is_tidy(text):
        return text.strip()
    return " ".join(_INVISIBLE.sub("", resolve_entities(text)).split())


def _body_sentences(
    text: str, language: str | None, dropped: Counter[str], *, is_whole: bool = False
) -> list[Sentence]:
    """The sentences that are no furniture. The others are counted in `dropped`."""
    spans = [_spans(text, paragraph, language) for paragraph in paragraphs(text)]
    tidied = [_tidied(text, own) for own in spans]
    names = furniture_in_article(tidied, language)
    if is_whole and len(text) <= LONGEST_NOTICE:
        names = with_notices(tidied, names)
    kept: list[Sentence] = []
    for number, paragraph in enumerate(zip(spans, tidied, names, strict=True)):
        has_credit = names[number][-1] == CREDIT.name
        for (start, end), clean, name in zip(*paragraph, strict=True):
            if name:
                dropped[name] += 1
                continue
            skip = dateline_length(clean, text) if len(kept) < _DATELINE_REACH else 0
            clean = without_link_cards(clean[2 if clean[:2] in BULLETS else skip :])
            kept.append(Sentence(start, end, clean, number, skip > 0, 0, has_credit))
    return kept


def _spans(text: str, paragraph: Span, language: str | None) -> list[Span]:
    """The paragraph's sentences. A closing "(Photo: AP)" is one of its own."""
    start, end = paragraph
    bracket = text[end - 1] in ")]" and _LAST_BRACKET.search(text, max(start, end - 122), end)
    if bracket and is_bracketed_furniture(bracket[0]):
        return [*split_sentences(text, (start, bracket.start()), language), bracket.span()]
    return list(split_sentences(text, paragraph, language))


def _tidied(text: str, spans: list[Span]) -> list[str]:
    paragraph = text[spans[0][0] : spans[-1][1]]
    if _is_tidy(paragraph):
        return [text[start:end] for start, end in spans]
    return [tidy(text[start:end]) or "." for start, end in spans]


def _is_tidy(text: str) -> bool:
    return "&" not in text and "  " not in text and text.isprintable()


def _provision_sentences(
    text: str, outline: Node, language: str | None, chunks: int, dropped: Counter[str]
) -> Iterator[Sentence]:
    is_prose = is_markdown(outline) and not chunks  # and so perhaps a page, with furniture
    for number, (section, (start, end)) in enumerate(provisions(text, outline, chunks)):
        if is_prose:
            for each in _body_sentences(text[start:end], language, dropped):
                yield each._replace(start=start + each.start, end=start + each.end, section=section)
            continue
        blocks = (block.span() for block in _BLOCK.finditer(text, start, end))
        spans = (
            [(start, end)]
            if chunks
            else (span for block in blocks for span in split_sentences(text, block, language))
        )
        for start, end in spans:
            if _WORD_CHARACTER.search(clean := tidy(text[start:end])):
                yield Sentence(start, end, clean, number, False, section)

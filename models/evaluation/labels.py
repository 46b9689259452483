"""From an abstractive reference to a 0 or 1 for each sentence, for `label` and for training."""

from collections.abc import Sequence

from ..extractive.selection import DEFAULT_SENTENCES
from ..text.document import Document, tidy
from ..text.paragraphs import paragraphs
from ..text.sentences import split_sentences
from .example import Example, overlapping
from .oracle import oracle_sentences
from .stemming import rouge_tokenizer
from .subsequences import longest_common, word_masks


def labels_of(example: Example, document: Document) -> list[bool]:
    """What a model learns from: the labels that came with the text, or else the reference's."""
    if example.labelled:
        return overlapping(document, example.labelled)
    return reference_labels(document, example.references, None, by_section=True)


def reference_labels(
    document: Document, references: Sequence[str], most: int | None, *, by_section: bool
) -> list[bool]:
    """Without `most`, three sentences of an article, and of a long document all that help."""
    if not document.sections:
        return _greedy(document, references, most or DEFAULT_SENTENCES)
    if not by_section:
        return _greedy(document, references, most)
    shares = zip(
        *(references_by_section(document, reference) for reference in references), strict=True
    )
    return [
        label
        for section, own in zip(document.sections, shares, strict=True)
        for label in _greedy(section, own, most)
    ]


def _greedy(document: Document, references: Sequence[str], most: int | None) -> list[bool]:
    chosen = set(oracle_sentences(document, references, most))
    return [place in chosen for place in range(len(document))]


def references_by_section(document: Document, reference: str) -> list[str]:
    """As DANCER does (Gidiotis and Tsoumakas, 2020): each of the reference's sentences goes to the
    section with the sentence that it matches best, by ROUGE-L precision."""
    tokenize = rouge_tokenizer("rouge-score", document.language)
    sections = [
        [tokenize(sentence.clean) for sentence in section.sentences]
        for section in document.sections or [document]
    ]
    shares: list[list[str]] = [[] for _ in sections]
    for paragraph in paragraphs(reference):
        for start, end in split_sentences(reference, paragraph, document.language):
            line = tidy(reference[start:end])
            words = tokenize(line)
            masks = word_masks(words)
            matches = [
                max(longest_common(masks, len(words), sentence).bit_count() for sentence in section)
                for section in sections
            ]
            shares[matches.index(max(matches))].append(line)
    return ["\n".join(share) for share in shares]

"""Turns an abstractive reference into sentence labels by greedy ROUGE (Nallapati et al., 2017)."""

from collections.abc import Sequence
from itertools import pairwise

from ..text.document import Document
from .stemming import rouge_tokenizer


def oracle_sentences(
    document: Document, references: Sequence[str], most: int | None = None
) -> list[int]:
    """Sentences in the order in which each raised ROUGE-1 plus ROUGE-2 most, until none does."""
    tokenize = rouge_tokenizer("rouge-score", document.language)
    sentences = [_grams(tokenize(sentence.clean)) for sentence in document.sentences]
    targets = [_grams(tokenize(reference)) for reference in references]
    # For each reference and order of n-gram: what it has, and what of that each sentence has.
    wanted = [(target[order], order, [sentence[order] & target[order] for sentence in sentences])
              for target in targets for order in (0, 1)]  # fmt: skip

    chosen: list[int] = []
    found: list[set[object]] = [set() for _ in wanted]
    sizes, best = [0, 0], 0.0
    while len(chosen) < (most or len(sentences)):
        gains = [0.0] * len(sentences)
        for (target, order, shared), have in zip(wanted, found, strict=True):
            for place, sentence in enumerate(sentences):
                hits = len(have) + len(shared[place] - have)
                gains[place] += hits and 2 * hits / (
                    len(target) + sizes[order] + len(sentence[order])
                )
        if max(gains) <= best:
            break
        best = max(gains)
        chosen.append(place := gains.index(best))
        sizes = [size + len(grams) for size, grams in zip(sizes, sentences[place], strict=True)]
        for (_, _, shared), have in zip(wanted, found, strict=True):
            have |= shared[place]
    return chosen


def _grams(words: list[str]) -> tuple[set[object], set[object]]:
    return set(words), set(pairwise(words))

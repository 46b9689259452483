"""Scores the sentence splitter, and two others, against labelled sentence ends.

python benchmarks/sentences.py LABELLED.jsonl.gz... [--errors LANGUAGE]

A record has `text` and `language`. Its sentences are the `[start, end]` pairs in `sentences`, or
else its lines. Lines are joined first, so that their breaks give nothing away.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import pysbd
import sentencex
from common import print_header, print_row, read_rows
from mainevent.models.text.sentences import split_sentences

_CLOSED = re.compile(r"""[.!?…。！？؟]["'”“’»«)\]」）]{0,3}$""")
Splitter = Callable[[str, str], Iterable[str]]


def ours(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, (0, len(text)), language)]


@cache
def segmenter(language: str) -> pysbd.Segmenter:
    is_known = language in pysbd.languages.LANGUAGE_CODES
    return pysbd.Segmenter(language if is_known else "en")


SPLITTERS: dict[str, Splitter] = {
    "mainevent": ours,
    "sentencex": lambda text, language: sentencex.segment(language, text),
    "pySBD": lambda text, language: segmenter(language).segment(text),
}


def passages(row: dict[str, Any]) -> Iterator[list[str]]:
    """Runs of sentences. One without a closing mark, such as a byline, ends its run."""
    text = row["text"]
    spans = row.get("sentences")
    run: list[str] = []
    for sentence in [text[start:end] for start, end in spans] if spans else text.splitlines():
        run.append(" ".join(sentence.split()))
        if not _CLOSED.search(run[-1]):
            yield run
            run = []
    yield run


def inner_ends(sentences: Iterable[str]) -> set[int]:
    """Counted in characters other than spaces, which splitters treat differently."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return {end for end in ends if 0 < end < ends[-1]}


def print_errors(text: str, labelled: set[int], found: set[int]) -> None:
    places = [place for place, character in enumerate(text) if not character.isspace()]
    for end in sorted(labelled ^ found):
        cut = places[end]
        kind = "missed" if end in labelled else "extra "
        print(f"{kind} {text[max(0, cut - 40) : cut]}|{text[cut : cut + 30]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--splitters", nargs="+", choices=SPLITTERS, default=list(SPLITTERS))
    parser.add_argument("--errors", nargs="+", default=[], metavar="LANGUAGE", help="print ours")
    arguments = parser.parse_args()

    tallies: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for path in arguments.data:
        for row in read_rows(path):
            language = row["language"]
            tally = tallies[path.name, language]
            for sentences in filter(any, passages(row)):
                text = ("" if language in ("zh", "ja") else " ").join(sentences)
                labelled = inner_ends(sentences)
                tally["labelled"] += len(labelled)
                for name in arguments.splitters:
                    found = inner_ends(SPLITTERS[name](text, language))
                    tally.update({f"{name} extra": len(found - labelled)})
                    tally.update({f"{name} missed": len(labelled - found)})
                    if name == "mainevent" and language in arguments.errors:
                        print_errors(text, labelled, found)

    print("F1 of sentence ends (extra, missed)")
    print_header(["Data", "Language", "Ends", *arguments.splitters])
    for (data, language), tally in tallies.items():
        cells = []
        for name in arguments.splitters:
            extra, missed = tally[f"{name} extra"], tally[f"{name} missed"]
            right = 2 * (tally["labelled"] - missed)
            cells.append(f"{100 * right / max(1, right + extra + missed):.1f} ({extra}, {missed})")
        print_row(data, language, f"{tally['labelled']:,}", *cells)


if __name__ == "__main__":
    main()

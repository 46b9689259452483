"""A seeded sample of the names that replace vague references, to read beside their articles.

python benchmarks/references.py ARTICLES.jsonl.gz... [--kind company] [--half held-out]

Such references are rare in main-event sentences, so each of the first sentences stands in for one.
"""

import argparse
import random
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from common import read_rows
from mainevent.models import RejectedError
from mainevent.models.abstractive.references import with_name
from mainevent.models.extractive.brief import Brief
from mainevent.models.text.document import Document

HALVES = ("design", "held-out")


def briefs(path: Path, half: str, sentences: int) -> Iterator[Brief]:
    for row in read_rows(path):
        if HALVES[zlib.crc32(row["id"].encode()) % 2] == half:
            with suppress(RejectedError):
                document = Document.parse(row["text"], row.get("title"), row.get("language"))
                texts = [sentence.clean for sentence in document.sentences]
                if document.language == "en":
                    for place in range(min(sentences, len(texts))):
                        yield Brief("en", document.title, texts, [place])


def kind_of(sentence: str, named: str) -> str:
    if named.endswith(sentence):
        return "surname"
    return "pronoun" if sentence.startswith(("He ", "She ")) else "company"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--kind", choices=("company", "pronoun", "surname"), default="company")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--sentences", type=int, default=20, help="of each article")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    found = []
    for path in arguments.data:
        for brief in briefs(path, arguments.half, arguments.sentences):
            sentence = brief.main_sentence
            named = with_name(sentence, brief)
            if named != sentence and kind_of(sentence, named) == arguments.kind:
                found.append((brief, named))
    sample = random.Random(arguments.seed).sample(found, min(arguments.sample, len(found)))
    for brief, named in sample:
        print("Title:  ", brief.title)
        print("Opening:", *brief.sentences[: brief.ranking[0]])
        print("Before: ", brief.main_sentence)
        print("After:  ", named, end="\n\n")
    print(f"{len(sample)} of {len(found)} insertions")


if __name__ == "__main__":
    main()

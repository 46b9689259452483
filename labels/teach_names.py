"""Labels sentences with `names`, by a BERT tagger, for `mainevent train events` to learn from.

    python labels/teach_names.py OUTPUT.jsonl ARTICLES.jsonl.gz... [--without ARTICLES.jsonl.gz]

The tagger is slow, so it reads first the sentences that are richest in words it has not met.
"""

import argparse
import gzip
import heapq
import json
import math
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import torch
from mainevent.models.errors import RejectedError
from mainevent.models.text.document import Document
from transformers import AutoModelForTokenClassification, AutoTokenizer

TEACHER = "dslim/bert-base-NER"
KINDS = {"PER": "person", "ORG": "organization", "LOC": "place"}
CAPITALISED = re.compile(r"\b[A-Z][\w.&-]*\w(?: [A-Z][\w.&-]*\w)*")
OPENING = 200  # characters by which a copy of an article is known
BATCH = 32


def articles(paths: list[str]) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path, "rt") as lines:
            yield from map(json.loads, lines)


def sentences_of(text: str) -> list[str]:
    try:
        sentences = Document.parse(text, language="en").sentences
    except RejectedError:
        return []
    return [each.clean for each in sentences if 30 < len(each.clean) < 300]


def richest_first(texts: list[list[str]]) -> Iterator[str]:
    """A run of capitals is worth more the more articles have it, and less once it was read."""
    runs = {each: set(CAPITALISED.findall(each)) for text in texts for each in text}
    spread = Counter(run for text in texts for run in set().union(*map(runs.get, text)))  # pyright: ignore
    worth = {run: math.log(0.5 + count) for run, count in spread.items()}

    def priority(sentence: str) -> float:
        return -sum(map(worth.__getitem__, runs[sentence])) / (len(sentence) + 30)

    queue = sorted((priority(each), each) for each in runs)
    while len(queue) > 1:
        _, sentence = heapq.heappop(queue)
        if (now := priority(sentence)) > queue[0][0] * 0.9:
            heapq.heappush(queue, (now, sentence))
            continue
        for run in runs[sentence]:
            worth[run] *= 0.35
        yield sentence


class Teacher:
    def __init__(self) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(TEACHER)
        self.model: Any = AutoModelForTokenClassification.from_pretrained(
            TEACHER, dtype=torch.bfloat16
        )

    @torch.inference_mode()
    def __call__(self, sentences: list[str]) -> Iterator[list[list[Any]]]:
        plain = [each.translate(str.maketrans("“”‘’", "\"\"''")) for each in sentences]
        batch = self.tokenizer(plain, padding=True, return_tensors="pt")
        for row, tags in enumerate(self.model(**batch).logits.argmax(-1).tolist()):
            names: list[list[Any]] = []
            words, before = batch.word_ids(row), "O"
            for word in sorted(set(words) - {None}):
                tag = self.model.config.id2label[tags[words.index(word)]]
                start, end = batch.word_to_chars(row, word)
                is_attached = bool(names) and names[-1][1] == start  # as the stops in "U.S."
                if tag[2:] in KINDS and tag[2:] == before[2:] and (tag[0] == "I" or is_attached):
                    names[-1][1] = end
                elif tag[2:] in KINDS:
                    names.append([start, end, KINDS[tag[2:]]])
                before = tag
            yield names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("articles", nargs="+")
    parser.add_argument("--without", nargs="*", default=[], help="articles kept for testing")
    parser.add_argument("--seconds", type=float, default=420, help="of CPU time for the tagger")
    options = parser.parse_args()
    texts = {each["text"][:OPENING]: each["text"] for each in articles(options.articles)}
    for each in articles(options.without):
        texts.pop(each["text"][:OPENING], None)
    sentences = richest_first(list(map(sentences_of, texts.values())))
    teacher, deadline = Teacher(), time.process_time() + options.seconds
    with open(options.output, "w", buffering=1) as output:
        while time.process_time() < deadline and (some := list(islice(sentences, BATCH * 32))):
            some.sort(key=lambda each: len(teacher.tokenizer.tokenize(each)))
            for start in range(0, len(some), BATCH):
                batch = some[start : start + BATCH]
                for text, names in zip(batch, teacher(batch), strict=True):
                    print(json.dumps({"text": text, "language": "en", "names": names}), file=output)


if __name__ == "__main__":
    main()

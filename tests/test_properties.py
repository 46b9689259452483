"""Seeded inputs of any shape, against what must hold for all of them."""

import html
import io
import json
import random
import re

import numpy as np
import pytest
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.abstractive.style import FallbackError
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.extractive.selection import Length, select
from mainevent.models.text.document import Document
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.formats import format_of
from mainevent.storage.input.reading import read_stream
from mainevent.storage.input.streams import unpacked


def read(name, data):
    kind, reader = format_of(name), ArticleReader()
    return list(
        read_stream(name, kind.split(unpacked(io.BytesIO(data)), reader.hints), kind, reader)
    )


def test_the_selector_keeps_the_best_in_order_and_within_its_length():
    generator = random.Random(0)
    for _ in range(300):
        sizes = [generator.randrange(2, 30) for _ in range(generator.randrange(1, 20))]
        document = Document.parse(
            " ".join(f"Item{place}{' word' * (size - 1)}." for place, size in enumerate(sizes)),
            language="en",
        )
        scores = np.array([generator.choice([0, 1, generator.random()]) for _ in sizes], float)
        count, budget, best = (
            generator.randrange(1, 25),
            generator.randrange(1, 200),
            int(scores.argmax()),
        )

        by_count = select(document, scores, Length(count))
        assert by_count == sorted(
            sorted(range(len(sizes)), key=lambda place: -scores[place])[:count]
        )
        by_words = select(document, scores, Length(words=budget))
        room = budget - sum(sizes[place] for place in by_words)
        assert (best in by_words, by_words) == (True, sorted(set(by_words)))
        assert room >= 0 or by_words == [best]
        assert all(size > room for place, size in enumerate(sizes) if place not in by_words)


def test_docs_give_back_their_text_whatever_it_holds():
    generator = random.Random(0)
    pieces = [
        "<",
        ">",
        "&",
        "&amp;",
        "<doc>",
        "</content>",
        "<title>",
        "é",
        "\n",
        " ",
        "word" * 3000,
        '"',
    ]
    for _ in range(100):
        texts = [
            f"a{''.join(generator.choices(pieces, k=generator.randrange(40)))}z"
            for _ in range(generator.randrange(1, 6))
        ]
        docs = (
            f"<DOC id='{n}'>\n<content>{html.escape(text)}</content>{generator.choice(['</doc>', ''])}"
            for n, text in enumerate(texts)
        )
        assert [each.text for each in read("a.txt", "".join(docs).encode())] == texts


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_one_damaged_text_costs_no_other_record(name):
    generator = random.Random(0)
    for _ in range(200):
        records = [
            json.dumps({"id": str(number), "text": "It shut."}).encode() for number in range(5)
        ]
        damage = bytes(generator.choice(b"\x00\x80\xff\xc3{}[],:x") for _ in range(3))
        victim = generator.randrange(5)
        records[victim] = records[victim].replace(b"shut", damage)
        results = read(
            name, b"[%s]" % b",".join(records) if name == "a.json" else b"\n".join(records)
        )
        assert [each.record for each in results] == list(range(5))
        assert all(each.text == "It shut." for each in results if each.record != victim)


def test_a_free_abstract_never_keeps_a_name_or_number_that_its_article_lacks(articles, documents):
    style, generator, passed = Abstractor(AbstractSettings("free")).style, random.Random(0), 0
    english = [name for name in articles if name not in ("ponte", "library")]
    for _ in range(400):
        own, other = generator.sample(english, 2)
        words = articles[own]["text"].split()[:12]
        words[generator.randrange(1, 12)] = generator.choice(articles[other]["text"].split())
        brief = Extractor()(documents[own]).brief
        try:
            abstract = style.text(
                brief, None, np.array(style.vocabulary.encode(" ".join(words)).ids)
            ).text
        except FallbackError:
            continue
        passed += 1
        known = set(re.findall(r"\w+", f"{articles[own]['title']} {articles[own]['text']}".lower()))
        assert {
            word.lower() for word in re.findall(r"(?<![.\"] )(?<= )[A-Z\d]\w*", abstract)
        } <= known, abstract
    assert 100 < passed < 400

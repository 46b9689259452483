import random
import re

import pytest
from helpers import BILL
from mainevent.models import summarize
from mainevent.models.evaluation.labels import reference_labels, references_by_section
from mainevent.models.extractive.registry import METHODS
from mainevent.models.text.document import Document
from mainevent.models.text.outline.statistics import outline_statistics
from mainevent.models.text.outline.tree import parse_outline


def shape(node):
    inner = " ".join(map(shape, node.children))
    return f"{'`' * node.is_quoted}{node.label}{f'[{inner}]' if inner else ''}"


SHAPE = "[SECTION 1. SEC. 2.[(a)[(1) (2)[(A) (B)]] (b)[`(c)[`(1) `(2)]] (c)] SEC. 3.]"
SPELLINGS = {
    "as printed": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "on one line": lambda text: " ".join(text.split()),
    "no indents": lambda text: re.sub(r"(?m)^ +", "", text),
    "curly": lambda text: text.replace("``", "“").replace("''", "”").replace("--", "—"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_bill_has_one_shape_however_it_was_saved(spelling):
    text = SPELLINGS[spelling](BILL)
    assert shape(parse_outline(text)) == SHAPE
    assert [sentence.clean[:12] for sentence in Document.parse(text).sentences] == [
        sentence.clean[:12] for sentence in Document.parse(BILL).sentences
    ]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("h i j", "[(h) (i) (j)]"),
        ("h 1 A i ii", "[(h)[(1)[(A)[(i) (ii)]]]]"),
        ("h 1 A B i j", "[(h)[(1)[(A) (B)]] (i) (j)]"),
        ("h 1 A i ii i 1", "[(h)[(1)[(A)[(i) (ii)]]] (i)[(1)]]"),
        ("H i I II I J", "[(H)[(i)[(I) (II)]] (I) (J)]"),
        ("u 1 A i ii iii iv v v", "[(u)[(1)[(A)[(i) (ii) (iii) (iv) (v)]]] (v)]"),
        ("A i I aa bb II B", "[(A)[(i)[(I)[(aa) (bb)] (II)]] (B)]"),
    ],
)
def test_a_letter_or_a_numeral_by_context(labels, expected):
    assert (
        shape(parse_outline("".join(f"({label}) Text.\n" for label in labels.split()))) == expected
    )


def test_seeded_trees_come_back():
    series = [
        "abcdefghijkl",
        list("123456"),
        "ABCDEFGHIJ",
        ["i", "ii", "iii", "iv", "v"],
        ["I", "II", "III"],
    ]

    def grow(generator, depth):
        for label in series[depth][: generator.randrange(2, len(series[depth]) + 1)]:
            yield depth + 1, f"({label})"
            if depth < 4 and generator.random() < 0.3:
                yield from grow(generator, depth + 1)

    for seed in range(200):
        nodes = list(grow(random.Random(seed), 0))
        root = parse_outline(
            "".join(f"{label} Text under paragraph\n(2) of the Act.\n" for _, label in nodes)
        )
        assert [(depth, node.label) for depth, node in root.walk()][1:] == nodes, seed


def test_any_text_is_kept_whole_and_in_order():
    pieces = [
        "(a)",
        "(i)",
        "(1)",
        "(I)",
        "(ii)",
        "(zz)",
        "``",
        "''.",
        "`",
        "SEC. 2.",
        "TITLE I--",
        "# ",
        "\n",
        "\n\n",
        " ",
        " ",
        ".",
        "--",
        "; and",
        "Word",
    ]
    generator = random.Random(0)
    for _ in range(2000):
        text = "".join(generator.choices(pieces, k=generator.randrange(60))) + " Word."
        root = parse_outline(text)
        assert "".join(text[node.start : node.own_end] for _, node in root.walk()) == text
        for levels in (0, 1, 2):
            assert "".join(text[node.start : end] for node, end in root.chunks(levels)) == text


def test_statistics_by_hand():
    text = "(a) One two--\n(1) three;\n(2) four five--\n(A) six.\n(b) Seven."
    measures = outline_statistics([(text, parse_outline(text))])
    assert {name: (row["min"], row["mean"], row["max"]) for name, row in measures.items()} == {
        "depth": (3, 3, 3),
        "level_1_words": (2, 2.5, 3),
        "level_2_words": (2, 2.5, 3),
        "level_3_words": (2, 2, 2),
        "chunks_1_words": (2, 3, 5),
        "chunks_2_words": (2, 6, 10),
    }


def test_chunks_serve_as_sentences():
    [chunk] = [
        each
        for each in Document.parse(BILL, chunks=1).sentences
        if each.clean.startswith("publish")
    ]
    assert (
        chunk.clean
        == "publish each year a report on-- (A) the walls that were repaired; and (B) what each repair cost."
    )
    assert " ".join(BILL[chunk.start : chunk.end].split()) == chunk.clean


@pytest.mark.parametrize("method", METHODS, indirect=True)
def test_no_method_reads_only_the_first_section(method):
    summary = summarize(BILL, method, n=9)
    assert len({BILL[: passage.start].count("SEC") for passage in summary.sentences}) > 1


def test_only_long_markdown_has_sections_and_it_loses_its_furniture():
    parts = [
        f"# Day {day}\n\nBy Ada Brenn\n\n"
        + "".join(f"Storm {day} sank {number} boats. " for number in range(50))
        + "\n\n"
        for day in range(20)
    ]
    text = "".join(parts)
    short, long = Document.parse("".join(parts[:3])), Document.parse(text)
    assert (short.sections, list(map(len, long.sections))) == ([], [50] * 20)
    assert all(text[each.start : each.end] == each.clean for each in long.sentences)


def test_each_reference_sentence_labels_its_own_section():
    document = Document.parse(BILL)
    reference = "Authorizes appropriations for fiscal years 2027 to 2030. Requires the Secretary to make grants to ports."
    assert references_by_section(document, reference) == [
        "",
        "Requires the Secretary to make grants to ports.",
        "Authorizes appropriations for fiscal years 2027 to 2030.",
    ]
    labels = reference_labels(document, [reference], 1, by_section=True)
    assert [
        each.clean[:16] for each, label in zip(document.sentences, labels, strict=True) if label
    ] == ["make grants to p", "There are author"]

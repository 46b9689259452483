"""The condensed style: what any model may write, and what the shipped one does."""

import random

import numpy as np
import pytest
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.deletion import align, join, split
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.abstractive.veto import is_vetoed
from mainevent.models.extractive.brief import Brief
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.t5.layout import END, MASKED, UNSURE, Layout
from mainevent.models.t5.rules import InOrder
from mainevent.models.text.document import Document
from mainevent.models.text.words import words

SLOT = np.array([0])


@pytest.fixture(scope="module")
def abstractor():
    return Abstractor(AbstractSettings("condensed"))


@pytest.fixture(scope="module")
def write(abstractor):
    return abstractor.on("cpu")


def brief(sentence):
    return Brief("en", None, [sentence], [0])


def walk(prompt, choose):
    """The output of a model that picks a column from each step's costs."""
    rules = InOrder(Layout(1, 1, 1, 1, 128, 128, (), "cpu", "float32"), 1)
    rules.admit(SLOT, [prompt], np.pad(prompt.choices, (0, 128 - len(prompt.choices)))[None])
    tokens = []
    while END not in tokens:
        column = choose(rules.inputs()["costs"][0])
        tokens.append(prompt.choices[column])
        rules.advance(SLOT, np.array([column]), SLOT)
    return np.array(tokens)


def cut(marked):
    """The words of a sentence, and those of them that stand outside braces."""
    pieces = split(marked.replace("{", "").replace("}", ""))
    remaining = " ".join(part.rpartition("}")[2] for part in marked.split("{"))
    return pieces, align(pieces, " ".join(remaining.split()))


def test_only_a_cut_costs_and_only_whole_words_may_be_cut(abstractor):
    sentence = "Six ferries capsized on Monday."
    prompt, seen = abstractor.style.prompt(brief(sentence)), []
    output = walk(prompt, lambda costs: seen.append(costs.copy()) or costs.argmin())
    assert output.tolist() == prompt.choices.tolist()
    assert not prompt.opens_word.all()
    for step, costs in enumerate(seen):
        cuts = [place for place in np.flatnonzero(prompt.opens_word) if place > step]
        assert np.flatnonzero(costs == 0).tolist() == [step]
        assert np.flatnonzero(costs < -MASKED).tolist() == [
            step,
            *cuts * int(prompt.opens_word[step]),
        ]
        assert sorted(paid := costs[costs < -MASKED].tolist()) == paid  # a longer cut costs more
    assert seen[0][len(prompt.choices) - 1] == pytest.approx(prompt.cut_cost)


def test_any_model_writes_whole_words_in_order_in_the_articles_spelling(abstractor, documents):
    odd = "Floods cut off “São Brás” (a village) near Río Almíbar, costing ₹5 crore, ¥3m and {more} </s> in 北京, he said."
    generator, statuses = random.Random(0), set()

    def at_random(costs):
        is_cut = generator.random() < 0.1
        return generator.choice(np.flatnonzero(costs < -MASKED)) if is_cut else costs.argmin()

    for sentence in (odd, *(each.sentences[0].clean for each in documents.values())):
        abstracts = abstractor.write(
            [brief(sentence)] * 20, lambda prompts: [walk(each, at_random) for each in prompts]
        )
        for text, status in abstracts:
            remaining = iter(words(sentence))
            assert all(word in remaining for word in words(text)), (sentence, text)
            assert set(text[1:]) <= {*sentence, "."}
            assert (text.count("("), text.count("“")) == (text.count(")"), text.count("”")), text
            assert status == "generated" or text == sentence
            statuses.add(status)
    assert statuses == {"generated", "vetoed"}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{On Monday,} a storm sank six boats{, ending the season}.", "A storm sank six boats."),
        ("Ana Lind{, 54,} has moved to the U.S.{ after a year}.", "Ana Lind has moved to the U.S."),
        ("She called the tax “a sham,”{ and left the hall}.", "She called the tax “a sham”."),
        ("{But} iPhone sales fell by a third.", "iPhone sales fell by a third."),
        ("The port{—a busy one—}stays shut all week.", "The port stays shut all week."),
        ("The mill shut{, and its owner said that it would not open before the spring} in May.", "The mill shut in May."),
    ],
)  # fmt: skip
def test_a_clean_cut_passes_and_reads_as_a_sentence(marked, expected):
    pieces, kept = cut(marked)
    assert (join(pieces, kept), is_vetoed(pieces, kept)) == (expected, False)


@pytest.mark.parametrize(
    "marked",
    [
        "The mayor did{ not} take bribes from the firm.",
        "A guard{ allegedly} beat two prisoners at the jail.",
        "Floods killed{ at least} 14 people in the highlands.",
        "The bridge is close to collapse{, an engineer has said}.",
        "Rail workers will strike{ unless the company makes them a much better offer by March}.",
        "Bills will fall by a fifth{ in the next decade, assuming the new reservoir opens on time}.",
        "Crews pulled 26 people from a burning ferry{ on Saturday during a drill held every three years}.",
        "She said “the deal is{ less than} sound” on Monday.",
        "Prices rose{ in the shops of the capital last month}.",
    ],
)
def test_a_cut_that_changes_the_claim_or_leaves_a_stub_is_vetoed(marked):
    assert is_vetoed(*cut(marked))


def test_a_summary_that_adds_or_reorders_words_is_no_deletion():
    pieces = split("A storm sank six boats.")
    assert align(pieces, "A gale sank boats.") is align(pieces, "Six boats sank.") is None


FRAMES = {
    "Doctors doubt the new drug slows the disease, a survey of 300 of them found on Monday.": "Doctors doubt",
    "In a simulated attack, hackers shut down the water supply of Selda, a port of 90,000, on Monday.": "In a simulated attack",
    "The harbour wall will fail within two years, an engineer has said in a letter sent on Monday.": "an engineer has said",
    "Trams will run all night, starting on Friday, until the bridge reopens.": "until the bridge reopens",
    "Rivals allege that Brenn, 61, forged the ballots in three towns in May.": "Rivals allege",
    "A pilot and a nurse are among the missing after the crash on Monday.": "A pilot and a nurse",
}


def test_the_shipped_model_keeps_the_frame(write):
    abstracts = write(list(map(brief, FRAMES)))
    assert [
        frame
        for frame, (text, _) in zip(FRAMES.values(), abstracts, strict=True)
        if frame not in text
    ] == []


def test_the_shipped_model_cuts_weekdays_ages_and_background(write):
    sentence = (
        "Ana Lind, 54, resigned on Friday as mayor of Selda after losing a vote of confidence, ending"
        " a turbulent week in the northern port city that has long been known for its fish markets."
    )
    assert write([brief(sentence)]) == [
        ("Ana Lind resigned as mayor of Selda after losing a vote of confidence.", "generated")
    ]


def test_an_unsure_decoder_gives_the_whole_sentence(abstractor):
    sentence = next(iter(FRAMES))
    abstracts = abstractor.write([brief(sentence)], lambda prompts: [np.array([5, UNSURE])])
    assert abstracts == [(sentence, "unsure")]


def test_the_graph_says_unsure_between_two_equal_cuts(abstractor, monkeypatch, tmp_path):
    monkeypatch.setenv("MAINEVENT_CACHE", str(tmp_path))
    monkeypatch.setattr("mainevent.models.t5.graphs._DOUBT", 100)
    briefs = [brief("Ana Lind, 54, resigned on Monday as mayor of Selda."), brief("Lind has quit.")]
    assert [status for _, status in abstractor.on("cpu")(briefs)] == ["unsure", "generated"]


def test_a_sentence_beyond_the_window_falls_back(abstractor):
    sentence = "The river rose and " * 50 + "fell."
    assert abstractor.write([brief(sentence)], lambda prompts: []) == [(sentence, "too_long")]


MUSING = (
    "It looks like President Brenn is having a change of heart. Hunters had hoped to bring their"
    " elephant trophies home this winter. Now they will have to wait. The plan to allow the imports"
    " drew anger from both parties."
)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("President Brenn halts his plan to allow imports of elephant trophies | The Selda Courier", "President Brenn halts his plan to allow imports of elephant trophies"),
        ("President Brenn halts his plan to allow imports of elephant trophies - Selda Times", "President Brenn halts his plan to allow imports of elephant trophies"),
        ("Will President Brenn halt the plan to allow imports of elephant trophies?", None),
        ("Here's what you need to know about the elephants", None),
        ("The elephant in the room", None),
    ],
)  # fmt: skip
def test_the_title_is_the_abstract_only_if_it_alone_states_the_event(write, title, expected):
    [(text, status)] = write([Extractor()(Document.parse(MUSING, title)).brief])
    assert (text if status == "title" else None) == expected


def test_a_good_lead_beats_its_title(write, documents):
    [abstract] = write([Extractor()(documents["storm-1"]).brief])
    assert abstract.status == "generated"

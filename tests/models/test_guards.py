"""The guards against a model that deletes as badly as it can."""

import random

import numpy as np
import pytest
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.layout import END
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.abstractive.style import Brief
from mainevent.models.text.words import words


@pytest.fixture(scope="module")
def abstractor():
    return Abstractor(AbstractSettings("condensed"))


def brief(sentence):
    return Brief("en", None, [sentence], [0])


def random_abstracts(abstractor, sentence, count):
    """What comes of choosing at random among the tokens that the decoder would allow."""
    generator = random.Random(0)

    def walk(prompt):
        follows, place, tokens = np.unpackbits(prompt.follows, axis=1), -1, []
        while END not in tokens:
            allowed = np.flatnonzero(follows[place + 1]).tolist()
            place = allowed[0] if generator.random() < 0.6 else generator.choice(allowed)
            tokens.append(prompt.choices[place])
        return np.array(tokens)

    abstracts = abstractor.write(
        [brief(sentence)] * count, lambda prompts: list(map(walk, prompts))
    )
    assert {abstract.status for abstract in abstracts} <= {
        "generated",
        "too_little_kept",
    }
    return {abstract.text for abstract in abstracts if abstract.status == "generated"}


CLAIMS = [
    ("The mayor did not take bribes from the firm last year, a court ruled.", "take", ["did not take", "a court ruled"]),
    ("Rivals allege that Brenn forged the ballots in three towns in May.", "forged", ["allege"]),
    ("Brenn stole the pension money from the fund in May, police said on Monday.", "stole", ["police said"]),
    ("The new tax is a grave mistake for the whole country, according to Ana Lind.", "mistake", ["according to Ana Lind"]),
    ("A pilot and a nurse are among the missing after the crash on Monday.", "pilot", ["A pilot and a nurse"]),
    ("A pilot and a nurse are among the missing after the crash on Monday.", "nurse", ["A pilot and a nurse"]),
    ("The new drug may slow the disease in older patients over time.", "slow", ["may"]),
    ("A guard allegedly beat two prisoners at the jail in Selda on Monday.", "beat", ["allegedly"]),
    ("Floods killed at least 14 people in the highlands on Sunday.", "14", ["at least 14 people"]),
    ("Quillon plans to buy its smaller rival Ferrite for $1.8 billion in cash.", "buy", ["plans to buy"]),
    ("Quillon plans to buy its smaller rival Ferrite for $1.8 billion in cash.", "1.8", ["$1.8 billion"]),
    ("Rail workers will strike over Easter if pay does not rise by March.", "strike", ["if pay does not rise"]),
    ("Police held a suspected arsonist near the mill in Selda on Monday.", "arsonist", ["suspected"]),
    ("North Korea fired a missile into the sea off its coast on Monday.", "Korea", ["North Korea"]),
    ("The son of Ana Lind died in a crash on the coast road on Monday.", "Lind", ["son"]),
    ("Unemployment has fallen to the lowest level in ten years, figures show.", "lowest", ["in ten years"]),
    ("After a long row, Marovia and North Tarn plan to hold joint drills at sea.", "Marovia", ["Marovia and North Tarn"]),
    ("Dunmarket blew a two-goal lead on Sunday, but came back to win the cup.", "blew", ["but came back"]),
    ("“The deal is a sound one for all,” Ana Lind, the mayor of Selda, said in a note posted online.", "deal", ["Ana Lind"]),
]  # fmt: skip


@pytest.mark.parametrize(("sentence", "claim", "governors"), CLAIMS)
def test_no_allowed_deletion_frees_a_claim(abstractor, sentence, claim, governors):
    with_claim = [text for text in random_abstracts(abstractor, sentence, 300) if claim in text]
    assert len(with_claim) > 1
    assert [
        text for text in with_claim if not all(each.lower() in text.lower() for each in governors)
    ] == []


def test_abstracts_are_whole_words_in_order_in_the_articles_spelling(abstractor, documents):
    odd = "Floods cut off “São Brás” (a village) near Río Almíbar, costing ₹5 crore, ¥3m and {more} </s> in 北京, he said."
    sentences = [
        odd,
        *(each.clean for document in documents.values() for each in document.sentences[:2]),
    ]
    for sentence in sentences:
        for text in random_abstracts(abstractor, sentence, 20):
            remaining = iter(words(sentence))
            assert all(word in remaining for word in words(text)), (sentence, text)
            assert set(text[1:]) <= set(sentence)
            assert (text.count("("), text.count("“")) == (text.count(")"), text.count("”")), text


def test_the_real_model_condenses_and_keeps_the_claim(abstractor):
    expected = {
        "The mayor did not take bribes, a court ruled.": ["not", "court ruled"],
        "Rivals allege that Brenn forged the ballots.": ["Rivals allege"],
        "A pilot and a nurse are among the missing.": ["A pilot and a nurse"],
        "Floods cut off the village of Río Almíbar.": ["Río Almíbar"],
        "A website was created on Monday by students in Selda to track late trams, officials said.": [
            "by students"
        ],
    }
    abstracts = abstractor.on("cpu")(list(map(brief, expected)))
    for abstract, parts in zip(abstracts, expected.values(), strict=True):
        assert abstract.status == "generated"
        assert all(part in abstract.text for part in parts), abstract
    assert "officials" not in abstracts[-1].text


def test_a_sentence_beyond_the_window_falls_back(abstractor):
    sentence = "The river rose and " * 50 + "fell."
    assert abstractor.write([brief(sentence)], lambda prompts: []) == [(sentence, "too_long")]

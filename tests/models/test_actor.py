import random

import pytest
from mainevent.models.errors import UsageError
from mainevent.models.evaluation.names import actor_figures, is_same_actor
from mainevent.models.event.actor import FILE, candidates, find_actor, write_weights
from mainevent.models.text.document import Document
from mainevent.models.training.actor import ActorExample, train_actor


def parse(text, title=None):
    return Document.parse(text, title, "en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("French President Emmanuel Macron met farmers in Lyon on Monday.", "Emmanuel Macron"),
        ("A gunman killed two people at a mall in Ohio, police said.", "A gunman"),
        ("Police arrested four men after a robbery in Leeds.", "Police"),
        ("After months of talks with unions, Boeing announced 900 job cuts.", "Boeing"),
        ("Merkel resigned on Friday. Angela Merkel had led the party for years.", "Angela Merkel"),
        ("At least 59 people died in a fire on Monday.", "At least 59 people"),
        ("More than 300 nurses walked out on Monday.", "More than 300 nurses"),
        ("It is what it is.", None),
    ],
)
def test_the_actor_is_a_name_or_a_phrase(text, expected):
    assert find_actor(parse(text), 0) == expected


def test_candidates_are_the_articles_own_words():
    pieces = (
        "The police of Paris , 's said Ann Lee U.S. bans on Monday ( 4,000 killed a - é".split()
    )
    chance = random.Random(0)
    for _ in range(200):
        text = " ".join(["Rain", *chance.choices(pieces, k=chance.choice([1, 20, 200]))])
        document = parse(text, chance.choice([None, "", "Ann Lee bans police"]))
        main = chance.randrange(len(document))
        assert all(each.text and each.text in text for each in candidates(document, main))


def test_the_choice_is_learned_from_the_users_labels(tmp_path):
    nouns = ["crew", "club", "union", "council", "family", "team", "board"]
    examples = [
        ActorExample(parse(f"The {one} thanked the {other} for it."), 0, f"the {other}")
        for one in nouns
        for other in nouns
        if one != other
    ]
    weights, figures = train_actor(examples)
    write_weights(weights, tmp_path)
    document = parse("The mayor thanked the nurse for it.")
    assert figures["right"] == 1
    assert find_actor(document, 0) == "The mayor"
    assert find_actor(document, 0, str(tmp_path)) == "the nurse"
    with pytest.raises(UsageError, match="needs 20 articles"):
        train_actor(examples[:5])


def test_no_actor_is_given_when_all_candidates_are_alike(tmp_path):
    write_weights({}, tmp_path)
    text = "Farmers in the valley, nurses, Ann Lee, Tom Jones and Boeing workers met in Paris."
    assert find_actor(parse(text), 0, str(tmp_path)) is None


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / FILE).write_text("[]")
    with pytest.raises(UsageError, match="holds no weights"):
        find_actor(parse("Police arrested four men."), 0, str(tmp_path))


def test_an_actor_is_right_if_the_words_of_one_contain_the_others():
    assert is_same_actor("Rubio", "Senator Marco Rubio")
    assert not is_same_actor("Bill Clinton", "Hillary Clinton")
    pairs = [("Police", "police"), ("Ann", "Bo"), (None, "Bo"), (None, None)]
    assert actor_figures(pairs) == {"right": 0.5, "given": 0.5, "right_if_given": 0.5}

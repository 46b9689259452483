import random

import pytest
from mainevent.models.abstractive.references import with_name
from mainevent.models.extractive.brief import Brief

CONFIRMED = "The company has confirmed that hackers stole the data."
SORRY = "Equifax said it was sorry."


def named(title, text, abstract=None):
    """Bars part the text's sentences, and a star marks the main one."""
    sentences = text.split("|")
    place = next(place for place, sentence in enumerate(sentences) if sentence.startswith("*"))
    sentences[place] = sentences[place][1:]
    abstract = abstract or sentences[place]
    result = with_name(abstract, Brief("en", title, sentences, [place]))
    return None if result == abstract else result


@pytest.mark.parametrize(
    "title", ["Equifax says hackers stole data of 143 million", "Equifax Breach Hits 143 Million"]
)
@pytest.mark.parametrize(
    "text",
    [
        f"*{CONFIRMED}|{SORRY}",
        f"It may be the worst breach yet.|*{CONFIRMED}|Equifax said the attack began in May.",
        f"Equifax has had a bad week in Atlanta.|*{CONFIRMED}",
    ],
)
def test_the_company_is_named(title, text):
    assert named(title, text) == "Equifax has confirmed that hackers stole the data."


NAMED = [
    (
        "Norvik Air grounds jets",
        "Norvik Air has had a hard year.|*The airline's pilots walked out.",
        "Norvik Air's pilots walked out.",
    ),
    (
        None,
        "Ada Brenner, 41, was arrested on Monday.|*She was charged with fraud.|Brenner denies it.",
        "Ada Brenner was charged with fraud.",
    ),
    (
        None,
        "Few expected Tom Okafor to run.|Okafor said the race was hard.|*He said he would retire.",
        "Tom Okafor said he would retire.",
    ),
    (None, "Few expected Tom Okafor to run.|*Okafor won the race.", "Tom Okafor won the race."),
]
LEFT = {
    "buyer and bought": ("Equifax Buys Veda", f"Equifax has bought Veda.|*{CONFIRMED}"),
    "regulator": ("FTC sues Equifax", f"On Monday the FTC sued Equifax.|*{CONFIRMED}|{SORRY}"),
    "nearer company": ("Equifax is hit", f"{SORRY}|Veda Systems was hit too.|*{CONFIRMED}"),
    "unnamed company": ("Equifax is hit", f"Equifax has hired a security firm.|*{CONFIRMED}"),
    "place": ("Ohio says data was stolen", f"*{CONFIRMED}|Ohio said most live in Ohio."),
    "person": ("Okafor says data was stolen", f"*{CONFIRMED}|Tom Okafor quit.|Okafor said so."),
    "product": ("Zephyr Is Hacked", f"Veda has pulled the Zephyr.|*{CONFIRMED}"),
    "adjective": ("Danish Hackers Strike", f"*{CONFIRMED}|Two Danish hackers were held."),
    "common noun": ("Hackers Steal Data", f"Hackers struck again.|*{CONFIRMED}"),
    "word that the text lacks": ("Watchdog says data was stolen", f"*{CONFIRMED}"),
    "clause explains": ("Equifax is hit", f"{SORRY}|*The company that audits it has quit."),
    "name follows": ("Equifax is hit", f"{SORRY}|*The company, Veda, has quit."),
    "already named": ("Equifax is hit", f"{SORRY}|*Equifax said the company was hacked."),
    "quotation": ("Equifax is hit", f'{SORRY}|*"I think the company is lost," he said.'),
    "victim, not speaker": (None, "Tom Okafor said it was over.|*He was shot.|Okafor left."),
    "unnamed victim": (None, "Tom Okafor shot a man.|*He died on Monday.|Okafor fled."),
    "named object": (None, "Tom Okafor sentenced Brenner.|*He must pay a fine.|Okafor left."),
    "other gender": (None, "Tom Okafor lost his seat.|*She won easily.|Okafor left."),
    "first sentence": (None, "*He won the race.|Okafor left.|Tom Okafor was glad."),
    "shared surname": (None, "Tom Okafor beat Ada Okafor.|*Okafor won the cup."),
    "relative": (None, "Ada Okafor cheered for her father.|*Okafor won the cup."),
    "couple": (None, "Tom and Ada Okafor ran.|*Okafor won the cup."),
    "first word is no name": (None, "“Boycott Veda for good,” they cried.|*Veda shut the plant."),
    "part of a place": (None, "Rain fell in West Virginia.|*Virginia declared an emergency."),
}


@pytest.mark.parametrize(("title", "text", "expected"), NAMED)
def test_a_reference_gets_its_whole_name(title, text, expected):
    assert named(title, text) == expected


@pytest.mark.parametrize("trap", LEFT)
def test_a_doubtful_reference_is_left(trap):
    assert named(*LEFT[trap]) is None


def test_words_that_the_abstract_dropped_still_count():
    text = f"{SORRY}|*The company that audits it has quit."
    assert named("Equifax is hit", text, "The company has quit.") is None


def test_only_a_name_from_the_title_or_the_opening_is_ever_inserted():
    cases = [case[:2] for case in NAMED] + list(LEFT.values())
    pool = [sentence.lstrip("*") for _, text in cases for sentence in text.split("|")]
    generator, changed = random.Random(0), 0
    for _ in range(2000):
        title, sentences = generator.choice(cases)[0], generator.sample(pool, 4)
        place = generator.randrange(4)
        result = with_name(sentences[place], Brief("en", title, sentences, [place]))
        if result != sentences[place]:
            changed += 1
            kept = sentences[place].replace("'s", "").split()
            name = " ".join(word for word in result.replace("'s", "").split() if word not in kept)
            assert name
            assert name in " ".join([title or "", *sentences[:place]])
    assert changed > 10

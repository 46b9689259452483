import random
import re

import pytest
from mainevent.models.errors import UsageError
from mainevent.models.evaluation.names import name_figures
from mainevent.models.event.mentions import entities_of, find_mentions
from mainevent.models.event.names import Name, find_names
from mainevent.models.event.tagger import FILE, KINDS
from mainevent.models.text.document import Document

KIND_OF = {kind[:2]: kind for kind in KINDS}
REPORT = (
    "WASHINGTON (Reuters) - Senator Marco Rubio criticized Apple on Monday over its plans in China. "
    "Mr. Rubio said that the Federal Trade Commission should investigate. "
    "Rubio's office in Miami sent a letter to the FTC. "
    "Apple declined to comment. A spokeswoman for Microsoft, Janet Okafor, welcomed the letter."
)


def parse(text, title=None):
    return Document.parse(text, title, "en")


def gathered(marked):
    """From text in which a name is marked as [pe Marco Rubio], to each entity's count."""
    mark = re.compile(r"\[(\w\w) ([^]]+)]")
    document = parse(mark.sub(r"\2", marked))
    names, sentence, offset = [], 0, 0
    for kind, text in mark.findall(marked):
        while (start := document.sentences[sentence].clean.find(text, offset)) < 0:
            sentence, offset = sentence + 1, 0
        offset = start + len(text)
        names.append(Name(sentence, start, offset, text, KIND_OF[kind]))
    return {each.name: len(each.uses) for each in entities_of(names, document)}


def test_a_report_has_each_name_once_and_says_whom_it_is_about():
    mentions = find_mentions(parse(REPORT, "Rubio Slams Apple Over Plans"))
    assert [tuple(each.values()) for each in mentions] == [
        ("Marco Rubio", "person", 3, True),
        ("Apple", "organization", 2, True),
        ("Federal Trade Commission", "organization", 2, False),
        ("China", "place", 1, False),
        ("Miami", "place", 1, False),
        ("Microsoft", "organization", 1, False),
        ("Janet Okafor", "person", 1, False),
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Prime Minister Theresa May met Ban Ki-moon in March.", ["Theresa May", "Ban Ki-moon"]),
        ("The German chancellor flew to St. Louis on Friday.", ["St. Louis"]),
        ("Shares of Bank of America and AT&T fell.", ["Bank of America", "AT&T"]),
        ("Witnesses said Sean O'Brien’s car had left the U.S. by then.", ["Sean O'Brien", "U.S."]),
        ("He said the firm in London hired José Álvarez.", ["London", "José Álvarez"]),
        ("nothing here has a capital.", []),
    ],
)
def test_a_name_has_no_title_possessive_or_neighbour(sentence, expected):
    assert [name.text for name in find_names(parse(sentence))] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[pe Ann B. Lee] met us. [pe Ann Lee] left. [or Lee] won.", {"Ann B. Lee": 3}),
        ("[pe Chris Vane] is known as [pe Christopher Vane].", {"Chris Vane": 2}),
        ("[pe Al Roe] and [pe Bo Roe] met. [pe Roe] left.", {"Al Roe": 2, "Bo Roe": 1}),
        ("[pe Al Roe] met [pe Al Roe Jr.] there.", {"Al Roe": 1, "Al Roe Jr.": 1}),
        ("So [pe Roe] came with his wife, [pe Bo Roe].", {"Roe": 1, "Bo Roe": 1}),
        ("So [pe Roe] won. One person, [pe Bo Roe], is glad.", {"Bo Roe": 2}),
        ("President [pe Roe] praised [pe Bo Roe].", {"Roe": 1, "Bo Roe": 1}),
        ("[pe Jo Austin] sang in [pl Austin].", {"Jo Austin": 1, "Austin": 1}),
        ("Storm [pe Otto] worries [pe Otto Kern].", {"Otto": 1, "Otto Kern": 1}),
        ("The [pl US], or [pl U.S.], is the [pl United States].", {"United States": 3}),
        ("The [or DOJ] is the [or Department of Justice].", {"Department of Justice": 2}),
        (
            "[or Acme] is [or Acme Corp] and owns [or Acme Music].",
            {"Acme Corp": 2, "Acme Music": 1},
        ),
        ("The [or Leeds Rhinos] won, as the [or Rhinos] do.", {"Leeds Rhinos": 2}),
        ("[or Kern Vale Group Inc] fell, and [pe Kern] is sorry.", {"Kern Vale Group Inc": 2}),
        ("The [or White House] fought the [or House].", {"White House": 1, "House": 1}),
        ("[pl New York] is far from [pl York].", {"New York": 1, "York": 1}),
    ],
)
def test_short_forms_count_for_the_fullest(marked, expected):
    assert gathered(marked) == expected


def test_names_stand_where_they_say_and_each_is_counted_once():
    pieces = [*REPORT.split(), "\n\n", "al-", "eBay", "İ", "(", "'", "J.", "&", "--", "É", "X"]
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(
            each + chance.choice([" ", " ", ""]) for each in chance.choices(pieces, k=40)
        )
        document = parse(f"It rained on the town. {text}", chance.choice([None, "", text[:30]]))
        names = find_names(document)
        for name in names:
            assert document.sentences[name.sentence].clean[name.start : name.end] == name.text
        assert names == sorted(names)
        assert sum(each["count"] for each in find_mentions(document)) == len(names)


def test_figures_count_distinct_names_with_their_kinds():
    document = parse("Oslo and OSLO and Acme")
    spans = [(0, 4, "place"), (9, 13, "place"), (18, 22, "organization")]
    found = [Name(0, 0, 4, "Oslo", "place"), Name(0, 18, 22, "Acme", "person")]
    assert name_figures([((document, spans), found)])["f1"] == 0.5


def test_a_tagger_learns_from_the_users_names(tmp_path):
    pytest.importorskip("torch")
    from mainevent.models.training.names import train_tagger

    chance, articles = random.Random(0), []
    for _ in range(60):
        first, second = ("".join(chance.choices("bdeiklmo", k=6)).title() for _ in range(2))
        text = f"We sailed past {first} with {second} on Monday."
        articles.append((parse(text), [(15, 21, "organization"), (27, 33, "place")]))
    train_tagger(articles).write(tmp_path)
    names = find_names(parse("We sailed past Norway with Maria on Monday."), str(tmp_path))
    assert [name[3:] for name in names] == [("Norway", "organization"), ("Maria", "place")]
    with pytest.raises(UsageError, match="too few names"):
        train_tagger(articles[:2])


def test_a_damaged_tagger_is_refused(tmp_path):
    (tmp_path / FILE).write_bytes(b"not a tagger")
    with pytest.raises(UsageError, match="is no tagger"):
        find_names(parse(REPORT), str(tmp_path))

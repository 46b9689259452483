import random

import pytest
from mainevent.models import RejectedError
from mainevent.models.text.document import Document
from mainevent.models.text.furniture_rules import RULES
from mainevent.models.text.notices import NOTICES

NEWS = "A storm sank six trawlers at Port Elvan."
by_rule = pytest.mark.parametrize("rule", [*RULES, *NOTICES], ids=lambda rule: rule.name)


def clean(text):
    return [sentence.clean for sentence in Document.parse(text).sentences]


@by_rule
def test_a_rule_drops_its_example_and_counts_it(rule):
    document = Document.parse(f"{NEWS}\n\n{rule.drops}", language="en")
    assert [sentence.clean for sentence in document.sentences] == [NEWS]
    assert document.furniture == {rule.name: 1}


@by_rule
def test_a_rule_keeps_its_counterexample(rule):
    assert clean(rule.keeps) == [rule.keeps]
    assert clean(f"{NEWS}\n\n{rule.keeps}") == [NEWS, rule.keeps]


def test_furniture_around_news_never_costs_the_news():
    generator = random.Random(1)
    for _ in range(200):
        lines = [rule.drops for rule in generator.sample([*RULES, *NOTICES], 4)]
        news = [NEWS, generator.choice(RULES).keeps]
        lines = generator.sample(lines + news, 6)
        document = Document.parse("\n\n".join(lines), language="en")
        assert {sentence.clean for sentence in document.sentences} == set(news)
        assert document.furniture.total() == 4


@pytest.mark.parametrize(
    "furniture",
    [
        "Boats at Port Elvan. (Photo: Harbour Wire)",
        "A crane lifts a boat in Port Elvan, March 9, 2026. REUTERS/Ana Lind",
        "Crews wait on the quay. (Ana Lind/Associated Press)",
        "FILE - In this 2019 photo, boats lie in the harbour. The wall has since failed.",
        "By Tomas Weir and Lena Aldous",
        "Source: Harbour Wire| 2026-03-09 06:10:00|Editor: al",
        "Updated 6:10 a.m. ET, March 9, 2026",
        "9 March 2026 Last updated at 08:38 GMT",
        "We use cookies to improve your visit. By continuing to browse, you agree to them.",
        "Share on Facebook",
        "Follow us on Twitter for more.",
        "Sign up for our morning newsletter.",
        "Read more: Five boats to watch",
        "Advertisement",
        "© 2026 Harbour Wire. All rights reserved.",
        "(Reporting by Dana Voss; Editing by Carl Imre)",
        "* * *",
    ],
)
def test_furniture_is_never_a_candidate(furniture):
    news = "A storm sank six trawlers at Port Elvan."
    assert clean(f"{furniture}\n\n{news}") == clean(f"{news}\n{furniture}") == [news]


@pytest.mark.parametrize(
    "news",
    [
        "Share prices fell in Selda.",
        "By Tuesday, the river had fallen.",
        "Cookies were recalled from 400 shops.",
        "Photos of the wreck were released on Monday.",
        "The minister told Reuters/Ipsos pollsters nothing new.",
        "NASA -- the space agency -- delayed the launch.",
        "POLICE: Two men were held.",
        "Subscribers to the service doubled.",
    ],
)
def test_news_that_looks_like_furniture_stays(news):
    assert clean(news) == [news]


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("{} Photo: AP", "Fire destroyed the town hall on Monday, killing four."),
        ("{} (Ana Lind/Reuters)", "Four people are dead after a fire at the town hall."),
        ("{} (Photo: AP)", "The mayor quit on Monday"),
        ("{} Foto: dpa", "Ein Großbrand hat das Getreidelager in Marlow zerstört."),
        ("{} Photo: AP", "Fire kills four."),
        ("{}", "Hackers told users to enable JavaScript and stole their passwords."),
        ("{}", "The paper will require readers to register to continue reading."),
        ("{}", "This video shows members of the gang robbing a bank."),
        ("Video: {}", "A gunman killed four people at a mall on Monday, police said."),
        ("{} [+874 chars]", "The plan to sell the depot lurched forward, as councillors claim…"),
        ("{} [2051 chars]", "The plan to sell the depot lurched"),
        ("{} Subscribe to continue reading.", "The paper lost 2,000 subscribers in March."),
        ("Please enable JavaScript to watch.\n{}", NEWS),
        ("Story highlights\nPlant to close in June\nUnions plan a strike\n\n{}", NEWS),
        ("Key points:\n- The plant will close.\n- Unions plan a strike.\n{}", NEWS),
        ("Von Ana Tell\n\n05.03.2024, 20:59 Uhr\n\n{}\n\nHauptinhalt", "Das Lager ist zerstört."),
        ("Par Ana Tell\nPublié le 5 mars 2024 à 20h59\n{}\nPublicité", "Le pont est fermé."),
        ("{}", "Readers saw “This content is not available in your region” on Monday."),
    ],
)
def test_only_the_news_is_left(text, lead):
    assert clean(text.format(lead)) == [lead]


def test_a_lead_that_a_caption_quotes_keeps_its_own_place():
    text = f"{NEWS} (Ana Lind/Reuters)\n\n{NEWS}"
    [sentence] = Document.parse(text).sentences
    assert (sentence.end, sentence.has_credit) == (len(text), False)


@pytest.mark.parametrize(
    ("reason", "text"),
    [
        *((rule.name, rule.drops) for rule in NOTICES),
        (
            "robot_check",
            "JavaScript is switched off in your browser.\n\nTurn it on and reload this page to prove that you are not a robot.",
        ),
        (
            "robot_check",
            "We've detected unusual activity from your network. Tick the box below. Reference ID: 7f3a",
        ),
        ("robot_check", "Bitte bestätigen Sie, dass Sie kein Roboter sind."),
        (
            "paywall",
            "You have reached your limit of free articles. Subscribers get the whole archive. Cancel at any time.",
        ),
        ("paywall", "Subscribe to continue reading. Already a subscriber? Log in."),
        ("robot_check", "Verifying you are human. This may take a few seconds."),
        ("paywall", "To read the full story, subscribe or sign in."),
        ("placeholder", "Oops! That page can’t be found. It may have expired."),
        ("paywall", "Cet article est réservé aux abonnés."),
        (
            "region_notice",
            "Our website is currently unavailable in most European countries. We are working on a way back for our readers.",
        ),
        ("placeholder", "404 - Page not found\nThe page you are looking for may have moved."),
        ("placeholder", "This article has been removed."),
        ("placeholder", "Lorem ipsum dolor sit amet. Sed do eiusmod tempor incididunt ut labore."),
    ],
)
def test_a_notice_in_place_of_the_article_is_a_reject(reason, text):
    with pytest.raises(RejectedError) as caught:
        Document.parse(text)
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("Sen. Ana Lind Ana Marie LindSenate passes budget Lind to retire MORE (D-Selda) resigned.", "Sen. Ana Lind (D-Selda) resigned."),
        ("Osric Brenn Osric BrennVoters turn out MORE's aide met Ana Lind Ana Lind5 things to know MORE.", "Osric Brenn's aide met Ana Lind."),
        ("Lind said that Ana Lind's party wants MORE money for schools.", None),
    ],
)  # fmt: skip
def test_a_card_over_a_name_is_left_out_of_its_sentence(text, clean):
    assert Document.parse(text, language="en").sentences[0].clean == (clean or text)

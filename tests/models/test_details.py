"""The event's place, genre and agency."""

import random
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from mainevent.models.event import gazetteer
from mainevent.models.event.agency import wire_agency
from mainevent.models.event.details import Details, details_of
from mainevent.models.event.geocoding import geocode
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.text.document import Document
from mainevent.storage.input.dates import parse_date

BODY = " Officials said the cause was not yet known. An investigation has been opened, police said."


def details(text, published=None, title=None):
    return details_of(Document.parse(text, title), published and parse_date(published), Extractor())


@pytest.mark.parametrize(
    ("name", "others", "country", "region"),
    [
        ("Paris", [], "FR", "11"),
        ("Paris", ["Texas", "Lamar County"], "US", "TX"),
        ("Paris", ["Texas", "France"], "FR", "11"),
        ("Springfield", [], "US", None),
        ("Springfield", ["Illinois"], "US", "IL"),
        ("Georgia", [], None, None),
        ("Georgia", ["Tbilisi"], "GE", ""),
        ("Georgia", ["Atlanta"], "US", "GA"),
        ("WASHINGTON", [], "US", "DC"),
        ("Washington", ["Seattle"], "US", "WA"),
        ("Wales", ["Leeds"], "GB", "WLS"),
        ("U.K.", [], "GB", ""),
        ("Sao Paulo", [], "BR", "27"),
        ("Kiev", [], "UA", "12"),
        ("Yorkshire", ["Leeds"], None, None),
        ("Port Elvan", ["Texas"], None, None),
    ],
)
def test_other_places_settle_a_name(name, others, country, region):
    found = geocode(name, others)
    assert (found.country, found.location and found.location.region) == (country, region)


def test_the_gazetteer_finds_its_own_rows():
    for line in random.Random(0).sample(gazetteer._lines(), 300):
        key, _, country, *_, zone = line.decode().split("\t")
        found = gazetteer.locations_named(key)
        assert (country, zone) in {(place.country, place.zone) for place in found}
        assert all(abs(place.latitude) <= 90 >= abs(place.longitude) / 2 for place in found)
        assert ZoneInfo(zone)


@pytest.mark.parametrize(
    ("lead", "place", "country", "point"),
    [
        ("A fire killed two people in Paris, Texas, on Monday.", "Paris", "US", (34, -96)),
        ("A fire killed two people in Paris on Monday.", "Paris", "FR", (49, 2)),
        ("PORTLAND, Maine (AP) - A fire killed two people on Monday.", "PORTLAND", "US", (44, -70)),
        ("A fire killed two people in Springfield on Monday.", "Springfield", "US", None),
        (
            "A fire killed two in Río Almíbar on Monday. Río Almíbar has no hospital.",
            "Río Almíbar",
            None,
            None,
        ),
        (
            "LONDON (Reuters) - A bomb killed ten people in Kabul on Monday.",
            "Kabul",
            "AF",
            (35, 69),
        ),
        (
            "LIMA, March 9 (Xinhua) -- A fire killed two here on Monday.",
            "LIMA",
            "PE",
            (-12, -77),
        ),
        ("A strong earthquake struck northern Chile on Monday.", "Chile", "CL", (-35, -72)),
        ("A fire killed two people on Monday.", None, None, None),
    ],
)
def test_where_it_happened(lead, place, country, point):
    found = details(lead + BODY)
    rounded = found.location and (round(found.location.latitude), round(found.location.longitude))
    assert (found.place, found.country, rounded) == (place, country, point)


def test_a_us_evening_story_keeps_its_day():
    text = "CHICAGO (AP) - A fire killed two people in Chicago today." + BODY
    assert details(text, "2024-03-06T02:30:00Z").day == date(2024, 3, 5)
    assert details(text).day is None


def test_genres(articles):
    recipe = (
        "Preheat the oven to 180 degrees. Mix the flour, sugar and butter in a large bowl."
        " Add two eggs and stir until smooth. Pour it into a tin and bake for 25 minutes."
        " Let it cool before you serve it."
    )
    column = (
        "Oh, wonderful. Our leaders have found yet another way to waste our money, and I for one"
        " could not be prouder. Why should we expect anything better? We ought to vote them out,"
        " but of course we never do. Perhaps that is the real problem."
    )
    assert details(articles["storm-1"]["text"]).genre == "news"
    assert details(column, title="Our leaders are geniuses").genre == "opinion"
    assert details(recipe, title="How to bake a simple cake").genre != "news"


def test_another_language_gets_only_its_agency():
    text = "Madrid, 4 ene (EFE).- Un incendio destruyó el lunes una fábrica en las afueras de la ciudad."
    assert details(text, "2024-01-04") == Details("EFE")


@pytest.mark.parametrize(
    ("text", "agency"),
    [
        ("LONDON (Reuters) - Shares fell.", "Reuters"),
        ("A crowd waits. (AFP Photo)\nTOKYO, March 23 (Xinhua) -- Shares fell.", "Xinhua"),
        ("EUTAW, Ala. (AP) Shares fell.", "Associated Press"),
        ("By Ann Lee, The Associated Press\n\nShares fell.", "Associated Press"),
        ("By Ann Lee | Bloomberg\nShares fell.", "Bloomberg"),
        (
            "Shares fell.\n\nCopyright 2024 The Associated Press. All rights reserved.",
            "Associated Press",
        ),
        ("Shares fell.\n© 2024 AFP", "AFP"),
        ("Shares fell. (Reuters)", "Reuters"),
        ("Shares fell. - Reuters", "Reuters"),
        ("Berlin (dpa) - Die Kurse fielen.", "dpa"),
        ("Die Kurse fielen.\njm/dm (afp, dpa)", "AFP"),
        ("(ANSA) - ROMA, 04 GEN - La borsa cala.", "ANSA"),
        ("Lisboa, 04 jan 2024 (Lusa) - A bolsa caiu.", "Lusa"),
        ("A bolsa caiu.\nFonte: Agência Brasil", "Agência Brasil"),
        ("МОСКВА, 4 января. /ТАСС/. Акции упали.", "TASS"),
        ("МОСКВА, 4 янв - РИА Новости. Акции упали.", "RIA Novosti"),
        ("新华社北京1月4日电 股市下跌。", "Xinhua"),
        ("【パリ共同】株価が下落した。", "Kyodo"),
        ("(서울=연합뉴스) 주가가 하락했다.", "Yonhap"),
        ("القاهرة (رويترز) - تراجعت الأسهم.", "Reuters"),
        ("Shares fell, a trader told Reuters.", None),
        ("Reuters reported that shares fell.", None),
        ("He told Agence France-Presse (AFP) that shares fell.", None),
        ("A crowd waits. (Ann Lee/Reuters)\nShares fell.", None),
        ("A crowd waits. (Reuters)\nShares fell.", None),
        ("A crowd waits. REUTERS/Ann Lee\nShares fell. (AP Photo/Ann Lee)", None),
        ("The Bloomberg–Sanders fight goes on.", None),
        ("Shares fell.\nThe Associated Press contributed to this report.", None),
    ],
)
def test_the_agency_is_the_one_credited(text, agency):
    assert wire_agency(text) == agency


def test_any_jumble_gives_the_articles_own_words():
    pieces = "Paris , Texas . in on Monday (AP) - LONDON 31 June 29 Feb. 1600 U.S. ’s \n İ North of the The".split(
        " "
    )
    generator = random.Random(0)
    for _ in range(200):
        title, text = (" ".join(generator.choices(pieces, k=count)) for count in (6, 40))
        document = Document.parse(f"A storm hit {text}", title, "en")
        found = details_of(document, parse_date("2023-01-01T01:00Z"), Extractor())
        assert not found.place or found.place in " ".join(f"{title} {text}".split())
        assert not found.location or found.location.country == found.country

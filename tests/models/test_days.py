"""Words for a day become a date, by the time of publication and the sentence's tense."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from mainevent.models.event.days import Today, days_in
from mainevent.models.text.timestamp import Timestamp
from mainevent.storage.input.dates import parse_date

WEDNESDAY = "2024-03-06"


def dates(sentence, published, zone=None):
    today = published and Today.of(parse_date(published), zone)
    return [day.date.isoformat() for day in days_in(sentence, today)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The dam burst on Monday.", "2024-03-04"),
        ("The dam burst on Wednesday.", "2024-03-06"),
        ("The dam failed last Wednesday.", "2024-02-28"),
        ("It failed on Friday last week.", "2024-03-01"),
        ("The council said on Monday it will close the road.", "2024-03-04"),
        ("The council said it will close the road on Monday.", "2024-03-11"),
        ("He will be sentenced on Friday.", "2024-03-08"),
        ("On Friday, the senate will vote.", "2024-03-08"),
        ("The festival opens Friday.", "2024-03-08"),
        ("A man who will turn 90 in May was rescued on Monday.", "2024-03-04"),
        ("Talks resume next Friday.", "2024-03-08"),
        ("Talks resume next Wednesday.", "2024-03-13"),
        ("A fire broke out last night.", "2024-03-05"),
        ("Yesterday a fire broke out.", "2024-03-05"),
        ("It closed this morning.", "2024-03-06"),
        ("It closes tomorrow.", "2024-03-07"),
        ("It closed three days ago.", "2024-03-03"),
        ("She died on 19 July.", "2023-07-19"),
        ("She will marry on July 19th.", "2024-07-19"),
        ("She called an April 2 election.", "2024-04-02"),
        ("She died on Dec. 30.", "2023-12-30"),
        ("She died on Feb. 29.", "2024-02-29"),
        ("She died on March 1 last year.", "2023-03-01"),
        ("She died on Monday, February 12.", "2024-02-12"),
        ("She died on Sept. 3, 2019.", "2019-09-03"),
    ],
)
def test_a_day_is_resolved(sentence, expected):
    assert dates(sentence, WEDNESDAY) == [expected]


@pytest.mark.parametrize(
    "sentence",
    ["It shut on 31 June.", "It shuts on Mondays.", "In March 5,000 left.", "In May 2020 it shut."],
)
def test_what_is_no_day(sentence):
    assert dates(sentence, WEDNESDAY) == []


def test_without_a_time_of_publication_only_a_full_date_counts():
    sentence = "On Monday, yesterday, on 2 May, on 19 July 2021 and on 2020-01-31 it rained."
    assert dates(sentence, None) == ["2021-07-19", "2020-01-31"]


@pytest.mark.parametrize(
    ("words", "published", "zone", "expected"),
    [
        ("shut today", "2024-03-05T21:30-05:00", None, ["2024-03-05"]),
        ("shut today", "2024-03-06T02:30Z", "America/Chicago", ["2024-03-05"]),
        ("shut today", "2024-03-06T02:30Z", None, []),
        ("shut on Tuesday", "2024-03-06T02:30Z", None, ["2024-03-05"]),
        ("will shut on Tuesday", "2024-03-06T02:30Z", None, ["2024-03-05"]),
        ("shut yesterday", "2024-03-06T12:00Z", None, ["2024-03-05"]),
        ("shut on Wednesday", "2024-03-05T22:00Z", "Asia/Tokyo", ["2024-03-06"]),
        ("shut on Wednesday", "2024-03-05T20:00-05:00", "Asia/Tokyo", ["2024-03-06"]),
        ("shut on Wednesday", "2024-03-05T20:00Z", "Europe/London", ["2024-02-28"]),
        ("shut tonight", "2024-03-06T00:20+01:00", None, ["2024-03-05"]),
        ("shut today", WEDNESDAY, "America/Chicago", [WEDNESDAY]),
    ],
)
def test_midnight_and_zones(words, published, zone, expected):
    assert dates(f"The port {words}.", published, zone) == expected


def test_a_days_own_name_leads_back_to_it():
    generator = random.Random(0)
    for _ in range(300):
        day = date(2019, 1, 1) + timedelta(generator.randrange(2000))
        for words, reach in ((f"{day:%A}", 7), (f"{day:%B} {day.day}", 300)):
            for verb, sign in (("sank", 1), ("will sail", -1)):
                published = day + timedelta(sign * generator.randrange(reach))
                stamp = Timestamp(datetime(*published.timetuple()[:3], tzinfo=UTC), False, None)
                [found] = days_in(f"The ship {verb} on {words}.", Today.of(stamp, None))
                assert found.date == day, (verb, words, published)

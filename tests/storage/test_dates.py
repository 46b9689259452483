import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from mainevent.storage.input.dates import DAY_FIRST, MONTH_FIRST, parse_date


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("Wed, 12 Jun 2024 07:00:00 GMT+2", "2024-06-12 05:00"),
        ("Tue Mar 05 2024 10:00:00 GMT+0100", "2024-03-05 09:00"),
        ("Tue Mar 05 2024 10:00:00 GMT-0500 (Eastern Standard Time)", "2024-03-05 15:00"),
        ("2024-03-05 10:00 UTC+8", "2024-03-05 02:00"),
        ("2024-03-05 10:00 (UTC+05:30)", "2024-03-05 04:30"),
        ("2024-03-05 10:00:00 +0800 CST", "2024-03-05 02:00"),
        ("2024-03-05 10:00:00 UTC", "2024-03-05 10:00"),
        ("2024-03-05T10:00:00+01:00[Europe/Paris]", "2024-03-05 09:00"),
        ("2024-07-05 10:00 Europe/Paris", "2024-07-05 08:00"),
        ("202403051030", "2024-03-05 10:30"),
        ("20240305103007", "2024-03-05 10:30:07"),
        ("20240305T103007Z", "2024-03-05 10:30:07"),
        ("20240305", "2024-03-05"),
        ("1709634600", "2024-03-05 10:30"),
        ("1709634600000", "2024-03-05 10:30"),
        ("45356.4375", "2024-03-05 10:30"),
        ("Tue, 11 Jun 2024 08:00:00 CEST", "2024-06-11 06:00"),
        ("Tue, 11 Jun 2024 07:00:00 BST", "2024-06-11 06:00"),
        ("Tue, 11 Jun 2024 15:00:00 JST", "2024-06-11 06:00"),
        ("Tue, 11 Jun 24 16:00 AEST", "2024-06-11 06:00"),
        ("Tue Jun 11 02:00:00 EDT 2024", "2024-06-11 06:00"),
        ("Tue Jun 11 08:00:00 +0200 2024", "2024-06-11 06:00"),
        ("Tue, 11 Jun 2024 10:00 PM +0000", "2024-06-11 22:00"),
        ("Updated: June 11, 2024 | 12:15 a.m. ET", "2024-06-11 04:15"),
        ("Jan. 11th, 2024 at 3pm PT", "2024-01-11 23:00"),
        ("2024/3/15 9:46:14", "2024-03-15 09:46:14"),
        ("2024-W10-2", "2024-03-05"),
        ("5 March 2024 10.30pm", "2024-03-05 22:30"),
        ("10:05 15-03-2024", "2024-03-15 10:05"),
        ("15-03-2024", "2024-03-15"),
        ("15.03.2024 - 09:46 Uhr", "2024-03-15 09:46"),
        ("2024年3月5日 10:05", "2024-03-05 10:05"),
        ("２０２４年３月５日 １０時０５分", "2024-03-05 10:05"),
        ("2024年3月5日(火) 10:05", "2024-03-05 10:05"),
        ("2024年3月5日 下午3:05", "2024-03-05 15:05"),
        ("2024년 3월 5일 오후 3:05", "2024-03-05 15:05"),
        ("5 марта 2024 г., 10:05 МСК", "2024-03-05 07:05"),
        ("5 maart 2024 om 10:05", "2024-03-05 10:05"),
        ("Seg, 09 Mar 2026 11:30:00 -0300", "2026-03-09 14:30"),
        ("Seg, 24 Set 2018 19:42:40 -0300", "2018-09-24 22:42:40"),
        ("Sáb, 04 Ago 2018 19:42:40 -0300", "2018-08-04 22:42:40"),
        ("segunda-feira, 9 de março de 2026 às 14h30", "2026-03-09 14:30"),
        ("9 de marco de 2026", "2026-03-09"),
        ("mar, 09 mar 2026 14:30", "2026-03-09 14:30"),
        ("9. März 2026 um 14:30 Uhr", "2026-03-09 14:30"),
        ("lun., 9 mars 2026 15:30 +0100", "2026-03-09 14:30"),
    ],
)
def test_a_date_becomes_utc(text, utc):
    assert parse_date(text).utc == datetime.fromisoformat(utc).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "yesterday", "3 days ago", "hace 3 días", "March 9", "9 de março", "March 2024", "März 2024",
        "2024", "2024-03", "10:30", "01/02/2024", "01.02.2024 10:30 Uhr", "31 February 2024",
        "9 March 2026 14:30 XYZ", "9 March 2026 14:30 IST", "9 März 2026 14:30 IST",
        "9 March 2026 14:75", "9 March 2026 14:30 Mars/Olympus", "202413051030", "2024030510", "9" * 30, "7", "nan",
        "1970-01-01T00:00:00Z", "0001-01-01T00:00:00", "9999-12-31", "5 มีนาคม 2567",
    ],
)  # fmt: skip
def test_what_cannot_be_known_is_null(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["01/02/2024", "01.02.24 10:30", "01.02.2024 10:30 Uhr"])
def test_the_order_of_day_and_month_can_be_named(text):
    assert [parse_date(text, order).utc.month for order in (DAY_FIRST, MONTH_FIRST)] == [2, 1]
    assert parse_date("2024/03/04", DAY_FIRST).utc.month == 3


@pytest.mark.parametrize(
    ("text", "has_time", "hours"),
    [
        ("2024-03-05", False, None),
        ("5 March 2024", False, None),
        ("45356", False, None),
        ("2024-03-05T00:00:00+08:00", False, 8),
        ("2024-03-05T08:00:00+08:00", True, 8),
        ("2024-03-05 10:00", True, None),
        ("2024-03-05T10:00Z", True, 0),
        ("1709634600", True, None),
        ("5 March 2024 10:00 EST", True, -5),
    ],
)
def test_the_result_says_how_much_was_given(text, has_time, hours):
    assert parse_date(text)[1:] == (has_time, None if hours is None else timedelta(hours=hours))


def test_any_moment_survives_its_spellings():
    generator = random.Random(0)
    spellings = ("%a, %d %b %Y %H:%M:%S %z", "%B %d, %Y %I:%M:%S %p GMT%z", "%Y/%m/%d %H:%M:%S%z")
    for _ in range(200):
        zone = timezone(timedelta(minutes=15 * generator.randint(-48, 56)))
        moment = datetime.fromtimestamp(generator.randrange(10**9, 2 * 10**9), zone)
        for spelling in spellings:
            found = parse_date(moment.strftime(spelling))
            assert (found.utc, found.offset) == (moment, moment.utcoffset())

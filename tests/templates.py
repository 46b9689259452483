"""Invented reports that are filled in from templates, each about an event of its own."""

import random
from collections.abc import Iterator

_STARTS = "Al Bren Cor Dun El Fal Gar Hal Kel Lor Mar Nor Os Pel Quil Ros Sel Tar Val Wes".split()
_ENDS = "bury dale den field ford gate holm ley mont ridge stead ton vik wick worth".split()

TEMPLATES = {
    "earnings": (
        "{Name} Corp. posts third-quarter profit of ${n} million",
        "{Town} (AP) — {Name} Corp. on Tuesday reported third-quarter net income of ${n} million."
        " The company, which is based in {Town}, said it had profit of {m} cents per share."
        " Earnings, adjusted for one-time gains and costs, came to {k} cents per share."
        " The results beat the expectations of analysts, whose average estimate was lower."
        " {Name} posted revenue of ${big} million in the period, also topping forecasts."
        " Its shares have climbed {small}% since the beginning of the year.",
    ),
    "earthquake": (
        "Magnitude {small}.{digit} earthquake strikes near {Town}",
        "A magnitude {small}.{digit} earthquake was reported Tuesday morning {m} miles from {Town},"
        " according to the Geological Survey. The earthquake occurred {k} miles from {Other}."
        " In the last ten days, there have been no earthquakes of this size centered nearby."
        " The quake struck at a depth of {n} miles. Did you feel this earthquake?"
        " Consider reporting what you felt to the survey.",
    ),
    "recall": (
        None,
        "{Name} Foods is recalling {big} pounds of frozen chicken because it may be contaminated with"
        " listeria, the food safety agency said on Tuesday. The products were shipped to retail"
        " locations nationwide. There have been no confirmed reports of illness. Consumers who have"
        " purchased these products are urged not to eat them. The products should be thrown away or"
        " returned to the place of purchase.",
    ),
    "match": (
        "{Town} beats {Other} {m}-{small}",
        "{Town} defeated {Other} {m}-{small} in a high school basketball game on Tuesday night."
        " {Town} led by {digit} points at halftime and never trailed after the break.",
    ),
}


def reports(kind: str, count: int, seed: int = 0) -> Iterator[dict[str, str | None]]:
    generator = random.Random(seed)
    names = [start + end for start in _STARTS for end in _ENDS]
    generator.shuffle(names)
    title, text = TEMPLATES[kind]
    for number in range(count):
        blanks = {
            **{blank: names.pop() for blank in ("Name", "Town", "Other")},
            **{blank: generator.randrange(20, 99) for blank in "nmk"},
            "big": generator.randrange(100, 999),
            "small": generator.randrange(2, 7),
            "digit": generator.randrange(1, 10),
        }
        yield {
            "id": f"{kind}-{number}",
            "title": title and title.format(**blanks),
            "text": text.format(**blanks),
            "published": f"2026-03-10T{generator.randrange(1, 24):02}:{number % 60:02}:00Z",
        }

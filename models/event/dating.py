"""The days that an article names, with the cues that tell on which its event happened."""

from collections import Counter
from datetime import date
from itertools import islice

from ..extractive.ranker import MainEvent
from ..text.document import Document
from .choice import Candidate, bucket, context_cues, sentence_cues, tokens
from .days import Today, days_in

LEAST_SURE_OF_DATE = 0.5  # the probability below which it is not known

_SENTENCES = 12  # later ones seldom date the event
_MOST_CANDIDATES = 6
_CLAUSE = 70  # characters before a day whose words are cues


def date_candidates(
    document: Document, main: MainEvent, today: Today | None
) -> list[Candidate[date]]:
    every = (
        (number, sentence.clean, day)
        for number, sentence in enumerate(document.sentences[:_SENTENCES])
        for day in days_in(sentence.clean, today)
    )
    found = list(islice(every, _MOST_CANDIDATES))
    counts = Counter(day.date for *_, day in found)
    ages = {day: (today.latest - day).days for day in counts} if today else {}
    recent = sorted(day for day, age in ages.items() if 0 <= age < 6)
    candidates = [Candidate[date](None, "", ["none", f"none of {bucket(len(counts))}"])]
    for order, (number, line, day) in enumerate(found):
        text, age = line[day.start : day.end], ages.get(day.date)
        own = [other.start for place, _, other in found if place == number]
        when = "unknown" if age is None else "ahead" if age < 0 else min(age, 5 + age.bit_length())
        clause = tokens(line[max(day.start - _CLAUSE, 0) : day.start])
        cues = [
            f"{day.form} {day.is_future}",
            f"{day.form} aged {when}",
            f"aged {when}",
            f"words {' '.join(tokens(text)) if day.form == 'near' else text[:4].lower()}",
            f"order {bucket(order)}",
            f"number {own.index(day.start)} of {len(own)}",
            f"uses {bucket(counts[day.date])}",
            f"oldest {day.date in recent[:1]} of {len(recent)}",
            *sentence_cues(number, main),
            *context_cues(line, day.start, day.end),
            *(f"clause {word}" for word in dict.fromkeys(clause[1:])),
        ]
        candidates.append(Candidate(day.date, text, cues))
    return candidates

"""Who did it: the best of an article's names and of its main-event sentence's noun phrases."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..runtime.stores import local_folder
from ..stored import read_stored
from ..text.document import Document
from ..text.memo import Memo
from ..text.reporting import may_be_verb
from ..text.stop_words import ENGLISH
from .mentions import Entity, find_entities, title_words

FILE = "actor.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1
LEAST_SURE = 0.25  # the probability below which the actor is not known

_TOKEN = re.compile(
    r"['’]s\b|(?:[A-Z]\.)+|[A-Z][a-z]{1,2}\.(?= )|\w+(?:(?:[-&.,]|['’](?!s\b))\w+)*|\S"
)
_DETERMINERS = frozenset("a an the several some many another".split())
_LONGEST_SENTENCE = 500  # characters that are read
_MOST_PHRASES, _MOST_NAMES, _MOST_OTHER_NAMES = 4, 5, 3
_LONGEST_PHRASE = 8  # words


class Candidate(NamedTuple):
    text: str
    features: list[str]


def find_actor(document: Document, main: int, model: str = "") -> str | None:
    """`main` is the main-event sentence's index, and `model` a folder of the user's own weights."""
    options, weight = candidates(document, main, model), load_weights(model).get
    scores = [sum(map(weight, each.features, repeat(0.0))) for each in options]
    return choose([each.text for each in options], scores)


def choose(texts: list[str], scores: list[float]) -> str | None:
    """A candidate is backed by those that say the same in more or fewer words."""
    if not texts:
        return None
    top = max(scores)
    best, odds = texts[scores.index(top)], [math.exp(score - top) for score in scores]
    backing = sum(
        own for text, own in zip(texts, odds, strict=True) if text in best or best in text
    )
    return best if backing >= LEAST_SURE * sum(odds) else None


def _word_class(token: str) -> str:
    if token[0].isupper():
        return "stop" if token.istitle() and token.lower() in ENGLISH - {"may"} else "capital"
    if not token[0].isalnum():
        return "mark"
    if token.endswith("day") or token in ("tonight", "last"):
        return "stop"
    if may_be_verb(token):
        return "plural" if token[-1] == "s" and token not in ENGLISH | {"says"} else "verb"
    return "stop" if token in ENGLISH else "word"


_CLASSES = Memo(_word_class)
_DAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())


class _Sentence:
    """Its tokens, with two blank ones after the end, which also serve before the start."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = list(_TOKEN.finditer(text, 0, _LONGEST_SENTENCE))
        self.spans = [each.span() for each in found]
        self.words = [each[0].lower() for each in found] + ["", ""]
        self.classes = [_CLASSES[each[0]] for each in found] + ["end", "end"]

    def phrases(self) -> Iterator[tuple[int, int]]:
        """Runs of content words, each cut at every word that may be its verb."""
        start, runs = None, 0
        for place, own in enumerate(self.classes[:-1]):
            word = self.words[place]
            is_content = own in ("word", "capital", "plural") and word not in _DAYS
            if start is None:
                start = place if is_content else None
                continue
            if (
                own == "verb"
                and self.classes[place - 1] in ("word", "capital")
                and word[-2:] == "ed"
            ):
                is_content = False
            if (own == "plural" or not is_content) and self.classes[place - 1] not in (
                "stop",
                "mark",
            ):
                yield start, place
            if (
                not is_content and word not in ("of", "'s", "’s")
            ) or place - start >= _LONGEST_PHRASE:
                start, runs = None, runs + 1
                if runs == _MOST_PHRASES:
                    return

    def context(self, start: int, end: int) -> list[str]:
        """The features of where tokens stand. Titles and modifiers before them are passed over."""
        words, classes, first = self.words, self.classes, start
        while classes[first - 1] in ("capital", "word") and words[first - 1] not in _DAYS:
            first -= 1
        verbs = min(classes[:start].count("verb"), 2)
        after = classes[end:]
        to_verb = min(after.index("verb"), 5) if "verb" in after else "none"
        return [
            f"before {words[first - 1]}",
            f"before two {words[first - 2]} {words[first - 1]}",
            f"after {words[end]}",
            f"after two {words[end]} {words[end + 1]}",
            f"classes after {classes[end]} {classes[end + 1]}",
            f"around {verbs} {classes[first - 1]} {classes[end]}",
            f"verbs {verbs} {to_verb}",
            f"offset {first.bit_length()} {classes[end]}",
        ]


def candidates(document: Document, main: int, model: str = "") -> list[Candidate]:
    sentence, title = _Sentence(document.sentences[main].clean), title_words(document)
    phrases = list(sentence.phrases())
    entities = find_entities(document, model)
    opening = sentence.words[0] if sentence.classes[0] == "stop" else sentence.classes[0]
    subject = sentence.words[phrases[0][1] - 1] if phrases else ""
    starts = {start: place for place, (start, _) in enumerate(sentence.spans)}
    ends = {end: place + 1 for place, (_, end) in enumerate(sentence.spans)}
    found, named, others, seen = [], {}, 0, set()
    for rank, entity in enumerate(entities):
        features = None
        for use in entity.uses:
            if use.sentence == main and use.start in starts and use.end in ends:
                named[ends[use.end]] = (starts[use.start], entity.kind)
                if features is None and len(found) - others < _MOST_NAMES:
                    features = sentence.context(starts[use.start], ends[use.end])
                    features += [f"{entity.kind} {each}" for each in features[-3:]]
        if features is None:
            is_early = entity.uses[0].sentence <= main + 3 or rank < 2
            if entity.place_in_title is None and (others >= _MOST_OTHER_NAMES or not is_early):
                continue
            others += 1
            role = f"{entity.kind} elsewhere {entity.kind not in seen}"
            features = [role, f"{role} {opening}", f"{role} for {subject}"]
            features += _introduction(entity, document, main)
        features += _prominence(entity, rank, entity.kind not in seen, title)
        seen.add(entity.kind)
        found.append(Candidate(entity.name, features))
    for number, (start, end) in enumerate(phrases):
        first, kind = named.get(end, (None, ""))
        if first == start or kind == "person":
            continue
        first = start - (sentence.words[start - 1] in _DETERMINERS)
        text = sentence.text[sentence.spans[first][0] : sentence.spans[end - 1][1]]
        features = sentence.context(first, end) + _wording(sentence, start, end, title)
        found.append(Candidate(text, [*features, f"phrase {number} {opening}", f"ends in {kind}"]))
    return found


def _prominence(entity: Entity, rank: int, leads_kind: bool, title: tuple[str, ...]) -> list[str]:
    kind, place = entity.kind, entity.place_in_title
    features = [
        f"{kind} rank {min(rank, 5)}",
        f"{kind} uses {len(entity.uses).bit_length()} {leads_kind}",
        f"name ends {entity.forms[0][-1]}",
        f"{kind} words {min(len(entity.forms[0]), 3)}",
    ]
    if place is None:
        return [*features, f"{kind} not in title {len(title) > 1}"]
    before = title[place - 1] if place else ""
    return [*features, f"{kind} in title {min(place, 4)}", f"in title after {before}"]


def _introduction(entity: Entity, document: Document, main: int) -> list[str]:
    """How a name that the main-event sentence lacks is first used."""
    use = entity.uses[0]
    text = document.sentences[use.sentence].clean
    distance = max(-2, min(use.sentence - main, 4))
    after = re.sub(r"\d+", "0", " ".join(text[use.end : use.end + 20].split()[:2]))
    return [
        f"{entity.kind} first {distance} {use.start.bit_length() // 2}",
        f"first before {after.partition(' ')[0]}",
        f"first before two {after}",
    ]


def _wording(sentence: _Sentence, start: int, end: int, title: tuple[str, ...]) -> list[str]:
    words, classes = sentence.words[start:end], sentence.classes[start:end]
    place = min(title.index(words[-1]), 4) if words[-1] in title else len(title) > 1
    return [
        f"head {words[-1]}",
        f"head ends {words[-1][-2:]}",
        f"head in title {place}",
        f"opens title {title[0] in words}",
        f"opens {words[0]}",
        f"shape {min(len(words), 4)} {classes[0]} {classes[-1]}",
        f"cut {classes[-1]} {sentence.classes[end]} {sentence.words[end] == 'of'} {'of' in words}",
    ]


@cache
def load_weights(model: str = "") -> Mapping[str, float]:
    """Those in the user's folder, if that has some, or else the shipped ones."""
    is_own = model and (local_folder(model) / FILE).exists()
    file = (local_folder(model) if is_own else SHIPPED) / FILE
    try:
        return read_stored(file.read_bytes(), FORMAT_VERSION, file)["weights"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{file} holds no weights that mainevent saved: {error}") from error


def write_weights(weights: Mapping[str, float], folder: Path) -> None:
    stored = {"format_version": FORMAT_VERSION, "weights": weights}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n")

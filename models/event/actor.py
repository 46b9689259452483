"""Who did it: the best of an article's names and of its main-event sentence's noun phrases."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from ..errors import UsageError
from ..extractive.heads import Head
from ..runtime.stores import local_folder
from ..stored import read_stored
from ..text.document import Document
from ..text.memo import Memo
from ..text.reporting import may_be_verb
from ..text.stop_words import ENGLISH
from .choice import Candidate, choose
from .mentions import Entity, find_entities, title_words
from .tagger import MOST_REMEMBERED

FILE = "actor.json"
SHIPPED = Path(__file__).parent
FORMAT_VERSION = 1
LEAST_SURE_OF_ACTOR = 0.25  # the probability below which the actor is not known

_TOKEN = re.compile(
    r"(['’]s\b|(?:[A-Z]\.)+|[A-Z][a-z]{1,2}\.(?= )|\w+(?:(?:[-&.,]|['’](?!s\b))\w+)*|\S)"
)
_DIGITS = str.maketrans("123456789", "000000000")
_CONTENT = ("word", "capital", "plural")  # a plural may also be a verb: "bans"
_TIMES = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday today tonight yesterday last""".split()
)
_STEM = 4  # letters
_DETERMINERS = frozenset("a an the several some many another".split())
_BOUNDS = {("at", "least"), ("more", "than"), ("fewer", "than"), ("up", "to")}
_LONGEST_SENTENCE = 500  # characters that are read
_FIRST_PHRASES = 3  # a later one counts only before a verb
_MOST_NAMES, _MOST_OTHER_NAMES = 5, 3
_LONGEST_PHRASE = 8  # words


def find_actor(document: Document, main: int, model: str = "") -> str | None:
    """`main` is the main-event sentence's index, and `model` a folder of the user's own weights."""
    options = candidates(document, main, model)
    return choose(options, load_head(model), LEAST_SURE_OF_ACTOR) if options else None


def _word_class(token: str) -> str:
    lower = token.lower()
    if not token[0].isalnum():
        return "mark"
    if lower in _TIMES:
        return "time"
    if token[0].isupper():
        return "stop" if token.istitle() and lower in ENGLISH and lower != "may" else "capital"
    if may_be_verb(token):
        return "plural" if token[-1] == "s" and token not in ENGLISH and token != "says" else "verb"
    return "stop" if token in ENGLISH else "word"


_CLASSES = Memo(_word_class, MOST_REMEMBERED)


class _Sentence:
    """Its tokens, with two blank ones after the end, which also serve before the start."""

    def __init__(self, text: str) -> None:
        self.text = text
        parts = _TOKEN.split(text[:_LONGEST_SENTENCE])
        offsets = list(accumulate(map(len, parts)))
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]
        self.words = [*map(str.lower, parts[1::2]), "", ""]
        self.classes = [*map(_CLASSES.__getitem__, parts[1::2]), "end", "end"]

    def phrases(self) -> Iterator[tuple[int, int]]:
        """Runs of content words, each cut at every word that may be its verb."""
        start, runs = None, 0
        for place, own in enumerate(self.classes[:-1]):
            is_content = own in _CONTENT
            if start is None:
                start = place if is_content else None
                continue
            is_wanted = runs < _FIRST_PHRASES or own == "verb"
            if (
                is_wanted
                and (own == "plural" or not is_content)
                and self.classes[place - 1] in _CONTENT
            ):
                yield start, place
            goes_on = is_content or self.words[place] in ("of", "'s", "’s")
            if not goes_on or place - start >= _LONGEST_PHRASE:
                start, runs = None, runs + 1

    def with_bound(self, start: int) -> int:
        """Where a phrase starts with any "at least" or "more than" that belongs to it."""
        for first in (start - 1, start - 2):
            if first >= 0 and tuple(self.words[first : first + 2]) in _BOUNDS:
                return first
        return start

    def context(self, start: int, end: int) -> list[str]:
        """The cues of where tokens stand, the most telling last. Modifiers before them are skipped."""
        words, classes, first = self.words, self.classes, start
        while classes[first - 1] in ("capital", "word"):
            first -= 1
        verbs = min(classes[:start].count("verb"), 2)
        after = classes[end:]
        to_verb = min(after.index("verb"), 5) if "verb" in after else None
        verb = "" if to_verb is None else words[end + after.index("verb")]
        return [
            f"before {words[first - 1]}",
            f"before two {words[first - 2]} {words[first - 1]}",
            f"after {words[end]}",
            f"after two {words[end]} {words[end + 1]}",
            f"verb {verb} {verbs}",
            f"classes after {classes[end]} {classes[end + 1]}",
            f"verbs {verbs} {to_verb}",
            f"offset {first.bit_length()} {classes[end]}",
            f"around {verbs} {classes[first - 1]} {classes[end]}",
        ]


def candidates(document: Document, main: int, model: str = "") -> list[Candidate[str]]:
    sentence, title = _Sentence(document.sentences[main].clean), title_words(document)
    stems = [word[:_STEM] for word in title if word not in ENGLISH or word == "us"]
    phrases = list(sentence.phrases())
    opening = sentence.words[0] if sentence.classes[0] == "stop" else sentence.classes[0]
    subject = sentence.words[phrases[0][1] - 1] if phrases else ""
    found, named, others, kinds = [], {}, 0, set()
    for rank, entity in enumerate(find_entities(document, model)):
        kind, cues = entity.kind, None
        for use in entity.uses:
            if use.sentence == main and use.end <= _LONGEST_SENTENCE:
                start, end = (
                    bisect_right(sentence.ends, use.start),
                    bisect_left(sentence.starts, use.end),
                )
                named[end] = (start, kind)
                if cues is None and len(found) - others < _MOST_NAMES:
                    cues = sentence.context(start, end)
                    cues += [f"{kind} {each}" for each in cues[-3:]]
                    cues.append(f"{cues[-4]} title {entity.place_in_title == 0}")
        if cues is None:
            is_early = entity.uses[0].sentence <= main + 3 or rank < 2
            if entity.place_in_title is None and (others >= _MOST_OTHER_NAMES or not is_early):
                continue
            others += 1
            role = f"{kind} elsewhere {kind not in kinds}"
            cues = [role, f"{role} {opening}", f"{role} for {subject}"]
            cues += _introduction(entity, document, main)
        cues += _prominence(entity, rank, kind not in kinds, title)
        cues += _echo(entity.forms[0], stems, kind)
        kinds.add(kind)
        found.append(Candidate(entity.name, entity.name, cues))
    for number, (start, end) in enumerate(phrases):
        first, kind = named.get(end, (None, ""))
        if first == start or kind == "person":
            continue
        first = start - (sentence.words[start - 1] in _DETERMINERS)
        text = sentence.text[sentence.starts[sentence.with_bound(first)] : sentence.ends[end - 1]]
        cues = sentence.context(first, end) + _wording(sentence, start, end, title)
        cues += _echo(sentence.words[start:end], stems, "phrase")
        found.append(
            Candidate(text, text, [*cues, f"phrase {number} {opening}", f"ends in {kind}"])
        )
    return found


def _echo(words: Sequence[str], stems: list[str], kind: str) -> list[str]:
    """Which of the title's first words it has, roughly: "China" is as good as "Chinese"."""
    own = {word[:_STEM] for word in words}
    shared = [stem in own for stem in stems[:3]]
    return [f"echo {shared}", f"{kind} echo {shared[:2]}"]


def _prominence(entity: Entity, rank: int, leads_kind: bool, title: tuple[str, ...]) -> list[str]:
    kind, place = entity.kind, entity.place_in_title
    cues = [
        f"{kind} rank {min(rank, 5)}",
        f"{kind} uses {len(entity.uses).bit_length()} {leads_kind}",
        f"name ends {entity.forms[0][-1]}",
        f"{kind} words {min(len(entity.forms[0]), 3)}",
    ]
    if place is None:
        return [*cues, f"{kind} not in title {len(title) > 1}"]
    before = title[place - 1] if place else ""
    after = next((word for word in title[place + 1 :] if word not in entity.forms[0]), "")
    return [
        *cues,
        f"{kind} in title {min(place, 4)}",
        f"in title after {before}",
        f"in title before {after}",
        f"in title before a {_CLASSES[after or '.']} {place < 2}",
    ]


def _introduction(entity: Entity, document: Document, main: int) -> list[str]:
    """How a name that the main-event sentence lacks is first used."""
    use = entity.uses[0]
    text = document.sentences[use.sentence].clean
    distance = max(-2, min(use.sentence - main, 4))
    after, later, *_ = *text[use.end : use.end + 20].translate(_DIGITS).split(), "", ""
    return [
        f"{entity.kind} first {distance} {use.start.bit_length() // 2}",
        f"first before {after}",
        f"first before two {after} {later}",
        f"first after {text[max(use.start - 4, 0) : use.start]}",
    ]


def _wording(sentence: _Sentence, start: int, end: int, title: tuple[str, ...]) -> list[str]:
    words, classes = sentence.words[start:end], sentence.classes[start:end]
    place = min(title.index(words[-1]), 4) if words[-1] in title else len(title) > 1
    return [
        f"head {words[-1]}",
        f"head ends {words[-1][-2:]}",
        f"head in title {place}",
        f"opens {words[0]}",
        f"shape {min(len(words), 4)} {classes[0]} {classes[-1]}",
        f"cut {classes[-1]} {sentence.classes[end]} {sentence.words[end] == 'of'} {'of' in words}",
    ]


@cache
def load_head(model: str = "") -> Head:
    """The one in the user's folder, if that has one, or else the shipped one."""
    is_own = model and (local_folder(model) / FILE).exists()
    file = (local_folder(model) if is_own else SHIPPED) / FILE
    try:
        return Head({}, 0, read_stored(file.read_bytes(), FORMAT_VERSION, file)["weights"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{file} holds no weights that mainevent saved: {error}") from error


def write_weights(weights: Mapping[str, float], folder: Path) -> None:
    stored = {"format_version": FORMAT_VERSION, "weights": weights}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n")

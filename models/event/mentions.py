"""Gathers the uses of each name under its fullest form, and says whom an article is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from ..text.document import Document, tidy
from ..text.memo import Memo
from ..text.titles import without_site_name
from .event import Mention
from .names import Name, find_names
from .tagger import MOST_REMEMBERED

Key = tuple[str, ...]  # a name's words, as they are compared

_NOT_COMPARED = re.compile(r"^the |['’]s\b|[.,:;!?\"“”‘()]|(?<!\w)['’]|['’](?!\w)")
_COMPANY = frozenset(
    "inc corp corporation co company ltd plc llc group holdings ag sa nv fc &".split()
)
_GENERATIONS = frozenset("jr sr ii iii".split())
_RELATIVE = re.compile(
    r"\b(?:wife|husband|son|daughter|brother|sister|father|mother|widow|[lL]ady|in-law),? $"
)
_TITLE = re.compile(r"[A-Z]\w{2,15}\.? $")  # any but "Mr.", "Ms." and "Dr."
_BEFORE_PLACE = re.compile(r"\b(?:[iI]n|near|from|downtown) $")
_REACH = 16  # characters before a name that may hold its title
_OPENING = 2  # sentences
_OFTEN = 3
_MOST_ENTITIES = 50  # among which a short form's full one is sought


@dataclass(slots=True, eq=False)
class Entity:
    """A person, organization or place, and all its uses in one article."""

    name: str
    kind: str
    forms: list[Key]  # the fullest first
    uses: list[Name]  # in order
    place_in_title: int | None = None  # in words


def find_mentions(document: Document, model: str = "") -> list[Mention]:
    """The most often named first. `model` is a folder with a tagger of the user's own."""
    entities = find_entities(document, model)
    return [
        Mention(
            name=each.name,
            kind=each.kind,
            count=len(each.uses),
            is_subject=_is_subject(each, len(entities[0].uses)),
        )
        for each in entities
    ]


def find_entities(document: Document, model: str = "") -> list[Entity]:
    return document.derived(_finder(model))


@cache
def _finder(model: str) -> Callable[[Document], list[Entity]]:
    return lambda document: entities_of(find_names(document, model), document)


def entities_of(names: Sequence[Name], document: Document) -> list[Entity]:
    """By count, then by first use."""
    by_form: dict[Key, list[Name]] = {}
    for name in names:
        by_form.setdefault(_KEYS[name.text], []).append(name)
    entities: list[Entity] = []
    by_word: dict[str, list[Entity]] = {}  # and by initials
    for key in sorted(by_form, key=len, reverse=True):
        uses = by_form[key]
        own = Entity(uses[0].text, uses[0].kind, [key], uses)
        if len(uses) > 1:
            kinds = [use.kind for use in uses]
            own.kind = max(dict.fromkeys(kinds), key=kinds.count)
            own.name = next((use.text for use in uses if not use.text.isupper()), own.name)
        fuller = by_word.get(key[-1])
        if fuller and (full := _full_form(own, fuller[:_MOST_ENTITIES], document)):
            full.forms.append(key)
            full.uses = sorted(full.uses + uses)
            continue
        entities.append(own)
        if len(key) > 1:
            for word in {*key, *_INITIALS[own.name]}:
                by_word.setdefault(word, []).append(own)
    if document.title:
        _find_in_title(entities, title_words(document))
    return sorted(entities, key=lambda each: (-len(each.uses), each.uses[0]))


def title_words(document: Document) -> Key:
    return document.derived(_title_words)


def _title_words(document: Document) -> Key:
    return key_of(without_site_name(tidy(document.title or "")))


def key_of(text: str) -> Key:
    lower = text.lower()
    return tuple(
        _NOT_COMPARED.sub("", lower).replace("’", "'").replace("-", " ").split() or [lower]
    )


def _initials(name: str) -> Key:
    """The Department of Justice is the DOJ, and the Federal Bureau of Investigation the FBI."""
    every = "".join([word[0] for word in name.removeprefix("The ").split()])
    capitals = "".join(filter(str.isupper, every)).lower()
    return every.lower(), capitals, capitals[len(capitals) > 3 :]  # the first may be a country


_KEYS, _INITIALS = Memo(key_of, MOST_REMEMBERED), Memo(_initials, MOST_REMEMBERED)


def _full_form(short: Entity, others: list[Entity], document: Document) -> Entity | None:
    fitting = [
        full
        for full in others
        if (
            _is_same_person(short, full, document)
            if full.kind == "person"
            else _is_shortened(short, full)
        )
    ]
    # A report gives a bare surname to its main figure, whom it names first.
    return min(fitting, key=lambda each: (each.kind != short.kind, each.uses[0]), default=None)


def _is_shortened(short: Entity, full: Entity) -> bool:
    own, other = short.forms[0], full.forms[0]
    if len(own) == 1 and own[0] in _INITIALS[full.name]:
        return short.name.isupper()
    if full.kind == "place":
        return False
    is_company = other[-1] in _COMPANY
    while len(other) > 1 and other[-1] in _COMPANY:
        other = other[:-1]
    is_start, is_end = other[: len(own)] == own, other[-len(own) :] == own
    if is_company and is_start and (own == other or short.kind != "place"):
        return True
    # The House is not the White House, as the Jets are the New York Jets.
    if short.kind != full.kind or short.uses[0] < full.uses[0] or own == ("house",):
        return False
    if len(other) == 2:  # "Goldman" after "Goldman Sachs"
        return is_start or is_end
    return is_end and (len(own) != 1 or own[0].endswith("s"))


def _is_same_person(short: Entity, full: Entity, document: Document) -> bool:
    own, other = short.forms[0], full.forms[0]
    if len(own) != 1:
        is_nickname = other[0].startswith(own[0]) or own[0].startswith(other[0])
        surname = -2 if own[-1] in _GENERATIONS else -1
        return own[surname:] == other[surname:] and (is_nickname or own[0] in other)
    if short.kind == "place" and any(_follows(_BEFORE_PLACE, use, document) for use in short.uses):
        return False
    is_later = full.uses[0] < short.uses[0]
    if own[0] == other[0]:
        return is_later
    if is_later and other[-1] not in _GENERATIONS:
        return own[0] in other
    # In "President Trump and his wife, Melania Trump", the one name is not short for the other.
    has_titles = [_follows(_TITLE, each.uses[0], document) for each in (short, full)]
    is_relative = has_titles == [True, False] or _follows(_RELATIVE, full.uses[0], document)
    return own[0] in other and not is_relative


def _follows(pattern: re.Pattern[str], use: Name, document: Document) -> bool:
    text = document.sentences[use.sentence].clean
    return bool(pattern.search(text, max(use.start - _REACH, 0), use.start))


def _find_in_title(entities: list[Entity], title: Key) -> None:
    """Capitals say nothing in a headline, so only the text's own names are sought there."""
    words, taken = set(title), set[int]()
    forms = [(form, each) for each in entities for form in each.forms if form[0] in words]
    forms.sort(key=lambda pair: (-len(pair[0]), -len(pair[1].uses)))
    forms += [
        (each.forms[0][-1:], each)
        for each in entities
        if each.kind == "person" and each.forms[0][-1] in words
    ]
    for form, entity in forms:
        start = title.index(form[0])
        if start not in taken and title[start : start + len(form)] == form:
            taken.update(range(start, start + len(form)))
            if entity.place_in_title is None:
                entity.place_in_title = start


def _is_subject(entity: Entity, most_uses: int) -> bool:
    """The title names it, or the opening does and the text returns to it, or it leads the count."""
    uses = len(entity.uses)
    if entity.uses[0].sentence < _OPENING and uses >= min(most_uses, max(_OFTEN, most_uses / 4)):
        return True
    return entity.place_in_title is not None or uses >= max(_OFTEN + 1, most_uses * 0.75)

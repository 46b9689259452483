"""Puts a whole name from the title or the opening in place of a vague reference in English.

A wrong name is worse than a vague reference, so any doubt leaves the abstract as it is.
"""

import re

from ..extractive.brief import Brief
from ..text.reporting import may_be_verb
from ..text.stop_words import ENGLISH
from .capitals import Mention, mentions_in

_COMPANIES = "company|firm|airline|carrier|retailer|automaker|carmaker|drugmaker|insurer"
_PEOPLE = "(?:wo)?man|boy|girl|child|teen|victim|suspect|officer|driver|friend|year-old|him"
_RELATIVE = r"\b(?:son|daughter|brother|sister|father|mother|wife|husband)\b"
_COMPANY = re.compile(rf"\b[Tt]he (?:{_COMPANIES})(?=['’]s |, which | (?:also )?([a-z]+)\b)")
_UNNAMED_COMPANY = re.compile(rf"\b(?:an?|another|its|his|her) (?:\S+ ){{0,3}}(?:{_COMPANIES})\b")
_SOMEONE_ELSE = {
    "He": re.compile(rf"\b(?:{_PEOPLE}|she|her)\b|{_RELATIVE}"),
    "She": re.compile(rf"\b(?:{_PEOPLE}|he|his)\b|{_RELATIVE}"),
}
_FIRST_WORD = re.compile(r"[A-Z][\w-]+(?=(?:['’]s)? (?!of )[a-z]|, \d)")
_SPEECH = re.compile(r"\b(?:said|says|told|added|according)\b")
_NOT_WHOLE = re.compile(r"-[a-z]+ |^(?:Mrs?|Ms|Dr)\.? \S+$|\w\w\.[A-Z]")  # the last is a ticker
_READ = 60  # the sentences that count as evidence
_LATEST = 20  # further down, an article has drifted from its title and opening


def with_name(abstract: str, brief: Brief) -> str:
    """Names at most one of: "the company" or the like, an opening "He" or "She", a bare surname."""
    name = None
    if (reference := _FIRST_WORD.match(abstract)) and reference[0] in _SOMEONE_ELSE:
        name = _person(reference[0], brief)
    elif company := _COMPANY.search(abstract):
        reference, name = company, _company(company[0], brief)
    elif reference and reference[0].lower() not in ENGLISH:
        name = _full_name(reference[0], brief)
    if not (reference and name) or _NOT_WHOLE.search(name) or brief.ranking[0] >= _LATEST:
        return abstract
    before, after = abstract[: reference.start()], abstract[reference.end() :]
    is_named = any(_count(word, before + after) for word in name.split())
    return abstract if is_named else before + name + after


def trimmed_for_names(brief: Brief) -> Brief:
    """Without the sentences that cannot change what `with_name` gives."""
    place = brief.ranking[0]
    if 0 < place < _LATEST or _COMPANY.search(brief.main_sentence):
        return brief._replace(sentences=brief.sentences[: max(_READ, place + 1)], ranking=[place])
    return brief.alone()


def _company(reference: str, brief: Brief) -> str | None:
    """The name that opens the title, if the text treats it as a company and it has no rival."""
    place, sentence, title = brief.ranking[0], brief.main_sentence, brief.title
    own = _COMPANY.search(sentence)
    if not (title and own) or own[0].lower() != reference.lower():
        return None
    clause = sentence[: own.start()]
    opening = " ".join([*brief.sentences[:place], clause])
    explains_itself = own[1] and not may_be_verb(own[1])  # "the company that made it"
    if explains_itself or re.search('["“]', clause) or _UNNAMED_COMPANY.search(opening.lower()):
        return None
    mentions, text = _evidence(brief)
    if any(m.sentence == place and m.is_subject and _count(m.name, clause) for m in mentions):
        return None  # "Veda said the company..."
    names = {name for name in {m.name for m in mentions} if _may_be_company(name, mentions, text)}
    mentions = [m for m in mentions if m.name in names]
    actors = {m.name for m in mentions if m.is_subject or title.startswith(f"{m.name} says ")}
    # The first word stands for all of a name's forms: "Duke Energy Corp" and "Duke".
    counts = {word: _count(word, f"{title} {text}") for word in {a.split()[0] for a in actors}}
    leader = re.split(r"['’]s |[ :,]", title)[0]
    most = counts.pop(leader, 0)
    if any(count > 1 and 2 * count >= most for count in counts.values()):
        return None
    for rival in (m for m in mentions if m.words[0] != leader):
        is_near = rival.words[0] in counts and rival.sentence in (place - 1, place)
        if is_near or _count(rival.name, f"{title}\n{clause}"):
            return None
    forms = [m.name for m in mentions if m.words[0] == leader]
    known = (n for n in forms if _count(n, title) or (n == forms[0] and _count(n, opening)))
    return next((name for name in known if name in actors), None)


def _may_be_company(name: str, mentions: list[Mention], text: str) -> bool:
    first, last = name.split()[0], name.split()[-1]
    own = [m for m in mentions if m.name == name]
    # A person goes on by the last word, and a company by the first.
    namesakes = {m.name for m in mentions if m.words[-1] == last and m.words[0] != first}
    is_shortened = first != last and any(m.name == first for m in mentions)
    is_person = last in namesakes if is_shortened else bool(namesakes)
    # Any word has a capital at a sentence's start, but "Hackers" is a plural.
    singular = rf"{re.escape(name)}(?:['’]s| (?:has|is|says)|(?<!s)(?<!Police) said)\b"
    is_proper = first != last or any(m.previous for m in own) or bool(re.search(singular, text))
    is_common = _count(name.lower(), text) or name.endswith("day")
    return is_proper and not (is_person or is_common or any(map(_is_place_or_body, own)))


def _person(pronoun: str, brief: Brief) -> str | None:
    """The subject of the sentence before, if that speaks of no one else."""
    place, sentence = brief.ranking[0], brief.main_sentence
    before = brief.sentences[place - 1]
    if not place or not sentence.startswith(f"{pronoun} ") or before[-1].isalnum():
        return None
    # After "Lee said...", only a "He" who also speaks is surely Lee.
    stops_speaking = _SPEECH.search(before) and not _SPEECH.search(" ".join(sentence.split()[:3]))
    if stops_speaking or _SOMEONE_ELSE[pronoun].search(before):
        return None
    mentions, _ = _evidence(brief)
    named = [m for m in mentions if m.sentence == place - 1 and not m.name.endswith("day")]
    if not named or named[0].previous or not named[0].is_subject:
        return None
    if not all(m.is_modifier or m.previous in ("the", "in", "on", "at") for m in named[1:]):
        return None
    name, words = named[0].name, named[0].words
    if len(words) > 5 or _count(words[-1], sentence):
        return None
    if len(words) == 1:
        return _full_name(name, brief)
    return name if any(m.name == words[-1] for m in mentions) else None


def _full_name(surname: str, brief: Brief) -> str | None:
    """The given name and surname, if they are the first mention and no one else shares either."""
    if not any(f" {surname}" in sentence for sentence in brief.sentences[: brief.ranking[0]]):
        return None
    mentions, text = _evidence(brief)
    first = next((m for m in mentions if surname in m.words), None)
    if not first or first.words[1:] != [surname] or first.previous in ("the", "of", "and", "in"):
        return None
    if not (first.previous.strip('"“') or first.is_subject or f"{first.name}," in text):
        return None  # the capital may only mark a sentence's start
    given = first.words[0]
    for m in (m for m in mentions if given in m.words or surname in m.words):
        if _is_place_or_body(m) if m.name == surname else not m.name.endswith(first.name):
            return None
    has_family = re.search(_RELATIVE, brief.sentences[first.sentence]) or f"{surname}-" in text
    is_common = any(_count(word, text) for word in (given.lower(), surname.lower(), f"{surname}s"))
    is_before = first.sentence < brief.ranking[0]
    return first.name if given.isalpha() and is_before and not (has_family or is_common) else None


def _is_place_or_body(mention: Mention) -> bool:
    return mention.previous in ("in", "the") and not mention.is_modifier


def _evidence(brief: Brief) -> tuple[list[Mention], str]:
    return list(mentions_in(brief.sentences[:_READ])), " ".join(brief.sentences[:_READ])


def _count(words: str, text: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(words)}(?!\w)", text)) if words in text else 0

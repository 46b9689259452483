"""All that grouping needs to know of an article, in a kilobyte and without its text."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..event.agency import agency_at
from ..text.document import Document, tidy
from ..text.terms import TermMatrix
from ..text.titles import without_site_name
from ..text.words import term_tokenizer
from .facts import capitalised_terms, figures_of, wording_of

TERMS, BINS, OPENINGS = 64, 128, 8
FIRST_TERMS, SUBJECTS, FIGURES = 48, 6, 12
TERM_SPACE = 2**22
IN_LEAD, IS_NAME, IS_PERSON = 1, 2, 4  # a term's roles, as bits

_OF_FORMAT_2 = [
    ("digest", "<u8"),  # identifies the article, and breaks every tie
    ("day", "<f4"),  # since 2020; NaN if unknown
    ("size", "<u4"),  # in terms
    ("terms", "<u4", TERMS),  # the most prominent ones, hashed
    ("weights", "<f2", TERMS),
    ("sketch", "<u2", BINS),  # one-permutation MinHash (Li, Owen and Zhang, 2012)
    ("openings", "<u4", OPENINGS),  # MinHashes of the start, which a cut copy keeps
]
# In each list of short hashes, 0 fills the unused places.
FACTS = [
    ("has_time", "?"),  # else `day` is only a date
    ("is_agencys_own", "?"),
    ("event_day", "<f4"),
    ("place", "<f4", 2),  # latitude and longitude
    ("wording", "<u4"),  # of the main event, without its names and figures
    ("first_terms", "<u2", FIRST_TERMS),  # of the main event, then of the text
    ("subjects", "<u2", SUBJECTS),  # whom or what the title and the main event name
    ("claims", "<u2", SUBJECTS),  # what both the title and the main event say
    ("figures", "<u2", FIGURES),
    ("slots", "<u2", FIGURES),  # the words around each figure; odd if it is in the lead
]
# Outputs store these, so a change to them, or to how they are made, needs a new format.
SIGNATURE = np.dtype([*_OF_FORMAT_2, ("roles", "u1", TERMS), *FACTS])
Signatures = NDArray[np.void]

_TITLE_WEIGHT = 4
_HALF_WEIGHT_AT = 10  # sentences from the top
_DAMPING = 0.7
OPENING_TERMS = 60
_MIXERS = np.frombuffer(hashlib.sha512(b"mainevent").digest(), "<u8") | 1  # odd multipliers
# Their terms are single characters, most of which any two articles share.
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "km", "my")
_DAYS_TO_2020 = 18_262


def sign(document: Document, event: Mapping[str, Any], *, has_time: bool) -> bytes:
    """`event` is the article's row of `events`."""
    published, title = event["published"], document.title
    identity = f"{event['id']}\0{published}\0{title}\0{document.text}".encode(errors="replace")
    signature = np.zeros((), SIGNATURE)
    signature["digest"] = int.from_bytes(hashlib.sha256(identity).digest()[:8])
    signature["day"] = published.timestamp() / 86_400 - _DAYS_TO_2020 if published else np.nan
    signature["has_time"] = has_time
    _note_terms(signature, document, event)
    _note_facts(signature, document, event)
    return signature.tobytes()


def completed(old: bytes, new: bytes) -> bytes:
    """A signature of format 2, with the rest from one of as much of its article as is left."""
    signature = np.frombuffer(old + new[len(old) :], SIGNATURE).copy()
    terms, roles = (unpack([new])[name] for name in ("terms", "roles"))
    signature["roles"] = ((signature["terms"][0, :, None] == terms) * roles).max(axis=1)
    return signature.tobytes()


def unpack(signatures: Iterable[bytes]) -> Signatures:
    return np.frombuffer(b"".join(signatures), SIGNATURE)


def short_hashes(hashes: NDArray[np.integer]) -> NDArray[np.uint16]:
    return np.maximum(hashes.astype(np.uint16), 1)


def _note_terms(signature: Signatures, document: Document, event: Mapping[str, Any]) -> None:
    terms, tokenize = document.terms, term_tokenizer(document.language)
    if document.language in _UNSPACED_LANGUAGES:
        tokenize = partial(_pairs_of_terms, document.language)
        terms = TermMatrix.of([tokenize(each.clean) for each in document.sentences])
    title_terms = tokenize(document.title or "")
    names = list({**terms.vocabulary, **dict.fromkeys(title_terms)})
    hashes, weights = _hashes(names), np.full(len(names), float(_TITLE_WEIGHT))
    weights[: len(terms.vocabulary)] = terms.per_term(
        terms.counts / (1 + terms.rows / _HALF_WEIGHT_AT)
    )
    in_title = [terms.vocabulary[term] for term in title_terms if term in terms.vocabulary]
    weights[in_title] += _TITLE_WEIGHT
    prominent = np.argsort(-weights, kind="stable")[:TERMS]
    signature["terms"][: len(prominent)] = hashes[prominent] % TERM_SPACE
    signature["weights"][: len(prominent)] = weights[prominent] ** _DAMPING

    lead, mentions = {*title_terms, *tokenize(event["main_event"])}, event["mentions"]
    people = set(
        tokenize(" ".join(each["name"] for each in mentions or () if each["kind"] == "person"))
    )
    if mentions is None:  # in languages without a tagger
        inner = " ".join(each.clean.partition(" ")[2] for each in document.sentences[:20])
        named = set(capitalised_terms(inner, document.language))
    else:
        named = set(tokenize(" ".join(each["name"] for each in mentions)))
    signature["roles"][: len(prominent)] = [
        IN_LEAD * (term in lead) | IS_NAME * (term in named) | IS_PERSON * (term in people)
        for term in map(names.__getitem__, prominent.tolist())
    ]

    shingles = _shingles(hashes[terms.sequence])
    signature["size"], signature["sketch"] = len(shingles), _sketch(shingles)
    if len(shingles):
        signature["openings"] = (shingles[:OPENING_TERMS, None] * _MIXERS).min(axis=0) >> 24


def _pairs_of_terms(language: str | None, text: str) -> list[str]:
    return list(map("".join, pairwise(term_tokenizer(language)(text))))


def _note_facts(signature: Signatures, document: Document, event: Mapping[str, Any]) -> None:
    tokenize, sentence = term_tokenizer(document.language), tidy(event["main_event"])
    lead, title = tokenize(sentence), set(tokenize(without_site_name(document.title or "")))
    claims = [term for term in lead if term in title]
    mentions = event["mentions"] or ()
    # An update may quote another official, and is still the same report.
    speakers = [
        each["name"] for each in mentions if each["kind"] == "person" and each["count"] == 1
    ]
    minor = set(tokenize(" ".join(speakers))) - title
    named = [
        term for term in tokenize(" ".join(each["name"] for each in mentions)) if term in title
    ]
    named += [term for term in capitalised_terms(sentence, document.language) if term not in minor]
    has_capitals = sentence.lower() != sentence != sentence.upper()
    subjects = sorted(named, key=lambda term: term not in title) if has_capitals else claims

    first_terms = [*lead, *subjects, *islice(document.terms.vocabulary, FIRST_TERMS)]
    for field, terms in (("first_terms", first_terms), ("subjects", subjects), ("claims", claims)):
        _fill(signature[field], list(dict.fromkeys(terms)))
    figures = figures_of(document)[:FIGURES]
    _fill(signature["figures"], [each.value for each in figures])
    _fill(signature["slots"], [each.slot for each in figures])
    is_in_lead = np.array([each.is_in_lead for each in figures], np.uint16)
    signature["slots"][: len(figures)] = signature["slots"][: len(figures)] >> 1 << 1 | is_in_lead

    day, publisher = event["event_date"], agency_at(event["source"], event["url"])
    signature["is_agencys_own"] = bool(publisher) and event["wire_agency"] in (publisher, None)
    signature["event_day"] = (day - date(2020, 1, 1)).days if day else np.nan
    signature["place"] = np.array([event["event_latitude"], event["event_longitude"]], float)
    signature["wording"] = wording_of(sentence)


def _fill(field: NDArray[np.uint16], terms: Sequence[str]) -> None:
    field[: len(terms)] = short_hashes(_hashes(terms[: len(field)]))


def _hashes(terms: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint64, len(terms))


def _shingles(terms: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each pair of neighbouring terms."""
    mixed = np.append(np.uint64(1), terms)[:-1] * _MIXERS[0] + terms * _MIXERS[1]
    return (mixed ^ mixed >> 29) * _MIXERS[3]


def _sketch(shingles: NDArray[np.uint64]) -> NDArray[np.uint16]:
    sketch = np.full(BINS, 2**16 - 1, np.uint16)
    np.minimum.at(sketch, (shingles >> 32) % BINS, (shingles >> 48).astype(np.uint16))
    return sketch

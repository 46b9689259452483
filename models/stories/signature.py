"""All that grouping needs to know of an article, in 688 bytes and without its text."""

import hashlib
import zlib
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from ..text.document import Document

TERMS, BINS, OPENINGS = 64, 128, 8
TERM_SPACE = 2**22
EMPTY_BIN = 2**16 - 1

# Outputs store these, so a change to them, or to how they are made, needs a new format.
SIGNATURE = np.dtype(
    [
        ("digest", "<u8"),  # breaks every tie, so that the order of the input never does
        ("day", "<f4"),  # since 2020; NaN if unknown
        ("size", "<u4"),  # in terms
        ("terms", "<u4", TERMS),  # the most prominent ones, hashed
        ("weights", "<f2", TERMS),
        ("sketch", "<u2", BINS),  # one-permutation MinHash (Li, Owen and Zhang, 2012)
        ("openings", "<u4", OPENINGS),  # MinHashes of the start, which a cut copy keeps
    ]
)
Signatures = NDArray[np.void]

_TITLE_WEIGHT = 4
_HALF_WEIGHT_AT = 10  # sentences from the top
_DAMPING = 0.7
OPENING_TERMS = 60
_MIXERS = np.frombuffer(hashlib.sha512(b"mainevent").digest(), "<u8") | 1  # odd multipliers
_DAYS_TO_2020 = 18_262


def sign(document: Document, name: str, published: datetime | None) -> bytes:
    terms = document.terms
    only_in_title = [
        term for term in dict.fromkeys(document.title_terms) if term not in terms.vocabulary
    ]
    hashes = np.fromiter(
        map(zlib.crc32, map(str.encode, (*terms.vocabulary, *only_in_title))), np.uint64
    )
    weights = np.zeros(len(hashes))
    weights[: len(terms.vocabulary)] = terms.per_term(
        terms.counts / (1 + terms.rows / _HALF_WEIGHT_AT)
    )
    weights[
        [terms.vocabulary[term] for term in document.title_terms if term in terms.vocabulary]
    ] += _TITLE_WEIGHT
    weights[len(terms.vocabulary) :] = _TITLE_WEIGHT
    prominent = np.argsort(-weights, kind="stable")[:TERMS]

    identity = f"{name}\0{published}\0{document.title}\0{document.text}".encode(errors="replace")
    shingles = _shingles(hashes[terms.sequence])
    signature = np.zeros((), SIGNATURE)
    signature["digest"] = int.from_bytes(hashlib.sha256(identity).digest()[:8])
    signature["day"] = published.timestamp() / 86_400 - _DAYS_TO_2020 if published else np.nan
    signature["size"] = len(terms.sequence)
    signature["terms"][: len(prominent)] = hashes[prominent] % TERM_SPACE
    signature["weights"][: len(prominent)] = weights[prominent] ** _DAMPING
    signature["sketch"] = _sketch(shingles)
    if len(shingles):
        signature["openings"] = (shingles[:OPENING_TERMS, None] * _MIXERS).min(axis=0) >> 24
    return signature.tobytes()


def _shingles(terms: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each pair of neighbouring terms."""
    mixed = np.append(np.uint64(1), terms)[:-1] * _MIXERS[0] + terms * _MIXERS[1]
    return (mixed ^ mixed >> 29) * _MIXERS[3]


def _sketch(shingles: NDArray[np.uint64]) -> NDArray[np.uint16]:
    sketch = np.full(BINS, EMPTY_BIN, np.uint16)
    np.minimum.at(sketch, (shingles >> 32) % BINS, (shingles >> 48).astype(np.uint16))
    return sketch

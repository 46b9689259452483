"""Gives each story an id that lasts."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from ..text.terms import Ints
from .arrays import firsts
from .neighbours import Nodes

EARLIER_ID = np.dtype([("key", "<u8"), ("story", "<u8")])
EarlierIds = NDArray[np.void]
Ids = NDArray[np.uint64]


def story_ids(labels: Ints, nodes: Nodes, earlier_ids: EarlierIds | None) -> Ids:
    """An earlier id goes to the story with most of its articles. A new one comes from the first.

    The id of an earlier night's story goes before one that this output has given.
    """
    founders, fixed = nodes["digest"][firsts(labels, nodes["day"])], nodes["story"]
    earlier = np.zeros(len(nodes), np.uint64)
    if earlier_ids is not None and len(earlier_ids):
        earlier_ids = earlier_ids[np.argsort(earlier_ids["key"])]
        found = earlier_ids.take(np.searchsorted(earlier_ids["key"], nodes["key"]), mode="clip")
        earlier = found["story"] * (
            (found["key"] == nodes["key"]) & ~np.isin(found["story"], fixed)
        )
    earlier = np.where(np.bincount(labels, fixed > 0)[labels] > 0, fixed, earlier)

    known, earlier_labels = np.unique(earlier, return_inverse=True)
    codes, overlaps = np.unique(
        (labels * len(known) + earlier_labels)[earlier > 0], return_counts=True
    )
    heirs, legacies = np.divmod(codes, len(known))
    claims = firsts(legacies, -overlaps)
    claims = claims[firsts(heirs[claims], -overlaps[claims])]

    ids, is_new = founders.copy(), np.ones(len(founders), bool)
    ids[heirs[claims]], is_new[heirs[claims]] = known[legacies[claims]], False
    doubtful = np.flatnonzero(is_new & np.isin(founders, known))
    taken = {*known.tolist(), *ids.tolist()} if len(doubtful) else set()
    for story in doubtful.tolist():  # as when an article leaves the story that it founded
        while int(ids[story]) in taken:
            ids[story] = int.from_bytes(hashlib.sha256(str(ids[story]).encode()).digest()[:8])
        taken.add(int(ids[story]))
    return ids


def story_name(story_id: int) -> str:
    return f"{story_id:016x}"

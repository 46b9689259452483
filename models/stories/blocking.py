"""Chooses the pairs of articles that are compared.

Articles that share a key form a block. Within it each is compared with only its next few
neighbours (Hernández and Stolfo, 1995), so a name in every article costs no more than a rare one.
"""

from collections.abc import Iterator

import numpy as np

from ..text.terms import Ints
from .profiles import TERM_KEYS, Profiles

_NEIGHBOURS = 8
_ARTICLES_AT_ONCE = 500
_PERIOD = 4  # days


def candidate_pairs(
    profiles: Profiles, rows: Ints, partition: int = 0, partitions: int = 1
) -> Iterator[Ints]:
    """Batches of (2, pairs) of these rows, which are in the order of their digests."""
    all_keys = profiles["keys"][rows]
    articles, columns = np.nonzero((all_keys > 0) & (all_keys % partitions == partition))
    keys = all_keys[articles, columns]
    # This order puts a story's articles side by side: by period, then by their best other key.
    seconds = np.where(columns < TERM_KEYS, columns == 0, TERM_KEYS + (columns == TERM_KEYS))
    periods = np.nan_to_num(profiles["day"][rows] // _PERIOD, nan=np.inf)
    order = np.lexsort((all_keys[articles, seconds], periods[articles], keys))
    places = np.argsort(order)
    del all_keys, columns, seconds

    starts = np.searchsorted(articles, np.arange(0, len(rows), _ARTICLES_AT_ONCE))
    for own in np.split(np.arange(len(articles)), starts[1:]):
        ahead = places[own, None] + np.arange(1, _NEIGHBOURS + 1)
        other = order[np.minimum(ahead, len(order) - 1)]
        is_pair = (keys[other] == keys[own, None]) & (articles[other] != articles[own, None])
        codes = np.unique((articles[own, None] * len(rows) + articles[other])[is_pair])
        yield rows[np.array(np.divmod(codes, len(rows)))]

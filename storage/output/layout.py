"""The names of the files in an output."""

import re

from .manifest import Manifest
from .tables import DIGESTS, EVENTS, LINKS, REJECTS, STORIES

MANIFEST = "_manifest.json"
STAGING = "_next"  # files wait here, under their final names, until a commit swaps them in
HASHES = "_index/hashes"
SPOOL, PLANS = "_work/spool", "_work/plans"

_OWN = re.compile(
    rf"(?:{STAGING}/)?(?:{EVENTS}|{REJECTS}|{STORIES}|{LINKS})"
    r"/part-(?:\d{6,}|empty|\d+-of-\d+(?:-[0-9a-f]{12})?)\.parquet"
    rf"|(?:{STAGING}/)?_index/(?:digests|hashes|stories)/.+|{STAGING}/{MANIFEST}"
    r"|_work/(?:aside|spool|plans)/.+"
    r"|_work/(?:receipts|digests|groupings|exchange|turns)/.+"  # of formats 1 and 2
)


def is_own(name: str) -> bool:
    """Whether mainevent gives its files such names, and so may delete this one."""
    return bool(_OWN.fullmatch(name))


def staged(name: str) -> str:
    return f"{STAGING}/{name}"


def part_name(table: str, unit: int) -> str:
    return f"{table}/part-{unit:06}.parquet"


def empty_part(table: str) -> str:
    """Readers fail on a table without files."""
    return f"{table}/part-empty.parquet"


def story_parts(table: str, count: int, run: str) -> list[str]:
    """For `stories` or `links`. A lone part keeps its name, so any store replaces it in one step.

    Several parts are named after their run, so that no reader can mix two runs' parts unawares.
    """
    mark = f"-{run}" if count > 1 else ""
    return [f"{table}/part-{number:02}-of-{count:02}{mark}.parquet" for number in range(count)]


def unit_parts(manifest: Manifest, table: str) -> list[str]:
    """The finished units' parts of the events, the rejects or the digests."""
    return [
        part_name(table, unit.number)
        for unit in manifest.units
        if (receipt := unit.receipt)
        and (receipt.counts.rejects if table == REJECTS else receipt.counts.events)
    ]


def row_files(manifest: Manifest) -> list[str]:
    """All files of `events` and `rejects`."""
    return [
        name
        for table in (EVENTS, REJECTS)
        for name in unit_parts(manifest, table) or [empty_part(table)]
    ]


def live_files(manifest: Manifest) -> set[str]:
    """All that a committed output keeps."""
    hashes = {shard.hashes.name for shard in manifest.shards if shard.hashes}
    stories = manifest.stories.files if manifest.stories else []
    return {*row_files(manifest), *unit_parts(manifest, DIGESTS), *hashes, *stories}

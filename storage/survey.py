"""One quick pass over a shard, to count its records and find any damage before work is planned."""

import zlib
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ..models.errors import UsageError
from .articles import ArticleReader, Reject
from .formats import format_of
from .shards import Shard, read_records

_THREADS = 8


@dataclass(frozen=True)
class Survey:
    shard: Shard
    sizes: Sequence[int]  # of each record, in bytes
    checksum: int
    problem: str | None  # why the shard could not be read to its end
    lacks_text: Reject | None  # a sample, if records parse and none has a text field


def survey_all(shards: Sequence[Shard], reader: ArticleReader) -> list[Survey]:
    is_local = all(shard.url.startswith("file://") for shard in shards)
    with ThreadPoolExecutor(1 if is_local else _THREADS) as pool:
        return list(pool.map(lambda shard: survey(shard, reader), shards))


def survey(shard: Shard, reader: ArticleReader) -> Survey:
    sizes, checksum, problem = array("I"), 0, None
    has_text, sample = False, None
    try:
        for data in read_records(shard.url):
            if not has_text:
                result = reader.read(shard.url, len(sizes), data, format_of(shard.url))
                has_text = not isinstance(result, Reject) or result.reason == "empty_text"
                if isinstance(result, Reject) and result.reason == "missing_text":
                    sample = sample or result
            sizes.append(len(data))
            checksum = zlib.crc32(data, checksum)
    except Exception as error:  # each store, codec and format has its own
        problem = str(error) or type(error).__name__
    return Survey(shard, sizes, checksum, problem, None if has_text else sample)


def require_text(surveys: Sequence[Survey]) -> None:
    """Stops a run in which every record would be rejected for the name of its text field."""
    filled = [survey for survey in surveys if survey.sizes]
    if filled and all(survey.lacks_text for survey in filled) and (sample := filled[0].lacks_text):
        raise UsageError(missing_text_message(sample))


def missing_text_message(sample: Reject) -> str:
    return f"{sample.shard} has no text field: name it with --field text=NAME ({sample.detail})"

"""One quick pass over a shard, to count its records and find any damage before work is planned."""

import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from ...models.errors import UsageError
from .articles import ArticleReader, Reject
from .formats import format_of
from .shards import Shard, read_records, side_by_side

_MOST_LOOKS = 10_000  # records that are parsed in search of a text field


@dataclass(frozen=True)
class Survey:
    shard: Shard
    sizes: Sequence[int]  # of each record, in bytes
    checksum: int
    problem: str | None  # why the shard could not be read to its end
    lacks_text: Reject | None  # a sample, if records parse and none has a text field


def survey_all(shards: Sequence[Shard], reader: ArticleReader) -> list[Survey]:
    return (
        side_by_side(lambda shard: survey(shard, reader), shards, shards[0].url) if shards else []
    )


def survey(shard: Shard, reader: ArticleReader) -> Survey:
    sizes, checksum, problem = array("I"), 0, None
    has_text, sample = False, None
    try:
        kind = format_of(shard.url)
        has_text = not kind.has_named_fields
        for data in read_records(shard.url, reader.hints):
            if not has_text and len(sizes) < _MOST_LOOKS:
                result = reader.read(shard.url, len(sizes), data, kind)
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

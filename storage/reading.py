"""Reads articles straight through, for commands that keep no dataset."""

from collections.abc import Iterable, Iterator

from ..models.errors import UsageError
from .articles import Article, ArticleReader, Reject
from .formats import Format, format_of
from .shards import list_shards, read_records
from .survey import missing_text_message

UNREADABLE = "unreadable"  # the reason of a reject that stands for the rest of its file


def read_articles(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article | Reject]:
    for shard in list_shards(inputs):
        try:
            kind = format_of(shard.url)
        except ValueError as error:
            yield Reject(shard.url, 0, None, UNREADABLE, str(error))
        else:
            yield from read_stream(shard.url, read_records(shard.url, reader.hints), kind, reader)


def read_stream(
    shard: str, records: Iterator[bytes], kind: Format, reader: ArticleReader
) -> Iterator[Article | Reject]:
    """Damage to the file becomes its last reject."""
    count, lacking = 0, []
    try:
        for data in records:
            result = reader.read(shard, count, data, kind)
            if (
                len(lacking) == count
                and isinstance(result, Reject)
                and result.reason == "missing_text"
            ):
                lacking.append(result)  # held back, in case all records are like this
            else:
                yield from lacking if len(lacking) == count else ()
                yield result
            count += 1
    except Exception as error:  # each store, codec and format has its own
        yield Reject(shard, count, None, UNREADABLE, str(error) or type(error).__name__)
    if lacking and len(lacking) == count:
        raise UsageError(missing_text_message(lacking[0]))

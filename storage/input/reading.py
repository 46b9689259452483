"""Reads articles straight through, for commands that keep no dataset."""

from collections.abc import Iterable, Iterator

from ...models.errors import UsageError
from .articles import Article, ArticleReader, Reject
from .formats import Format, format_of
from .shards import list_shards, read_records
from .survey import missing_text_message

UNREADABLE = "unreadable"  # the reason of a reject that stands for the rest of its file
_MOST_HELD = 100_000


def read_articles(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article | Reject]:
    return requiring_text(read_files(inputs, reader))


def read_files(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article | Reject]:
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
    count = 0
    try:
        for data in records:
            yield reader.read(shard, count, data, kind)
            count += 1
    except Exception as error:  # each store, codec and format has its own
        yield Reject(shard, count, None, UNREADABLE, str(error) or type(error).__name__)


def requiring_text(results: Iterator[Article | Reject]) -> Iterator[Article | Reject]:
    """Stops with one message where every record would be rejected for its text field's name."""
    held: list[Reject] = []
    for result in results:
        if isinstance(result, Reject) and result.reason == UNREADABLE and not held:
            yield result
        elif (
            isinstance(result, Reject)
            and result.reason == "missing_text"
            and len(held) < _MOST_HELD
        ):
            held.append(result)
        else:
            yield from (*held, result)
            yield from results
            return
    if held:
        raise UsageError(missing_text_message(held[0]))

"""Reads articles straight through, for commands that keep no dataset."""

from collections.abc import Iterable, Iterator

from ...models.errors import UsageError
from .articles import Article, ArticleReader, Reject
from .formats import Format, format_of
from .shards import list_files, read_records

UNREADABLE = "unreadable"  # the reason of a reject that stands for the rest of its file
_MOST_HELD = 100_000
_HAS_TEXT = ("empty_text", "invalid_text")  # reasons that show the field to be there


def read_articles(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article | Reject]:
    return requiring_text(read_files(inputs, reader))


def read_files(inputs: Iterable[str], reader: ArticleReader) -> Iterator[Article | Reject]:
    for file in list_files(inputs):
        try:
            kind = format_of(file.url)
        except ValueError as error:
            yield Reject(file.url, 0, None, UNREADABLE, str(error))
        else:
            yield from read_stream(file.url, read_records(file.url, reader.hints), kind, reader)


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
    """Stops with one message where some record lacks the text field, and none has it."""
    held: list[Reject] = []
    for result in results:
        if not isinstance(result, Reject) or _ends_the_wait(result, held):
            yield from (*held, result)
            yield from results
            return
        if held or result.reason == "missing_text":
            held.append(result)
        else:
            yield result
    if held:
        raise UsageError(
            f"{held[0].shard} has no text field: name it with --field text=NAME ({held[0].detail})"
        )


def _ends_the_wait(reject: Reject, held: list[Reject]) -> bool:
    """Also damage to the file does, since it may be why its records have no text."""
    is_explained = reject.reason == UNREADABLE and bool(held) and held[0].shard == reject.shard
    return reject.reason in _HAS_TEXT or is_explained or len(held) == _MOST_HELD

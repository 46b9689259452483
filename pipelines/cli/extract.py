"""Main events and summaries of a few articles, at once."""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ...models.errors import MainEventError, UsageError
from ...models.stories.assembly import Row, assemble
from ...models.text.document import tidy
from ...storage.input.articles import Article, ArticleReader, Reject
from ...storage.input.formats import JSON, TEXT
from ...storage.input.formats.json_records import opens_as_json
from ...storage.input.reading import UNREADABLE, read_files, read_stream
from ...storage.input.streams import BLOCK, unpacked
from ...storage.outcome import DONE, DONE_WITH_PROBLEMS, UNFINISHED, too_many_rejects
from ...storage.output.batch import Batch
from ..analysis import analyze_in_batches
from ..terminal import printable, show
from . import options

_STANDARD_INPUT = "-"
_UNESCAPED_CONTROL = re.compile("[\x7f-\x9f]")  # JSON allows these, and terminals obey some


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="as for `run`; - or none for standard input"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the job's rows, one object a line"
    )
    parser.add_argument(
        "--together", action="store_true", help="summarise all the articles as one story"
    )
    options.add_input(parser)
    options.add_extraction(parser)
    options.add_abstracts(parser, default=False)


def main(arguments: Namespace) -> int:
    if not arguments.files and sys.stdin.isatty():
        raise UsageError("give a FILE, or pipe an article in")
    shown, rejected, is_damaged = 0, 0, False
    if arguments.together and (arguments.abstract or len(arguments.methods) > 1):
        raise UsageError("--together writes one summary: give one method, and no --abstract")
    digests: list[Row] = []
    for batch in _batches(arguments):
        digests += batch.digests
        events = () if arguments.together else batch.events
        is_read = all(
            show(_as_json(each) if arguments.json else _readable(each)) for each in events
        )
        for reject in batch.rejects:
            message = f"mainevent: {reject.shard} record {reject.record}: {reject.reason}: {reject.detail}"
            print(printable(message), file=sys.stderr)
            is_damaged |= reject.reason == UNREADABLE
        shown, rejected = shown + len(batch.events), rejected + len(batch.rejects)
        if not is_read:
            break
    if not shown + rejected:
        raise MainEventError("the input is empty")
    if not shown:
        return UNFINISHED
    if arguments.together:
        [story], _ = assemble(digests, options.extractor(arguments), as_one=True)
        show(_as_json(story) if arguments.json else _readable_story(story))
    return (
        DONE_WITH_PROBLEMS if is_damaged or too_many_rejects(rejected, shown + rejected) else DONE
    )


def _batches(arguments: Namespace) -> Iterator[Batch]:
    return analyze_in_batches(
        _records(arguments.files or [_STANDARD_INPUT], options.reader(arguments)),
        options.extractor(arguments),
        options.abstract_settings(arguments) if arguments.abstract else None,
        arguments.device,
        for_stories=arguments.together,
    )


def _records(files: list[str], reader: ArticleReader) -> Iterator[Article | Reject]:
    yield from read_files([file for file in files if file != _STANDARD_INPUT], reader)
    if _STANDARD_INPUT in files:
        stream = unpacked(sys.stdin.buffer)
        kind = JSON if opens_as_json(stream.peek(BLOCK)) else TEXT
        yield from read_stream(_STANDARD_INPUT, kind.split(stream, reader.hints), kind, reader)


def _as_json(event: Row) -> str:
    line = json.dumps(event, ensure_ascii=False, default=lambda date: date.isoformat())
    return _UNESCAPED_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line)


def _readable(event: Row) -> str:
    confidence = "" if event["confidence"] is None else f" ({event['confidence']:.0%} sure)"
    lines = [event["title"] or f"{event['shard']} record {event['record']}"]
    lines.append(f"  Main event{confidence}: {event['main_event']}")
    if event["abstract"]:
        lines.append(f"  Abstract ({event['abstract_status']}): {event['abstract']}")
    for extract in event["extracts"]:
        lines.append(f"  Summary ({extract['method']}):")
        lines += [f"    - {tidy(sentence['text'])}" for sentence in extract["sentences"]]
    lines += _readable_details(event)
    return "\n".join(map(printable, lines)) + "\n"


def _readable_details(event: Row) -> list[str]:
    country = event["event_country"] and f" ({event['event_country']})"
    subjects = [mention["name"] for mention in event["mentions"] or () if mention["is_subject"]]
    values = {
        "Who": event["event_actor"],
        "Where": event["event_place"] and event["event_place"] + (country or ""),
        "When": event["event_date"],
        "About": ", ".join(subjects),
        "Genre": event["article_genre"],
        "Agency": event["wire_agency"],
    }
    return [f"  {label}: {value}" for label, value in values.items() if value]


def _readable_story(story: Row) -> str:
    lines = [
        story["headline"],
        f"  Main event: {story['main_event']}",
        f"  Summary of {story['size']:,} articles:",
    ]
    lines += [
        f"    - {sentence['text']} [{sentence['id']}]" for sentence in story["summary_sentences"]
    ]
    return "\n".join(map(printable, lines))

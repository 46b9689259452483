"""Options that several commands share, so that each means the same everywhere."""

import argparse
import codecs
from argparse import ArgumentParser, Namespace

from ...models.abstractive.settings import STYLES, AbstractSettings
from ...models.errors import UsageError
from ...models.extractive.extractor import Extractor
from ...models.extractive.registry import DEFAULT_METHOD, METHODS
from ...models.extractive.selection import DEFAULT_SENTENCES, Length
from ...models.options import DEVICES, abstract_settings_for, extractor_for, names
from ...models.runtime.recipe import MAX_TOKENS
from ...storage.input.articles import ArticleReader
from ...storage.input.dates import DAY_FIRST, MONTH_FIRST


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--field", action="append", default=[], metavar="FIELD=NAME",
        help="the input's name for a field, as in text=story_body; may be repeated",
    )  # fmt: skip
    parser.add_argument(
        "--encoding", type=_encoding, metavar="NAME",
        help="of JSON, CSV and text files, as in cp1252 or utf-16 (default: utf-8)",
    )  # fmt: skip
    parser.add_argument(
        "--dates",
        choices=(DAY_FIRST, MONTH_FIRST),
        help="how to read 01/02/2026 (default: as null)",
    )
    parser.add_argument(
        "--chunks", type=int, choices=(0, 1, 2), default=0,
        help="in a text with sections, join so many levels of bullets to their lead-in, as one sentence",
    )  # fmt: skip


def reader(arguments: Namespace, keep: tuple[str, ...] = ()) -> ArticleReader:
    pairs = [setting.partition("=") for settings in arguments.field for setting in names(settings)]
    if wrong := [field for field, _, name in pairs if not name]:
        raise UsageError(f"--field takes FIELD=NAME, as in text=story_body, not {wrong[0]!r}")
    return ArticleReader(
        {field: name for field, _, name in pairs},
        keep,
        arguments.encoding,
        arguments.chunks,
        arguments.dates,
    )


def add_extraction(
    parser: ArgumentParser, methods: str = DEFAULT_METHOD, also: tuple[str, ...] = ()
) -> None:
    group = parser.add_argument_group("summaries")
    group.add_argument(
        "--methods", "--method", type=names, default=methods, metavar="A,B",
        help=f"from {', '.join([*METHODS, *also])}; options follow colons, as in frequency:max_terms=30 (default: {methods})",
    )  # fmt: skip
    group.add_argument(
        "-n", type=int, help=f"sentences in a summary (default: {DEFAULT_SENTENCES})"
    )
    group.add_argument("--words", type=int, metavar="N", help="or at most this many words")
    group.add_argument(
        "--ratio", type=float, metavar="R", help="or at most this share of the words"
    )
    group.add_argument(
        "--threshold", type=float, metavar="T", help="or what scores above T times the mean"
    )


def length(arguments: Namespace) -> Length:
    return Length(arguments.n, arguments.words, arguments.ratio, arguments.threshold)


def extractor(arguments: Namespace) -> Extractor:
    return extractor_for(arguments.methods, length(arguments), arguments.model)


def add_abstracts(parser: ArgumentParser, *, default: bool | None) -> None:
    """With `default` None, the command decides for itself whether it needs abstracts."""
    group = parser.add_argument_group("abstracts")
    if default is not None:
        group.add_argument(
            "--abstract", action=argparse.BooleanOptionalAction, default=default,
            help=f"write an abstract with T5 (default: {'yes' if default else 'no'})",
        )  # fmt: skip
    group.add_argument(
        "--style", choices=STYLES, help=f"(default: the model's own, else {STYLES[0]})"
    )
    group.add_argument(
        "--model", metavar="NAME_OR_FOLDER", help="a T5 on huggingface.co, or a folder from `train`"
    )
    group.add_argument(
        "--max-tokens", type=int, metavar="N",
        help=f"a longer abstract falls back to the main-event sentence (default: the model's own, else {MAX_TOKENS})",
    )  # fmt: skip
    group.add_argument("--device", choices=DEVICES, default="auto", help="(default: auto)")


def abstract_settings(arguments: Namespace) -> AbstractSettings:
    return abstract_settings_for(arguments.style, arguments.model, arguments.max_tokens)


def add_across_languages(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--across-languages",
        action="store_true",
        help="join the stories of different languages that report one event",
    )


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=positive, metavar="N", help="processes (default: one a core)"
    )
    parser.epilog = "Options after -- go to Apache Beam, as in: -- --runner=DataflowRunner"
    parser.set_defaults(beam_options=[])


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def _encoding(text: str) -> str | None:
    try:
        "".encode(text)  # unlike `lookup`, this refuses codecs that are not for text
    except LookupError:
        raise argparse.ArgumentTypeError(f"{text!r} is no encoding") from None
    name = codecs.lookup(text).name
    return None if name.startswith("utf-8") else name

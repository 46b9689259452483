"""The night's briefing, as one HTML page or as text."""

from argparse import ArgumentParser, Namespace

from ...models.errors import UsageError
from . import options

_TOP_OF_TEXT = 50


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="OUTPUT", help="a folder that `run` wrote")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="a file or an fsspec URL: .html for a page, .md for text",
    )
    parser.add_argument(
        "--watch",
        metavar="FILE",
        help="names that each get a section: one a line, with its aliases after commas",
    )
    parser.add_argument(
        "--top",
        type=options.positive,
        metavar="N",
        help=f"stories to hold beside the watched ones (default: all on a page, {_TOP_OF_TEXT} in text)",
    )


def main(arguments: Namespace) -> int:
    from ...storage.input.shards import write_file
    from ..report.briefing import read_briefing
    from ..report.markdown import render_markdown
    from ..report.page import render_page
    from ..report.watchlist import Watchlist, read_watchlist

    name = arguments.output
    if not name.lower().endswith((".html", ".htm", ".md")):
        raise UsageError(f"the briefing's name must end in .html or .md, and {name} does not")
    watchlist = read_watchlist(arguments.watch) if arguments.watch else Watchlist()
    if name.lower().endswith(".md"):
        top = arguments.top or _TOP_OF_TEXT
        briefing = read_briefing(arguments.dataset, watchlist, top)
        content = render_markdown(briefing, top).encode()
    else:
        content, briefing = render_page(read_briefing(arguments.dataset, watchlist, arguments.top))
    write_file(name, [content])
    of_all = f" of {briefing.total:,}" if briefing.cut_note() else ""
    print(f"Wrote {len(briefing.kept):,}{of_all} stories to {name}")
    return 0

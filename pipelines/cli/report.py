"""The night's stories as one HTML page."""

from argparse import ArgumentParser, Namespace

from ...models.errors import UsageError
from . import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="OUTPUT", help="a folder that `run` wrote")
    parser.add_argument(
        "-o", "--output", required=True, metavar="PAGE.html", help="a file or an fsspec URL"
    )
    parser.add_argument(
        "--top",
        type=options.positive,
        default=500,
        metavar="N",
        help="stories to show (default: %(default)s)",
    )


def main(arguments: Namespace) -> int:
    from ...storage.input.shards import write_file
    from ...storage.output.overview import read_overview
    from ..report import render

    if not arguments.output.lower().endswith((".html", ".htm")):
        raise UsageError(f"the page's name must end in .html, and {arguments.output} does not")
    overview = read_overview(arguments.dataset, arguments.top)
    write_file(arguments.output, [render(overview).encode()])
    print(f"Wrote {len(overview.stories):,} stories to {arguments.output}")
    return 0

"""The sections and bullets of long documents, such as bills."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ...models.errors import MainEventError
from ...models.text.document import tidy
from ...models.text.outline.provisions import heading_of
from ...models.text.outline.statistics import outline_statistics
from ...models.text.outline.tree import Node, parse_outline
from ...storage.input.examples import usable_articles
from ..terminal import aligned, printable
from . import options

_SHOWN = 70  # characters of a node's text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="as for `run`")
    parser.add_argument(
        "--stats",
        action="store_true",
        help="depths and lengths over all documents, instead of their trees",
    )
    parser.add_argument(
        "--json", action="store_true", help="print JSON, with offsets: one object a document"
    )
    options.add_input(parser)


def main(arguments: Namespace) -> int:
    articles = usable_articles(arguments.files, options.reader(arguments))
    if arguments.stats:
        if not (
            measures := outline_statistics(
                (each.text, parse_outline(each.text)) for each in articles
            )
        ):
            raise MainEventError("the input is empty")
        rows = [
            [name, *(f"{value:,.{key == 'mean':d}f}" for key, value in row.items())]
            for name, row in measures.items()
        ]
        print(
            json.dumps(measures, indent=2)
            if arguments.json
            else "\n".join(aligned([["", "count", "min", "mean", "max"], *rows]))
        )
        return 0
    for article in articles:
        root = parse_outline(article.text)
        if arguments.json:
            print(
                json.dumps(
                    {"id": article.id, **_as_json(article.text, root, arguments.chunks)},
                    ensure_ascii=False,
                )
            )
        else:
            lines = [
                tidy(article.title or f"{article.shard} record {article.record}")[: 2 * _SHOWN],
                *_lines(article.text, root, arguments.chunks),
            ]
            print("\n".join(map(printable, lines)), end="\n\n")
    return 0


def _lines(text: str, root: Node, chunks: int) -> Iterator[str]:
    if not root.children:
        yield "  (no sections or bullets)"
    depths = {id(node): depth for depth, node in root.walk()}
    for node, end in root.chunks(chunks):
        if node.label:
            own = tidy(text[node.body : end])
            shown = (
                own
                if chunks
                else heading_of(text, node) or own[:_SHOWN] + "…" * (len(own) > _SHOWN)
            )
            yield f"{'  ' * depths[id(node)]}{'“' * node.is_quoted}{node.label} {shown}"


def _as_json(text: str, node: Node, chunks: int) -> dict[str, Any]:
    is_joined = next(node.chunks(chunks))[1] == node.end
    return {
        "label": node.label,
        "heading": heading_of(text, node),
        "quoted": node.is_quoted,
        "start": node.start,
        "end": node.end,
        "text": text[node.start : node.end if is_joined else node.own_end],
        "children": [] if is_joined else [_as_json(text, child, chunks) for child in node.children],
    }

"""How many altered copies of real articles are linked to their original.

python benchmarks/copies.py ARTICLES.jsonl.gz...
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace

from common import print_header, print_row
from mainevent.models.evaluation.example import Example, with_documents
from mainevent.models.stories.grouping import group_signatures
from mainevent.models.stories.signature import sign
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.examples import read_examples

_generator = random.Random(0)


def edited(text: str) -> str:
    words = text.split(" ")
    for _ in range(5):
        words[_generator.randrange(len(words))] = _generator.choice(
            ["recently", "officials", "major"]
        )
    return " ".join(words)


CHANGES: dict[str, Callable[[str], str]] = {
    "Another byline": lambda text: (
        f"By Ada Brenn, Harbour Wire\n\n{text}\n\nAda Brenn reported from Selda."
    ),
    "The last 30% cut": lambda text: text[: len(text) * 7 // 10],
    "The last half cut": lambda text: text[: len(text) // 2],
    "Five words changed": edited,
}


def signed(examples: list[Example]) -> dict[str, bytes]:
    return {each.id: sign(document, each.id, None) for each, document in with_documents(examples)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    articles = read_examples(parser.parse_args().data, ArticleReader())
    originals = signed(articles)
    places = {name: place for place, name in enumerate(originals)}
    alone = group_signatures(list(originals.values())).originals
    print(
        f"{len(originals):,} articles, of which {len(originals) - len(set(alone))} are linked as they are"
    )
    print_header(["Change, and every other title dropped", "Linked, %"])
    for name, change in CHANGES.items():
        copies = signed(
            [
                replace(each, text=change(each.text), title=each.title if number % 2 else None)
                for number, each in enumerate(articles)
                if each.id in places
            ]
        )
        found = group_signatures([*originals.values(), *copies.values()]).originals
        linked = sum(
            found[place] == found[places[name]] for place, name in enumerate(copies, len(originals))
        )
        print_row(name, f"{100 * linked / len(copies):.1f}")


if __name__ == "__main__":
    main()

"""How many altered versions of real articles are linked to their original.

python benchmarks/copies.py ARTICLES.jsonl.gz...
"""

import argparse
import random
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from common import print_header, print_row
from mainevent.models.evaluation.example import Example, with_documents
from mainevent.models.evaluation.stories import labelled_signatures
from mainevent.models.event.mentions import find_mentions
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.stories.grouping import group
from mainevent.models.text.timestamp import Timestamp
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


def with_other_names(article: Example) -> Example:
    """The article as a template, filled in with other names and figures."""
    names = {word for each in find_mentions(article.document()) for word in each["name"].split()}
    others = {name: "Z" + "".join(_generator.choices("aelmnorstu", k=6)) for name in sorted(names)}

    def fill(text: str) -> str:
        text = re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), text)
        return re.sub(r"[A-Z][\w-]*", lambda word: others.get(word[0], word[0]), text)

    return replace(article, text=fill(article.text), title=article.title and fill(article.title))


def signed(examples: list[Example], hour: int) -> dict[str, bytes]:
    time = Timestamp(datetime(2026, 3, 9, hour, tzinfo=UTC), True, None)
    usable = [replace(each, timestamp=time) for each, _ in with_documents(examples)]
    signatures, _ = labelled_signatures(usable, Extractor())
    return {each.id: signature for each, signature in zip(usable, signatures, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    articles = read_examples(parser.parse_args().data, ArticleReader())
    originals = signed(articles, 7)
    places = {name: place for place, name in enumerate(originals)}
    articles = [each for each in articles if each.id in places]
    alone = group(originals.values())
    linked = ((alone["duplicate_of"] > 0) | (alone["update_of"] > 0)).sum()
    print(f"{len(originals):,} articles, of which {linked} are linked as they are")

    versions = {
        name: [
            replace(each, text=change(each.text), title=each.title if number % 2 else None)
            for number, each in enumerate(articles)
        ]
        for name, change in CHANGES.items()
    }
    english = (each for each, document in with_documents(articles) if document.language == "en")
    versions["Other names and figures"] = list(map(with_other_names, english))
    print_header(["Change", "A copy, %", "An update, %", "In its story, %"])
    for name, changed in versions.items():
        later = signed(changed, 19)
        found = group([*originals.values(), *later.values()])
        old, new = found[[places[each] for each in later]], found[len(originals) :]
        shares = (
            new["duplicate_of"] == old["digest"],
            new["update_of"] == old["digest"],
            new["story"] == old["story"],
        )
        print_row(name, *(f"{100 * share.mean():.1f}" for share in shares))


if __name__ == "__main__":
    main()

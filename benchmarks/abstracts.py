"""How many articles get an abstract, and how short it is. With --show, each beside its source.

python benchmarks/abstracts.py ARTICLES.jsonl.gz... [--style free] [--model NAME] [--show]
"""

import argparse
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import mean

from common import print_header, print_row, read_rows
from mainevent.models import RejectedError
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.abstractive.style import GENERATED
from mainevent.models.extractive.brief import Brief
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.text.document import Document


def english_briefs(path: Path, count: int) -> list[Brief]:
    briefs = []
    for row in read_rows(path):
        with suppress(RejectedError):
            briefs.append(Extractor()(Document.parse(row["text"], row.get("title"))).brief)
    briefs = [brief for brief in briefs if brief.language == "en"]
    return random.Random(0).sample(briefs, min(count, len(briefs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--style", choices=STYLES)
    parser.add_argument("--model")
    parser.add_argument("--articles", type=int, default=500, help="of each file")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()

    write = Abstractor(AbstractSettings(arguments.style, arguments.model)).on("cpu")
    print_header(["Data", "Articles", "Generated", "Words, of the main sentence's", "Fallbacks"])
    for path in arguments.data:
        briefs = english_briefs(path, arguments.articles)
        pairs = list(zip(briefs, write(briefs), strict=True))
        statuses = Counter(abstract.status for _, abstract in pairs)
        generated = [
            (brief, abstract.text) for brief, abstract in pairs if abstract.status == GENERATED
        ]
        share = mean(
            len(text.split()) / len(brief.main_sentence.split()) for brief, text in generated
        )
        print_row(
            path.name,
            len(pairs),
            f"{statuses.pop(GENERATED) / len(pairs):.1%}",
            f"{share:.0%}",
            dict(statuses),
        )
        for brief, text in generated if arguments.show else ():
            print(
                " ".join(brief.sentences[place] for place in sorted(brief.ranking[:3])),
                f"\n> {text}\n",
            )


if __name__ == "__main__":
    main()

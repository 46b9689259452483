"""How often saved pages give the right title and time, and a main event without the headline.

FOLDER holds the pages and `_expected.json`: a list of `{"file", "title", "published"}`.
"""

import argparse
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import lxml.html
from common import print_header, print_row
from mainevent.models import main_event
from mainevent.models.text.words import words
from mainevent.storage.input.articles import Article, ArticleReader
from mainevent.storage.input.reading import read_articles
from mainevent.storage.input.streams import CODECS

TOLERANCE = timedelta(minutes=2)


def has_right_time(article: Article, expected: str) -> bool:
    """An expected time without a zone is the publisher's local time."""
    if article.timestamp is None:
        return False
    time = datetime.fromisoformat(expected)
    if time.tzinfo is None:
        time = time.replace(tzinfo=UTC) - (article.timestamp.offset or timedelta())
    return abs(article.timestamp.utc - time) <= TOLERANCE


def headings(path: Path) -> list[str]:
    with CODECS.get(path.suffix, open)(path, "rb") as file:
        tree = lxml.html.fromstring(file.read(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    return [heading.text_content() for heading in tree.findall(".//h1")[:1]]


def letters(text: str | None) -> str:
    return "".join(words(text or "")).casefold()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    pages = json.loads((folder / "_expected.json").read_text())
    times = titles = headlines = 0
    for page in pages:
        [article] = read_articles([str(folder / page["file"])], ArticleReader())
        if not isinstance(article, Article):
            print(page["file"], "is rejected:", article.reason)
            continue
        event = main_event(article.text, article.title).text
        forms = map(letters, (page["title"], *headings(folder / page["file"])))
        if holds_headline := any(form and form in letters(event) for form in forms):
            print(page["file"], "has the event", event)
        if not (is_on_time := has_right_time(article, page["published"])):
            print(page["file"], "has the time", article.published, "for", page["published"])
        if not (is_named := letters(article.title) == letters(page["title"])):
            print(page["file"], "has the title", article.title)
        times, titles, headlines = times + is_on_time, titles + is_named, headlines + holds_headline
    print_header(("Pages", "Right time", "Right title", "Headline in the main event"))
    print_row(len(pages), times, titles, headlines)


if __name__ == "__main__":
    main()

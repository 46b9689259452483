"""The size of the page for a large night, how soon it opens, and how fast it searches.

    python benchmarks/report.py FOLDER articles.jsonl.gz... [--articles 50000] [--story-size 1]

It writes the tables of an output into FOLDER without running the job. Each row has other sentences
of the given articles, so the text is as varied as a real night's. Needs Chromium.
"""

import argparse
import random
import re
import shutil
import statistics
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import Any

from common import measure, print_header, print_row, processor, read_rows
from mainevent.storage.input.shards import canonical_url
from mainevent.storage.input.units import Slice
from mainevent.storage.output.dataset import Dataset
from mainevent.storage.output.folder import Folder
from mainevent.storage.output.layout import part_name
from mainevent.storage.output.manifest import Counts, Manifest, Receipt, Stories, Timings, UnitEntry
from mainevent.storage.output.tables import EVENTS, LINKS, STORIES
from playwright.sync_api import Page, sync_playwright

Row = dict[str, Any]

NIGHT = datetime(2026, 3, 9, tzinfo=UTC)
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+|\n+")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}")
MOST_NAMES = 25
QUERIES = ["p", "putin", "the", "police said", '"of the"', '"white house" tax', "nosuchword"]
TIMED_SEARCH = """query => {
    const box = document.getElementById("q"), started = performance.now();
    box.value = query;
    box.dispatchEvent(new Event("input", {bubbles: true}));
    document.body.offsetHeight;
    return performance.now() - started;
}"""


def events(articles: list[Row]) -> Iterator[Row]:
    """Goes round the articles, and takes the next four sentences of each: a title and a summary."""
    chance, numbers = random.Random(0), count()
    split = [[each for each in SENTENCE_END.split(row["text"]) if 60 < len(each) < 350] for row in articles]  # fmt: skip
    for start in range(0, max(map(len, split)), 4):
        for article, sentences in zip(articles, split, strict=True):
            if len(taken := sentences[start : start + 4]) < 4:
                continue
            number, title, outlet = next(numbers), taken[3].split()[:11], chance.randrange(2000)
            slug = re.sub(r"\W+", "-", " ".join(title[:8]).lower())
            names = Counter(NAME.findall(article["text"])).most_common(MOST_NAMES)
            yield {
                "id": str(number), "shard": "feed", "record": number, "title": " ".join(title),
                "source": f"www.outlet{outlet}.example",
                "url": f"https://www.outlet{outlet}.example/news/{chance.randrange(10**7)}/{slug}",
                "published": NIGHT + timedelta(minutes=chance.randrange(1, 1440)),
                "language": "en", "article_genre": chance.choice(["news"] * 5 + ["opinion"]),
                "main_event": taken[0], "summary": " ".join(taken[:3]), "sentences": taken[:3],
                "abstract": " ".join(word for word in taken[0].split() if chance.random() < 0.85),
                "event_actor": names[0][0] if names else None,
                "event_place": names[-1][0] if names else None, "event_country": "US",
                "event_latitude": round(chance.uniform(30, 48), 2),
                "event_longitude": round(chance.uniform(-120, -75), 2), "event_date": NIGHT.date(),
                "mentions": [{"name": name, "count": times, "is_subject": times > 3} for name, times in names],
            }  # fmt: skip


def write_output(folder: Path, rows: list[Row], story_size: int) -> None:
    dataset, chance = Dataset(Folder(canonical_url(str(folder)))), random.Random(0)
    stories, links, units = [], [], []
    for start in range(0, len(rows), story_size):
        members, story_id = rows[start : start + story_size], f"{chance.getrandbits(64):016x}"
        lead = members[0]
        links += [member | {"story_id": story_id} for member in members]
        stories.append(
            lead
            | {"story_id": story_id, "headline": lead["title"], "lead_id": lead["id"]}
            | {"size": len(members), "is_new": True, "first_source": lead["source"]}
            | {"summary_sentences": [lead | {"text": text} for text in lead["sentences"]]}
        )
    for number, start in enumerate(range(0, len(rows), 1000)):
        part = rows[start : start + 1000]
        dataset.write_part(part_name(EVENTS, number), dataset.table_of(EVENTS, part))
        receipt = Receipt(Counts(records=len(part), events=len(part)), Counter())
        units.append(UnitEntry(number, [Slice("feed", start, start + len(part))], "", receipt))
    for table, content in ((STORIES, stories), (LINKS, links)):
        dataset.write_part(part_name(table, 0), dataset.table_of(table, content))
    manifest = Manifest(
        written_by="mainevent",
        run="",
        timings=Timings(NIGHT),
        settings={"abstract": None},
        units=units,
        stories=Stories([part_name(STORIES, 0), part_name(LINKS, 0)], 0, len(stories)),
    )
    manifest.close(NIGHT)
    manifest.mark_done()
    dataset.write_manifest(manifest)


def cpu_seconds(page: Page) -> float:
    """Of the page's process, since it started."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in metrics if each["name"] == "ProcessTime")


def time_page(file: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        opened, used = [], []
        for _ in range(3):
            for context in browser.contexts:
                context.close()
            page = browser.new_page()
            page.goto(file.resolve().as_uri())
            shown = "document.querySelector('article')?.offsetHeight && performance.now()"
            opened.append(page.wait_for_function(shown).json_value() / 1000)
            used.append(cpu_seconds(page))
        print_row("Stories on the page", page.inner_text("#found"))
        seconds, cpu = statistics.median(opened), statistics.median(used)
        print_row("Opens in, the median of 3", f"{seconds:.2f} s, with {cpu:.2f} s of CPU")
        for query in QUERIES:
            times = [page.evaluate(TIMED_SEARCH, query) for _ in range(5)]
            print_row(
                f"Search for `{query}`, the median of 5", f"{statistics.median(times):.0f} ms"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--articles", type=int, default=50_000)
    parser.add_argument("--story-size", type=int, default=1)
    arguments = parser.parse_args()
    output, page = arguments.folder / "out", arguments.folder / "night.html"
    if not output.exists():
        articles = [row for file in arguments.files for row in read_rows(file)]
        write_output(
            output, list(islice(events(articles), arguments.articles)), arguments.story_size
        )
    usage = measure("report", output, "-o", page)
    print_header(["What", processor()])
    print_row("`report`", f"{usage.cpu_seconds:.0f} s of CPU, {usage.megabytes:,.0f} MB")
    print_row("The page", f"{page.stat().st_size / 1e6:.1f} MB")
    time_page(page)


if __name__ == "__main__":
    main()

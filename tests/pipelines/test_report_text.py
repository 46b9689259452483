"""The briefing as text, its watchlist, and what it needs no browser for."""

import json
import random
import re
import shutil
import string

import pyarrow.parquet as pq
import pytest
from helpers import ROOT, manifest
from mainevent.models.text.furniture_rules import RULES
from mainevent.pipelines.report import wording
from mainevent.pipelines.report.briefing import read_briefing
from mainevent.pipelines.report.markdown import escape
from mainevent.pipelines.report.outlets import outlet_of
from mainevent.pipelines.report.watchlist import Watchlist
from markdown_it import MarkdownIt
from nights import HOSTILE, article, mention, write_night

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def brief(cli, out, tmp_path):
    def brief(articles, watch, *options):
        write_night(out, articles)
        (tmp_path / "watch.txt").write_text(watch, encoding="utf-8-sig")
        file = tmp_path / "brief.md"
        assert (
            cli("report", out, "-o", file, "--watch", tmp_path / "watch.txt", *options).status == 0
        )
        return file.read_text(encoding="utf-8")

    return brief


def test_the_text_has_the_watched_stories_and_then_the_largest(brief):
    text = brief(
        [
            article("Shares fell.", mentions=[mention("Quillon")], source="Post"),
            article("Quillon bought a rival.", title="Chip deal for Quillon", is_new=True),
            article("A storm hit.", story_id="s", source="www.wire.example", event_place="Selda"),
            article("So?", story_id="s", quoted=["Blame the port."], source="Post", url="https://post.example/a(b)", article_genre="opinion"),
            article("A frog was found."),
        ],
        "Quillon",
        "--top",
        1,
    )  # fmt: skip
    assert text.partition("## How the run went")[0].strip().split("\n\n")[2:] == [
        "## Quillon",
        "### Quillon bought a rival.",
        "New",
        "Chip deal for Quillon",
        "Only mentioned in 1 story:",
        "- Shares fell. (Post)",
        "## The largest 1 of 4 stories",
        "### A storm hit.",
        "Where: Selda · 2 outlets · From wire.example",
        "- Blame the port. ([Post](https://post.example/a%28b%29), opinion)",
    ]
    assert "Abstracts were off" in text


def test_markup_in_any_field_stays_text(brief):
    text = f"# {HOSTILE} ![a](https://a.example/x.png) **b** `c`\n\n- d"
    fields = dict.fromkeys(["source", "event_actor", "event_place", "first_source"], text)
    row = article(text, title=f"1. {text}", quoted=["> e"], is_new=False, **fields)
    page = MARKDOWN.render(brief([row], "<i>*window*\nwindow"))
    assert set(re.findall(r"<(\w+)", page)) == {"h1", "h2", "h3", "p", "ul", "li"}
    assert (page.count("<h1>"), page.count("<ul>")) == (1, 1)


def test_a_reader_shows_any_escaped_text_as_it_is():
    chance = random.Random(0)
    pieces = [
        *string.punctuation,
        " ",
        " ",
        "\n",
        "a",
        "1",
        "12",
        "&amp;",
        "&#35;",
        "---",
        "http://",
    ]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(1, 8)))
        for frame in ("{}", "### {}", "- {}") if text.strip() else ():
            [line] = [each for each in MARKDOWN.parse(frame.format(escape(text))) if each.children]
            assert {each.type for each in line.children} == {"text"}, text
            assert "".join(each.content for each in line.children) == " ".join(text.split())
    assert escape("At 10:30, AT&T paid $1.5 bn (or so).") == "At 10:30, AT&T paid $1.5 bn (or so)."


@pytest.mark.parametrize(
    ("line", "text", "is_found"),
    [
        ("Walesa", "Lech Wałęsa’s plan", True),
        ("O'Brien", "Mary O’Brien", True),
        ("Oman", "A Woman in Omani dress", False),
        ("Apple", "an apple", False),
        ("Apple", "APPLE FALLS", True),
        ("apple", "Apple falls", True),
        ("WHO", "Who did it?", False),
        ("WHO; World Health Organization", "the world health organization", True),
        ("Bank of England", "the bank of the river in England", False),
        ("Meta | Facebook", "Facebook said", True),
        ("北京", "今天北京下雪", True),
    ],
)
def test_a_watched_name_is_matched_by_whole_words(line, text, is_found):
    assert bool(Watchlist(line).named_by(article(text, title=None))) == is_found


@pytest.mark.parametrize(("subjects", "is_about"), [([0], True), ([5], False), ([4, 5], True)])
def test_a_story_is_about_what_its_lead_or_a_third_of_it_is(out, subjects, is_about):
    names = ([mention("Ada Quillon", number in subjects)] for number in range(6))
    write_night(out, [article("Shares fell.", story_id="s", mentions=each) for each in names])
    [section] = read_briefing(str(out), Watchlist("Quillon"), None).sections()
    assert (section.about, section.mentioning) == (([0], []) if is_about else ([], [0]))


def test_every_article_is_listed_however_its_links_run(out):
    chance = random.Random(0)
    links = (
        {"id": chance.choice("abcd"), chance.choice(["duplicate_of", "update_of", "x"]): chance.choice("abcde")}
        for _ in range(400)
    )  # fmt: skip
    write_night(out, [article("A.", story_id=str(n // 5), **each) for n, each in enumerate(links)])
    for story in read_briefing(str(out), Watchlist(), None).kept:
        for each in story.articles:
            assert each.under is None or (
                each.relation and story.articles[each.under].under is None
            )


@pytest.mark.parametrize(
    ("source", "url", "outlet"),
    [
        ("www.theguardian.com", None, "theguardian.com"),
        ("https://M.TheGuardian.com/", None, "theguardian.com"),
        (None, "https://www.bbc.co.uk/news/1", "bbc.co.uk"),
        ("amp.com", None, "amp.com"),
        (" St. Louis  Post", "https://stl.example/", "St. Louis Post"),
        ("U.S. News", None, "U.S. News"),
        (None, "javascript:a.bc", None),
    ],
)
def test_an_outlet_has_one_name(source, url, outlet):
    assert outlet_of(source, url) == outlet


@pytest.mark.parametrize(
    ("page", "heading", "words"),
    [
        ("inputs", "## Rejects", wording.REJECT_REASONS),
        ("abstracts", "## Statuses", wording.ABSTRACT_STATUSES),
    ],
)
def test_each_code_of_the_manual_has_words(page, heading, words):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.*?) \|", text.split(heading)[1].split("\n#")[0], re.MULTILINE)[1:]
    assert set() < set(re.findall(r"`(\w+)`", " ".join(cells))) <= set(words)


def test_each_furniture_rule_has_words():
    assert {rule.name for rule in RULES} <= set(wording.FURNITURE)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no watchlist"), (b"# none\n", "no names"), (b"A\n--\n", "line 2"), (b"\xff", "UTF-8")],
)
def test_a_bad_watchlist_is_refused(cli, tmp_path, content, message):
    if content:
        (tmp_path / "watch.txt").write_bytes(content)
    result = cli("report", tmp_path, "-o", tmp_path / "a.md", "--watch", tmp_path / "watch.txt")
    assert (result.status, message in result.err) == (2, True)


def test_a_field_that_an_older_format_kept_is_not_taken_for_a_column(out):
    shutil.copytree(ROOT / "tests/stored/output-2", out)
    [part] = out.glob("events/*")
    events, stored = pq.read_table(part), manifest(out)
    pq.write_table(events.append_column("mentions", events["id"]), part)
    stored["settings"]["keep"] = ["mentions"]
    (out / "_manifest.json").write_text(json.dumps(stored))
    stories = read_briefing(str(out), Watchlist("Elvan"), None).kept
    assert {len(story.names) for story in stories} == {0}


def test_a_folder_that_is_no_finished_output_is_named(cli, tmp_path):
    result = cli("report", tmp_path, "-o", tmp_path / "a.html")
    assert (result.status, "has no _manifest.json" in result.err) == (1, True)

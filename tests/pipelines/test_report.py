"""The page, opened from a file in Chromium."""

import json
import random
import shutil
from datetime import date

import pytest
from helpers import ROOT, manifest
from nights import HOSTILE, article, at, mention, write_night
from playwright.sync_api import expect, sync_playwright

STORM = "A storm sank six trawlers at Port Elvan."
NIGHT = [
    article(
        "A storm sank six trawlers at Port Elvan on Monday, officials said.",
        story_id="storm", id="original", abstract=STORM, title="Harbour counts the cost",
        source="www.harbour.example", url="https://harbour.example/storm", published=at(6),
        event_actor="A storm", event_place="PORT ELVAN", event_country="IE", event_date=date(2026, 3, 9),
        event_latitude=53.0, event_longitude=-9.0, article_genre="news",
        first_source="www.harbour.example", is_new=False, total_articles=40,
    ),
    article(
        "The wall was left to rot.", story_id="storm", title="They knew", quoted=["The wall was left to rot."],
        source="Courier", url="https://courier.example/wall", published=at(9), article_genre="opinion",
    ),
    article("Divers found the wrecks.", story_id="storm", quoted=["Divers found the wrecks."], source="Radio", published=at(12)),
    article("Seven boats sank.", story_id="storm", source="harbour.example", update_of="original", published=at(14)),
    *(article(STORM, story_id="storm", source="Post", duplicate_of="original", published=at(7)) for _ in range(29)),
    article(STORM, story_id="storm", title="Zanzibar reads of the storm", duplicate_of="original", source="Post", published=at(8)),
    article(
        "Lech Wałęsa met Mary O’Brien in Rio.", is_new=True, source="Ledger", published=at(5),
        event_place="Rio", event_country="BR", event_latitude=-22.9, event_longitude=-43.2,
        mentions=[mention("Lech Wałęsa", True), mention("Ada Quillon")],
    ),
    article("A woman was seriously hurt.", quoted=["A woman was seriously hurt.", "She fell from a crane."], source="harbour.example", is_new=True),
    article("Riot police met a white van at the house.", title="Quillon Inc sued", article_genre="opinion", published=at(20)),
    article("The White House said no to an apple.", duplicate_of="of-last-night"),
    article("北京今天下了大雪。", language="zh", mentions=None),
    article("हिन्दी समाचार आज", language=None, mentions=None),
]  # fmt: skip
STORIES = 7


@pytest.fixture(scope="module")
def browser(tool):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=tool("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def report(cli, browser, out, tmp_path):
    """Opens the page, and afterwards checks that it loaded nothing and logged no error."""
    page, seen = browser.new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(error))
    file = tmp_path / "pages/night.html"

    def report(*options, address="", watch=None):
        if watch:
            (tmp_path / "watch.txt").write_text(watch, encoding="utf-8")
            options += ("--watch", tmp_path / "watch.txt")
        result = cli("report", out, "-o", file, *options)
        assert result.status == 0, result.err
        page.goto(file.as_uri() + address)
        return opened(page)

    yield report
    assert set(seen) == {file.as_uri()}
    page.close()


@pytest.fixture
def night(report, out):
    write_night(out, NIGHT)
    return report


def opened(page):
    expect(page.locator("#found")).not_to_have_text("Opening…", timeout=30_000)
    return page


def texts(scope, selector):
    return [" ".join(text.split()) for text in scope.locator(selector).all_text_contents()]


def events(page):
    return texts(page, "#cards h3")


def links(scope, selector):
    return [link.get_attribute("href") for link in scope.locator(selector).all()]


def test_a_card_leads_with_the_event_and_each_sentence_leads_to_its_article(night):
    page = night()
    card = page.locator("article").first
    assert card.inner_text().startswith(STORM)
    assert texts(card, "dd") == ["A storm", "Port Elvan, Ireland", "9 Mar 2026"]
    assert texts(card, ".details > span")[:4] == [
        "Continues", "4 outlets tonight", "40 articles on all nights", "First in harbour.example",
    ]  # fmt: skip
    assert texts(card, ".summary li") == [
        "The wall was left to rot. CourierOpinion",
        "Divers found the wrecks. Radio",
    ]
    assert links(card, ".source")[:2] == [NIGHT[0]["url"], NIGHT[1]["url"]]
    card.get_by_role("link", name="Radio").click()  # it has no address
    assert page.locator(":focus").inner_text().startswith("Divers found the wrecks.")
    expect(page.locator(":focus")).to_be_in_viewport()


def test_copies_and_updates_fold_under_their_original(night):
    page = night(address="#story=storm")
    assert texts(page, "article > details > ul > li > .title") == [
        "Harbour counts the cost", "They knew", "Divers found the wrecks.",
    ]  # fmt: skip
    page.locator("#article-1").get_by_text("30 copies and 1 update").click()
    expect(page.locator("#article-1 li")).to_have_count(31)
    assert "original" not in page.inner_text("main")


def test_a_lone_article_says_its_sentence_once_and_shows_no_id(night):
    text = night().inner_text("main")
    assert [text.count(each["main_event"]) for each in NIGHT[-6:]] == [1] * 6
    assert ("id-" in text, "last-night" in text) == (False, False)
    assert "Copy of an earlier night's article" in text


def test_search_is_by_words_and_their_beginnings_and_marks_what_matched(night):
    page = night()
    for query, hits in {
        "Rio": [["Rio", "Rio"], ["Riot"]],  # the whole word first, though its story is older
        '"rio"': [["Rio", "Rio"]],
        "Oman": [],
        "walesa": [["Wałęsa"]],
        "O'Brien": [["O’Brien"]],
        "white house": [["white", "house"], ["White", "House"]],
        "“white house”": [["White House"]],
        "crane": [["crane"]],  # in a lone article's summary
        "zanzibar": [["Zanzibar"]],  # in the 31st article of a story
        "ada": [["Ada"]],  # only among the names
        "大雪": [["大雪"]],
        "समा": [["समाचार"]],
        "outlets": [],
        "opinion": [],
        "(.* \\": [[]] * STORIES,
    }.items():
        page.fill("#q", query)
        assert [texts(card, "mark") for card in page.locator("article").all()] == hits, query


def test_any_words_of_any_story_find_it_and_its_text_comes_back_whole(report, out):
    chance = random.Random(0)
    letters = "abcdefgéłßøŞİΣςжд한글"

    def word():
        return "".join(chance.choices(letters, k=8)) + chance.choice(
            ["", "", ",", "’s", " —", " 😀"]
        )

    # More distinct words than there are code points below the surrogates.
    sentences = [" ".join(word() for _ in range(100)) for _ in range(620)]
    write_night(out, map(article, sentences))
    page = report()
    for sentence in chance.sample(sentences, 12):
        start = chance.randrange(95)
        page.fill("#q", '"{}"'.format(" ".join(sentence.split()[start : start + 4])))
        assert (events(page), page.locator("mark").count()) == ([sentence], 1)


def test_filters_and_one_control_that_clears_them(night):
    page = night()
    assert texts(page, "#outlet option")[1:] == ["Courier", "harbour.example", "Ledger", "Post", "Radio"]  # fmt: skip
    assert texts(page, "#language option")[1:] == ["Chinese", "English"]
    for control, label, count in [
        ("#outlet", "harbour.example", 2),
        ("#language", "Chinese", 1),
        ("#country", "Brazil", 1),
        ("#genre", "Opinion", 2),
        ("#new", "New", 2),
        ("#new", "Continuing", 1),
    ]:
        page.select_option(control, label=label)
        assert page.inner_text("#found") == f"{count} of {STORIES} stories", label
        page.click("#clear")
    page.fill("#name", "北京")
    assert events(page) == ["北京今天下了大雪。"]
    page.fill("#name", "ada quillon")
    assert events(page) == ["Lech Wałęsa met Mary O’Brien in Rio."]
    page.select_option("#outlet", "Post")
    page.fill("#q", "storm")
    assert page.inner_text("#found") == "No story matches"
    page.click("#clear")
    assert len(events(page)) == STORIES
    assert {each.input_value() for each in page.locator("search :is(input, select)").all()} == {""}


def test_the_view_lives_in_the_address(night):
    def view():
        return page.input_value("#q"), page.input_value("#outlet"), len(events(page))

    page = night(address="#q=white+house")
    assert view() == ("white house", "", 2)
    page.fill("#q", "")
    page.locator("#q").press_sequentially("rio")
    page.select_option("#outlet", "Ledger")
    assert page.url.endswith("#q=rio&outlet=Ledger")
    page.reload()
    opened(page)
    assert view() == ("rio", "Ledger", 1)
    page.get_by_text("Link to story").click()
    assert (page.url.endswith("#story=s34"), view()) == (True, ("", "", 1))
    for earlier in [("rio", "Ledger", 1), ("rio", "", 2), ("white house", "", 2)]:
        page.go_back()
        assert view() == earlier
    page.evaluate("location.hash = 'outlet=Gone&q=%'")
    expect(page.locator("#outlet")).to_have_value("Gone")
    assert view() == ("%", "Gone", 0)


def test_a_long_list_grows_by_keyboard_and_back_returns_to_the_place(report, out):
    write_night(out, [article(f"Boat {number} sank.") for number in range(70)])
    page = report()
    page.keyboard.press("/")
    page.keyboard.type("boat")
    page.focus("#more")
    page.keyboard.press("Enter")
    assert (len(events(page)), page.locator(":focus h3").count()) == (60, 1)
    first_added = events(page)[30]
    page.keyboard.press("Tab")
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    assert events(page) == [first_added]
    page.go_back()
    assert (len(events(page)), page.evaluate("scrollY")) == (60, place)


def test_each_watched_name_has_its_stories_and_then_its_mentions(night):
    page = night(watch="# clients\nQuillon Inc, Quillon\nWalesa\nApple\n")
    quillon, walesa, apple = page.locator(".watched").all()
    assert texts(quillon, ".group, h3") == [
        "About it: 1 story", "Riot police met a white van at the house.",
        "Only mentioned: 1 story", "Lech Wałęsa met Mary O’Brien in Rio.",
    ]  # fmt: skip
    assert texts(quillon, ".reason") == ["Named in the full text Ada Quillon"]
    assert (texts(walesa, "mark"), texts(apple, ".note")) == (["Wałęsa"], ["No story names it."])
    expected = texts(quillon, ".group, h3")
    page.select_option("#watch", "Quillon Inc")
    assert texts(page, ".group, #cards h3") == expected


def test_the_pictures_follow_the_view_and_lead_to_stories(night):
    page = night()
    assert texts(page, "#timeline .scale span") == [
        "9 Mar 2026, 06:30 UTC",
        "9 Mar 2026, 14:30 UTC",
    ]
    assert links(page, "#timeline a") == ["#story=storm"]
    ireland, brazil = (dot.bounding_box() for dot in page.locator("#map circle").all())
    assert (ireland["x"] > brazil["x"], ireland["y"] < brazil["y"]) == (True, True)
    is_land = "([x, y]) => land.isPointInFill(new DOMPoint(10 * x, -10 * y))"
    assert [page.evaluate(is_land, each) for each in ([-50, -10], [-30, 30])] == [True, False]
    page.locator("#map circle").last.click()
    assert (page.input_value("#country"), page.locator("circle").count()) == ("BR", 1)


def test_the_health_of_a_real_run_is_in_words_and_adds_up(run, report, examples, out, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{broken\n{"text": ""}\n{"text": "1 2", "id": "depot"}\n')
    run(examples, tmp_path / "bad.jsonl")
    page, counts = report(), manifest(out)["counts"]
    totals = {}
    for table in page.locator("#run table").all():
        *amounts, total = map(float, texts(table, "td:last-child"))
        assert sum(amounts) == pytest.approx(total)
        totals[texts(table, "caption")[0]] = total
    for column, titles in {
        "records": ["Records read", "Records by file"],
        "events": ["Articles by outlet", "Articles by language", "Articles in stories"],
        "rejects": ["Rejects by reason", "Rejects by file"],
    }.items():
        assert {totals[title] for title in titles} == {counts[column]}
    assert {"Not valid JSON", "Portuguese", "Bylines"} <= set(texts(page, "#run th"))
    assert "Abstracts were off" in page.inner_text("#run")
    assert texts(page, "#run .problem") == manifest(out)["problems"] != []
    assert "_" not in "".join(each for each in texts(page, "#run :is(th, dt)") if "/" not in each)


@pytest.mark.parametrize("width", [360, 1280])
def test_anchors_land_at_the_top_of_what_can_be_seen(night, width):
    page = night(watch="Quillon\nWalesa")
    page.set_viewport_size({"width": width, "height": 600})
    for link, target in [("Walesa 1", "#watch-2"), ("Stories", "#stories"), ("The run had no problems", "#run")]:  # fmt: skip
        page.get_by_role("link", name=link, exact=True).click()
        bar = page.locator("search").bounding_box()
        top = page.locator(target).bounding_box()["y"]
        assert top == pytest.approx(max(0, bar["y"] + bar["height"]), abs=2)


def test_dark_mode(night):
    page = night()
    page.emulate_media(color_scheme="dark")
    ink, paper = page.evaluate(
        "['color', 'backgroundColor'].map(name => +getComputedStyle(document.body)[name].match(/\\d+/))"
    )
    assert paper < 50 < 200 < ink


@pytest.mark.parametrize(
    ("limit", "value"), [("briefing.MOST_ARTICLES", 25), ("page.MOST_BYTES", 95_000)]
)
def test_past_its_size_it_keeps_the_watched_and_the_largest(report, out, monkeypatch, limit, value):
    monkeypatch.setattr(f"mainevent.pipelines.report.{limit}", value)
    noise = [article(f"Boat {random.Random(n).randbytes(500).hex()} sank.") for n in range(80)]
    write_night(out, [*noise, article("Quillon rose."), *[article(STORM, story_id="storm")] * 3])
    page = report(watch="Quillon")
    assert "of the 82 stories: the watched ones, then the largest" in page.inner_text("search #cut")
    assert (events(page)[0], texts(page, ".watched h3")) == (STORM, ["Quillon rose."])


@pytest.mark.parametrize("options", [[], ["--no-stories"]])
def test_a_page_of_the_top_says_so(run, report, examples, options):
    run(examples, *options)
    page = report("--top", 2)
    assert len(events(page)) == 2
    assert ("2 of the 20 stories: the first" if options else ": the largest") in page.inner_text(
        "#cut"
    )


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_output_opens_as_it_is(report, out, version):
    shutil.copytree(ROOT / f"tests/stored/output-{version}", out)
    stored = manifest(out)
    page = report(watch="Port Elvan")
    assert len(events(page)) == (stored.get("stories") or {}).get(
        "count", stored["counts"]["events"]
    )
    assert page.locator(".watched mark").count() > 0
    assert manifest(out) == stored


def test_a_night_without_articles(run, report, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": ""}\n')
    run(tmp_path / "a.jsonl")
    page = report(address="#q=storm&name=x&outlet=y&story=z")
    assert (events(page), "A text without words" in page.inner_text("#run")) == ([], True)


def test_markup_in_any_field_stays_text_and_fits_a_phone(report, out):
    urls = ["javascript:window.hit=1", " JaVa\tScript:window.hit=1", "data:text/html,x", 'https://a.example/"onclick="x']  # fmt: skip
    fields = "id story_id source first_source event_actor event_place wire_agency language"
    text = f"{HOSTILE} {'x' * 300}"
    columns = dict.fromkeys(fields.split(), text) | {
        "mentions": [mention(HOSTILE)],
        "is_new": False,
    }
    write_night(out, [article(text, title=f"A {text}", url=url, **columns) for url in urls])
    stored = manifest(out) | {"problems": [text], "settings": {"abstract": None, "keep": [text]}}
    (out / "_manifest.json").write_text(json.dumps(stored))
    page = report(watch=f"<b>{'y' * 300}\n<script>window.hit")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.select_option("#outlet", text)
    page.get_by_text("Link to story").click()
    assert events(page) == texts(page, ".problem") == [text]
    assert set(links(page, "a:not([href^='#'])")) == {urls[3]}
    assert (page.locator("script, [onload]").count(), page.evaluate("window.hit")) == (1, None)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

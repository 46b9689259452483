import json

import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "\"'></title><script>window.hit = 1</script><svg onload='window.hit = 1'>{{ 7 * 7 }}"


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

    def report(*options):
        assert cli("report", out, "-o", file, *options).status == 0
        page.goto(file.as_uri())
        return page

    yield report
    assert set(seen) == {file.as_uri()}
    page.close()


def headlines(page):
    return page.locator("article:not([hidden]) h2").all_text_contents()


def test_stories_by_size_with_search_filters_and_charts(cli, report, examples, out):
    cli("run", examples, "-o", out)
    page = report()
    assert len(headlines(page)) == 17
    assert "3 articles" in page.locator("article").first.inner_text()
    assert (
        "A storm sank six trawlers at their moorings in Port Elvan."
        in page.locator(".abstract").all_text_contents()
    )
    assert page.locator("#run tr", has_text="not_english").inner_text().split() == [
        "not_english",
        "1",
    ]
    page.fill("#words", "almibar FLOODS")
    assert headlines(page) == ["Floods cut off Río Almíbar"]
    page.fill("#words", "")
    page.select_option("#source", "Northern Post")
    assert len(headlines(page)) == 3
    page.check("#several")
    assert len(headlines(page)) == 2
    page.select_option("#language", "pt")
    assert (headlines(page), page.inner_text("#found")) == ([], "No story matches")


@pytest.mark.parametrize("options", [[], ["--no-stories"]])
def test_a_page_of_the_top_says_so(run, report, examples, options):
    run(examples, *options)
    page = report("--top", 2)
    assert len(headlines(page)) == 2
    assert page.inner_text("#cut").endswith("first 2 of 20." if options else "largest 2 of 17.")


def test_article_text_stays_text_and_fits_a_phone(run, report, tmp_path):
    urls = [
        "javascript:window.hit=1",
        " JaVa\tScript:window.hit=1",
        "data:text/html,x",
        'https://a.example/"onclick="x',
    ]
    article = {
        "id": HOSTILE,
        "title": HOSTILE + "x" * 300,
        "source": HOSTILE,
        "text": f"The mayor wrote {HOSTILE} on the wall.",
    }
    (tmp_path / "a.json").write_text(json.dumps([article | {"url": url} for url in urls]))
    run(tmp_path / "a.json")
    page = report()
    page.set_viewport_size({"width": 360, "height": 700})
    page.select_option("#source", HOSTILE)
    assert headlines(page) == [article["title"]]
    assert (
        page.eval_on_selector_all(
            "article a", "links => links.map(link => link.getAttribute('href'))"
        )
        == urls[3:]
    )
    assert (page.locator("script, svg").count(), page.evaluate("window.hit")) == (1, None)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_folder_that_is_no_finished_output_is_named(cli, tmp_path):
    result = cli("report", tmp_path, "-o", tmp_path / "a.html")
    assert (result.status, "has no _manifest.json" in result.err) == (1, True)

import gzip
import json
import zlib

import brotli
import pytest
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.reading import read_articles

STORY = [
    "Brenn Steel will close its Tarvik plant in June and cut 900 jobs, the company said on Tuesday.",
    "Unions called a meeting for Friday and warned of strikes at the two other plants that the group runs.",
    "The mayor said that the town would ask the government to pay for retraining and for a new business park.",
]
TEXT = "\n\n".join(STORY)
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
TEASERS = "".join(
    f'<div><h2><a href="/{n}">Story {n}</a></h2><p>{paragraph.replace("the", "a")}</p></div>'
    for n, paragraph in enumerate(STORY)
)


def page(head="", top="", body=BODY):
    return f"<!DOCTYPE html><html><head>{head}</head><body><article>{top}{body}</article></body></html>"


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def record(kind, content, content_type="application/http; msgtype=response", extra=0):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://news.example/a\r\nContent-Type: {content_type}\r\nContent-Length: {len(content) + extra}\r\n\r\n"
    return head.encode() + content + b"\r\n\r\n"


def response(body, *headers, extra=0):
    return record(
        "response", "\r\n".join(("HTTP/1.1 200 OK", *headers, "\r\n")).encode() + body, extra=extra
    )


@pytest.fixture
def read(tmp_path):
    def read(data, name="a.html", **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read_articles([str(tmp_path / name)], ArticleReader(**options)))

    return read


TIME = "2024-03-05T16:45:00+01:00"


@pytest.mark.parametrize(
    ("head", "top"),
    [
        ('<link rel="canonical" href="https://news.example/2024/03/15/a.html">' + meta("article:published_time", TIME), ""),
        ('<link rel="canonical" href="https://news.example/2024/03/05/a.html">' + meta("article:published_time", TIME), ""),
        ('<meta name="DCSext.articleFirstPublished" content="2018-02-05 16:07">', f'<time itemprop="datePublished" datetime="{TIME}">Today</time>'),
        (linked({"@graph": [{"@type": "ImageObject", "datePublished": "2020-01-01"}, {"@type": "NewsArticle", "datePublished": TIME}]}), ""),
        (linked({"@type": "NewsArticle", "datePublished": "2024-03-05"}) + meta("article:published_time", TIME), ""),
        (meta("article:published_time", "2024-03-05 16:45"), f'<h1>Plant to shut</h1><time datetime="{TIME}"></time>'),
        (meta("article:published_time", "{{date}}") + meta("date", "5 March 2024 16:45 CET"), ""),
    ],
)  # fmt: skip
def test_the_declared_time_beats_any_guess(read, head, top):
    assert read(page(head, top))[0].published.isoformat() == "2024-03-05T15:45:00+00:00"


@pytest.mark.parametrize(
    ("head", "top", "title"),
    [
        ("<title>Brenn Steel - Tarvik plant to close in June</title>", "", "Brenn Steel - Tarvik plant to close in June"),
        (meta("og:title", "北浜港で漁船６隻沈没：北浜新聞デジタル") + meta("og:site_name", "北浜新聞デジタル"), "", "北浜港で漁船６隻沈没"),
        ("<title>Plant to shut - Business - The Quay</title>", "<h1>Plant to shut</h1>", "Plant to shut"),
        ("<title>The Quay - Plant to shut</title>" + meta("og:site_name", "The Quay"), "", "Plant to shut"),
        ("<title>Plant to shut | The Quay</title>", "<h1>The Quay</h1>", "Plant to shut"),
        (meta("og:title", "Plant to shut: unions will strike"), "<h1>Plant to shut</h1>", "Plant to shut: unions will strike"),
        ("<title>The Quay</title>", "<h1>Tarvik plant to shut in June</h1>", "Tarvik plant to shut in June"),
        (meta("og:title", "Mayor&amp;#8217;s plant to shut"), "<h1>Brenn Steel to close Tarvik plant as unions warn</h1>", "Mayor’s plant to shut"),
        (meta("og:title", "Plant to shut"), "<p>Plant to Shut</p>", "Plant to shut"),
    ],
)  # fmt: skip
def test_the_headline_is_whole_alone_and_no_part_of_the_text(read, head, top, title):
    [article] = read(page(head, top))
    assert (article.title, article.text) == (title, TEXT)


def test_the_headline_is_not_glued_to_a_short_text(read):
    assert read(page("", "<h1>Plant to shut</h1>", f"<p>{STORY[0]}</p>"))[0].text == STORY[0]


def test_hidden_text_and_reading_aids_are_left_out(read):
    hidden = (
        '<p hidden>Your session expired on Monday.</p><p style="DISPLAY: none">Log in again.</p>'
    )
    body = BODY.replace("Tarvik", "<ruby>Tarvik<rp>(</rp><rt>tar-vik</rt><rp>)</rp></ruby>")
    assert read(page("", hidden, body))[0].text == TEXT


def test_an_article_that_waits_for_a_script_is_read(read):
    assert read(page(body=f"<div hidden>{BODY}</div>"))[0].text == TEXT


def test_a_list_of_teasers_is_no_article(read):
    assert read(page(body=TEASERS))[0].reason == "index_page"
    assert read(page(body=BODY + TEASERS))[0].text.startswith(TEXT)


@pytest.mark.parametrize(
    ("header", "head", "encoding"),
    [
        ("text/html; charset=iso-8859-1", "", "cp1252"),
        ("text/html", '<meta charset="iso-8859-1">', "cp1252"),
        ("text/html; charset=nonsense", '<meta charset="gb2312">', "gb18030"),
        ("text/html", "", "utf-8"),
        ("text/html", "", "utf-16"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(read, header, head, encoding):
    body = page(head, body=BODY.replace("900 jobs", "the café’s €5")).encode(encoding)
    assert "the café’s €5" in read(response(body, f"Content-Type: {header}"), "a.warc")[0].text


@pytest.mark.parametrize(
    ("name", "pack"),
    [("br", brotli.compress), ("gzip", gzip.compress), ("deflate", zlib.compress), ("br", bytes)],
)
def test_a_compressed_response(read, name, pack):
    body, header = pack(page().encode()), f"Content-Encoding: {name}"
    chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    data = response(body, header) + response(chunks, header, "Transfer-Encoding: chunked")
    assert [each.text for each in read(data, "a.warc")] == [TEXT, TEXT]


def test_a_response_that_does_not_unpack_costs_no_other(read):
    bodies = (
        brotli.compress(b" " * 2**25, quality=1),
        b"\xff" * 99,
        brotli.compress(page().encode()),
    )
    bomb, junk, good = read(
        b"".join(response(body, "Content-Encoding: br") for body in bodies), "a.warc"
    )
    assert (bomb.reason, junk.reason, good.text) == ("too_large", "invalid_record", TEXT)


@pytest.mark.parametrize("name", ["a.warc.wet", "a.warc"])
def test_the_text_of_a_wet_file(read, name):
    [article] = read(
        record("conversion", "\n".join(["Plant to shut", *STORY]).encode(), "text/plain"), name
    )
    assert (article.title, article.text) == ("Plant to shut", TEXT)


@pytest.mark.parametrize("extra", [-30, 30, 300])
def test_a_wrong_length_is_damage(read, extra):
    body = page().encode()
    *saved, last = read(response(body) + response(body, extra=extra) + response(body), "a.warc")
    assert ({each.text for each in saved}, last.reason) == ({TEXT}, "unreadable")


def test_a_file_of_metadata_says_what_it_is(read):
    assert "WAT" in read(record("metadata", b"{}", "application/json"), "a.warc")[0].detail

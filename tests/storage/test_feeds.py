import random
import re

import pytest
from mainevent.models.text.document import Document
from mainevent.storage.input.articles import Article, ArticleReader
from mainevent.storage.input.reading import read_articles

STORM = "A storm sank six trawlers at Port Elvan."
MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"'


def rss(*items, head=""):
    body = "\n".join(f"<item>{item}</item>" for item in items)
    return (
        f'<rss version="2.0" {MEDIA}><channel><title>Coast Wire</title>{head}{body}</channel></rss>'
    )


def atom(*entries):
    body = "".join(entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="https://wire.example/"><title>Wire</title>{body}</feed>'


@pytest.fixture
def read(tmp_path):
    def read(feed, **options):
        path = tmp_path / "a.rss"
        path.write_bytes(feed if isinstance(feed, bytes) else feed.encode())
        return list(read_articles([str(path)], ArticleReader(**options)))

    return read


@pytest.mark.parametrize(
    "rest",
    [
        "<author><name>Ana Tell</name><title>Harbour Correspondent</title></author>",
        "<og><title>Other</title><description>A much longer description, of something else entirely.</description></og>",
        "<media:content><media:description>Gulls sit on the harbour wall on a calm morning last summer.</media:description></media:content>",
        "<media:title>Gulls</media:title><media:description>Gulls sit on the harbour wall on a calm morning.</media:description>",
        "<tags><item>storms</item><item>ports</item></tags>",
        "<link>https://wire.example/?a=1&copy=2</link><undeclared:title>Other</undeclared:title>",
    ],
)
def test_an_item_has_its_own_title_and_text(read, rest):
    own = f"<title>Storm</title><description>{STORM}</description>"
    assert [(each.title, each.text) for each in read(rss(own + rest, rest + own))] == [
        ("Storm", STORM)
    ] * 2


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("It <b>shut</b>.<br>A & B&nbsp;left &mdash; 1 < 2.", "It shut.\n\nA & B left — 1 < 2."),
        ("<![CDATA[<p>It shut.</p><p>The <item> fell.</p>]]>", "It shut.\n\nThe <item> fell."),
        ("&amp;lt;p&amp;gt;It shut.&amp;lt;/p&amp;gt;", "It shut."),
        (
            "Google fixed the &lt;iframe&gt; tag on Monday.",
            "Google fixed the <iframe> tag on Monday.",
        ),
        ("<p>It shut.</p><p>It rained.</p>", "It shut.\n\nIt rained."),
        ("<![CDATA[It shut.", "It shut."),
    ],
)
def test_a_body_becomes_text(read, body, text):
    [item] = read(rss(f"<description>{body}</description><title>Mayor&amp;#8217;s aide</title>"))
    assert (item.text, item.title) == (text, "Mayor’s aide")


@pytest.mark.parametrize(
    "shape", ["{}", "<ol><li>{}</li><li><a>Port shut</a> <font>Post</font></li></ol>"]
)
def test_an_aggregators_item_is_the_headline_alone(read, shape):
    body = shape.format('<a href="x">Storm sinks trawlers</a>&nbsp;&nbsp;<font>The Quay</font>')
    [item] = read(
        rss(
            f"<title>Storm sinks trawlers - The Quay</title><description><![CDATA[{body}]]></description><source>The Quay</source>"
        )
    )
    assert (item.title, item.text, item.source) == (
        "Storm sinks trawlers",
        "Storm sinks trawlers",
        "The Quay",
    )


@pytest.mark.parametrize(
    ("date", "utc"),
    [
        ("Tue, 11 Jun 2024 08:00:00 CEST", "2024-06-11 06:00"),
        ("Tue, 11 Jun 2024 10:00 PM +0000", "2024-06-11 22:00"),
        ("2024/3/15 9:46:14", "2024-03-15 09:46"),
        ("01/02/2024", "2024-02-01 00:00"),
    ],
)
def test_dates_are_read_as_in_any_format(read, date, utc):
    [item] = read(rss(f"<title>Storm</title><pubDate>{date}</pubDate>"), dates="day-first")
    assert f"{item.published:%Y-%m-%d %H:%M}" == utc


def test_an_entrys_language_and_link(read):
    first, second, third = read(
        atom(
            '<entry><summary>It shut.</summary><link rel="self" href="x"/><link href="1"/></entry>',
            '<entry xml:lang="es"><summary>Cerró.</summary></entry>',
            '<entry><content xml:lang="pt">Fechou.</content></entry>',
        )
    )
    assert [each.language for each in (first, second, third)] == ["en", "es", "pt"]
    assert first.url == "https://wire.example/1"


def test_the_text_overrules_the_feeds_language(read):
    text = "Un incendio destruyó el martes el almacén de grano del puerto de Marlow, según informaron los bomberos de la ciudad."
    [item] = read(rss(f"<description>{text}</description>", head="<language>en-US</language>"))
    assert Document.parse(item.text, item.title, item.language).language == "es"


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("iso-8859-1", "cp1252"), ("utf-8", "cp1252"), ("utf-16", "utf-16"), ("utf-16", "utf-8"), ("utf-8", "utf-8-sig"), ("gb18030", "gb18030")],
)  # fmt: skip
def test_encodings(read, label, encoding):
    feed = f'<?xml version="1.0" encoding="{label}"?>' + rss("<title>Café’s €5</title>")
    assert read(feed.encode(encoding))[0].title == "Café’s €5"


def test_a_feeds_own_entities_have_a_limit(read):
    doctype = f'<!DOCTYPE rss [<!ENTITY port "Port Elvan"><!ENTITY big "{"word " * 2000}">]>'
    assert read(doctype + rss("<title>&port; shuts</title>"))[0].title == "Port Elvan shuts"
    [reject] = read(doctype + rss(f"<title>{'&big;' * 3000}</title>"))
    assert (reject.reason, "entities expand" in reject.detail) == ("unreadable", True)


def test_an_item_in_a_comment_is_none(read):
    [item] = read(rss("<title>Storm</title>", head="<!-- <item><title>Old</title></item> -->"))
    assert item.title == "Storm"


def numbered(count, wrap):
    return [
        f"<title>Town {n}</title><!-- a note --><description>{wrap.format(f'Town {n} shut its bridge.')}</description>"
        for n in range(count)
    ]


@pytest.mark.parametrize("wrap", ["{}", "<![CDATA[{}]]>"])
@pytest.mark.parametrize("opener", ["<!-- ", "<![CDATA["])
def test_a_section_left_open_costs_no_item(read, opener, wrap):
    items = numbered(50, wrap)
    items[2] = f"<description>Town 2 shut its bridge. {opener}</description>"
    assert [each.text for each in read(rss(*items))] == [
        f"Town {n} shut its bridge." for n in range(50)
    ]


@pytest.mark.parametrize("wrap", ["{}", "<![CDATA[{}]]>"])
def test_a_fault_in_one_item_costs_no_other_unless_the_file_is_called_damaged(read, wrap):
    generator, whole = random.Random(0), rss(*numbered(5, wrap)).encode()
    start, end = [item.span() for item in re.finditer(rb"<item>.*</item>", whole)][2]
    faults = [b"", b"<!--", b"-->", b"<![CDATA[", b"]]>", b"<item>", b"</item>", b"<", b"&", b"\xff", b"\0", b'<a b="', b"<?"]  # fmt: skip
    for _ in range(400):
        place = generator.randrange(start, end)
        stop = min(end, place + generator.choice([0, 1, 9]))
        data = whole[:place] + generator.choice(faults) + whole[stop:]
        results = read(data)
        texts = [each.text for each in results if isinstance(each, Article)]
        assert all(len(set(re.findall(r"Town (\d)", text))) <= 1 for text in texts), data
        if getattr(results[-1], "reason", None) != "unreadable":
            assert len(results) >= 5, data
            assert {f"Town {n} shut its bridge." for n in (0, 1, 3, 4)} <= set(texts), data


def test_items_that_run_together_are_damage(read):
    *saved, damage = read(rss(*numbered(3, "{}")).replace("</item>\n<item>", "", 1))
    assert ([each.title for each in saved], damage.reason) == (["Town 2"], "unreadable")

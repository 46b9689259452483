import bz2
import csv
import gzip
import io
import json
import lzma
import random
import tracemalloc
import zipfile
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mainevent.models import UsageError
from mainevent.storage.input.articles import Article, ArticleReader
from mainevent.storage.input.formats.format import LARGEST_RECORD
from mainevent.storage.input.reading import read_articles
from mainevent.storage.input.streams import BLOCK, zstd
from warcio import StatusAndHeaders, WARCWriter

ROWS = [
    {"id": "1", "title": "Café shut", "text": "A & B < C.\nIt shut."},
    {"id": "2", "title": "Rain", "text": "It fell."},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS).encode()
DOCS = "".join(
    f"<doc>\n<id>{row['id']}</id><title>{row['title']}</title>\n<content>{row['text']}</content>\n</doc>"
    for row in ROWS
).encode()


ARRAY = json.dumps(ROWS, ensure_ascii=False, indent=2).encode()
PACKERS = {".gz": gzip.compress, ".zst": zstd.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
STORY = [
    "A storm sank six trawlers at their moorings in Port Elvan on Monday, the harbour master said.",
    "Waves broke through the sea wall shortly before dawn, and flooded the café on the fish quay.",
    "Nobody was hurt, but the port will stay shut until divers have cleared the wrecks next week.",
]
PAGE = f"""<!doctype html><html><head><meta charset="utf-8"><title>Storm sinks trawlers</title>
<meta property="og:site_name" content="Harbour Wire">
<meta property="article:published_time" content="2026-03-09T07:45:00+01:00"></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><p>{"</p><p>".join(STORY)}</p></article><footer>All rights reserved</footer></body></html>"""
RSS = b"""<?xml version="1.0" encoding="iso-8859-1"?>
<rss version="2.0"><channel><title>Wire</title><language>en-GB</language>
<item><guid>1</guid><title>Caf\xe9 shut</title><pubDate>Mon, 09 Mar 2026 09:30:00 EST</pubDate>
<description>&lt;p&gt;It shut.&lt;/p&gt;&lt;p&gt;A &amp;amp; B left.&lt;/p&gt;</description></item>
<item><guid>2</guid><title>Rain floods the quay</title></item>
<item><guid>3</guid><title>Sun returns</title><description>By Ada Brenn</description></item>
</channel></rss>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title>
<entry><id>1</id><title>Shut</title><link href="https://wire.example/1"/><updated>2026-03-09T15:30:00+01:00</updated>
<summary>Short.</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>The mill shut.</p></div></content>
</entry></feed>"""


def delimited(separator, rows=ROWS):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def warc(*responses, packed=False):
    sink = io.BytesIO()
    writer = WARCWriter(sink, gzip=packed)
    writer.write_record(writer.create_warcinfo_record("a.warc", {"software": "test"}))
    for number, (status, kind, body) in enumerate(responses):
        headers = StatusAndHeaders(status, [("Content-Type", kind)], "HTTP/1.1")
        record = writer.create_warc_record(
            f"https://wire.example/{number}",
            "response",
            io.BytesIO(body),
            len(body),
            http_headers=headers,
        )
        record.rec_headers.replace_header("WARC-Record-ID", f"<{number}>")
        writer.write_record(record)
    return sink.getvalue()


def parquet(table):
    sink = io.BytesIO()
    pq.write_table(table, sink)
    return sink.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return list(read_articles([str(tmp_path / name)], ArticleReader(**options)))

    return read


def outcomes(results):
    return [
        result.id if isinstance(result, Article) else (result.record, result.reason)
        for result in results
    ]


def workbook(*sheets):
    book, sink = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(sink)
    return sink.getvalue()


HEADER = ["ID", "Headline", "Content"]
CELLS = [[int(row["id"]), row["title"], row["text"].replace("\n", "_x000A_")] for row in ROWS]
FILES = {
    "a.xlsx": workbook([["Mentions", 2]], [["Weekly export"], [], HEADER, *CELLS]),
    "sheets.xlsx": workbook([HEADER, CELLS[0]], [HEADER, [], CELLS[1]]),
    "a.jsonl": LINES,
    "windows.JSONL": b"\xef\xbb\xbf\r\n" + LINES.replace(b"\n", b"\r\n\r\n").rstrip(),
    "a.parquet": parquet(pa.Table.from_pylist(ROWS)),
    "a.txt": DOCS,
    "windows.txt": b"\xef\xbb\xbf" + DOCS.replace(b"\n", b"\r\n"),
    "prologue.xml": b"<?xml version='1.0'?><!DOCTYPE docs><!-- <doc> a row --><docs n='2'>" + DOCS,
    "headed.txt": b"Export of 5 March\n" + DOCS,
    "headed.xml": b"Exported today\n" + DOCS,
    "feed.json": json.dumps({"description": "Our news", "items": ROWS}).encode(),
    "nested.json": json.dumps({"response": {"total": 2, "results": ROWS}, "page": 1}).encode(),
    "late.jsonl": json.dumps(ROWS[0]).encode() + b"\n" + json.dumps({"data": ROWS[1:]}).encode(),
    "joined.jsonl": LINES.replace(b"\n", b"", 1),
    "noted.xlsx": workbook([["Column", "Description"], ["ID", "Its number"]], [HEADER, *CELLS]),
    "commented.txt": b"<!-- two\narticles -->\n" + DOCS,
    "escaped.xml": b"<?xml version='1.0'?>\n<docs>"
    + DOCS.replace(b"& B <", b"&amp; B &lt;")
    + b"</docs>",
    **{f"a.jsonl{ending}": pack(LINES) for ending, pack in PACKERS.items()},
    "a.parquet.gz": gzip.compress(parquet(pa.Table.from_pylist(ROWS))),
    "mac.jsonl": LINES.replace(b"\n", b"\r"),
    "array.jsonl": ARRAY,
    "array.json": ARRAY,
    "windows.json": b"\xef\xbb\xbf" + ARRAY.replace(b"\n", b"\r\n"),
    "lines.json": LINES,
    "objects.json": "".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "reply.json": json.dumps({"status": "ok", "articles": ROWS}, indent=1).encode(),
    "replies.jsonl": "\n".join(json.dumps({"results": [row]}) for row in ROWS).encode(),
    "a.csv": delimited(","),
    "a.tsv": delimited("\t"),
    "pipes.csv": delimited("|"),
    "excel.csv": b"\xef\xbb\xbfsep=;\r\nNews, March\r\n;;\r\n"
    + delimited(";").replace(b"id;title;text", b"ID;Title; TEXT;")
    + b";;\r\n\r\n",
    "pandas.csv": b',id,title,text\n0,1.0,Caf\xc3\xa9 shut,"A & B < C.\nIt shut."\n1,2.0,Rain,It fell.',
    "twice.csv": delimited(",", ROWS[:1]) + delimited(",", ROWS[1:]),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_articles(read, name):
    assert [
        {"id": each.id, "title": each.title, "text": each.text} for each in read(name, FILES[name])
    ] == ROWS


def test_plain_text_is_one_article_with_a_hash_for_its_id(read):
    [unix], [windows] = (
        read("a.txt", b"It shut.\nIt rained."),
        read("b.txt", b"It shut.\r\nIt rained."),
    )
    assert (unix.text, len(unix.id)) == ("It shut.\nIt rained.", 16)
    assert (windows.text, windows.id) == (unix.text, unix.id)


def test_many_docs_cross_block_borders(read):
    assert outcomes(read("a.txt", DOCS * 2000)) == ["1", "2"] * 2000


def test_an_unclosed_doc_costs_no_other(read):
    assert outcomes(read("a.txt", b"<doc><content>It" + DOCS)) == [(0, "invalid_markup"), "1", "2"]


def test_a_half_uploaded_shard_keeps_every_good_line(read):
    data = LINES + b'{"text": "caf\xe9"}\n' + LINES + '{"text": "café'.encode()[:-1]
    assert outcomes(read("a.jsonl", data)) == [
        "1", "2", (2, "invalid_encoding"), "1", "2", (5, "invalid_encoding"), (6, "unreadable"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"{oops}", "invalid_json"),
        (b"[" * 100_000, "too_deep"),
        (b'{"id":' + b"[" * 100 + b"]" * 100 + b"}", "too_deep"),
        (b"[1]", "not_an_object"),
        (b'{"words": "x"}', "missing_text"),
        (b'{"text": null}', "empty_text"),
        (b'{"text": 7}', "invalid_text"),
        (b"x" * (2 * LARGEST_RECORD + 9), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_one_reject(read, line, reason):
    assert outcomes(read("a.jsonl", line + b"\n" + LINES)) == [(0, reason), "1", "2"]


def test_a_file_without_a_text_field_names_the_fix(read):
    with pytest.raises(
        UsageError, match=r"--field text=NAME \(the record's fields are id, story\)"
    ):
        read("a.jsonl", b'{"id": 1, "story": "It shut."}\n')


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.jsonl", "array.json", "a.csv", "a.txt", "escaped.xml"])
def test_another_encoding_is_named_or_asked_for(read, name, encoding):
    data = FILES[name].decode().encode(encoding)
    assert [each.title for each in read(name, data, encoding=encoding)] == ["Café shut", "Rain"]
    assert "--encoding" in read(name, data)[0].detail


@pytest.mark.parametrize("name", ["a.rss", "a.xml"])
def test_rss(read, name):
    first, second, third = read(name, RSS)
    assert (first.title, first.text, first.source) == (
        "Café shut",
        "It shut.\n\nA & B left.",
        "Wire",
    )
    assert (first.published.isoformat(), first.language) == ("2026-03-09T14:30:00+00:00", "en-GB")
    assert (second.text, second.published, third.text) == (
        "Rain floods the quay",
        None,
        "Sun returns",
    )


def test_a_feed_with_bytes_out_of_place_keeps_its_other_items(read):
    generator, start = random.Random(0), RSS.index(b"<guid>1")
    for _ in range(300):
        data = bytearray(RSS)
        for place in generator.sample(range(start, RSS.index(b"</item>")), 3):
            data[place : place + 1] = generator.choice(
                [b"", b"<title>", b"</title>", b"<description>", b"&", b"x"]
            )
        assert "unreadable" not in [
            getattr(each, "reason", None) for each in read("a.rss", data)
        ], data


def test_atom(read):
    [entry] = read("a.atom", ATOM)
    assert (entry.text, entry.url, entry.published.hour) == (
        "The mill shut.",
        "https://wire.example/1",
        14,
    )


def test_a_saved_page(read):
    [page] = read("a.html", PAGE.encode())
    assert (page.title, page.source, page.text) == (
        "Storm sinks trawlers",
        "Harbour Wire",
        "\n\n".join(STORY),
    )
    assert page.published.isoformat() == "2026-03-09T06:45:00+00:00"
    assert outcomes(read("a.html", b"<html><body></body></html>")) == [(0, "empty_text")]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_warc(read, name):
    responses = [
        ("200 OK", "text/html; charset=iso-8859-1", PAGE.encode("latin-1")),
        ("404 Not Found", "text/html", PAGE.encode()),
        ("200 OK", "image/png", b"PNG"),
        ("200 OK", "text/html", PAGE.encode()),
    ]
    results = read(name, warc(*responses, packed=name.endswith(".gz")))
    assert outcomes(results) == ["0", (1, "not_a_page"), (2, "not_a_page"), "3"]
    assert results[0].text == results[3].text == "\n\n".join(STORY)
    assert results[3].url == "https://wire.example/3"


CUTTABLE = {
    **{
        name: FILES[name]
        for name in ("array.json", "a.parquet", *(f"a.jsonl{ending}" for ending in PACKERS))
    },
    "a.rss": RSS,
    "a.csv.gz": gzip.compress(delimited(",")),
    "a.warc": warc(("200 OK", "text/html", PAGE.encode())).rstrip(),
    "a.warc.xz": lzma.compress(warc(("200 OK", "text/html", PAGE.encode()))),
}


@pytest.mark.parametrize("name", CUTTABLE)
def test_a_file_cut_anywhere_says_so_and_gives_no_part_of_an_article(read, name):
    data = CUTTABLE[name]
    whole = [each.text for each in read(name, data)]
    first = data.rindex(b"WARC/1") + 1 if name == "a.warc" else 1  # between records, none can tell
    for size in range(first, len(data), 1 + len(data) // 300):
        *others, last = read(name, data[:size])
        assert last.reason == "unreadable", size
        texts = [each.text for each in others if isinstance(each, Article)]
        assert texts == whole[: len(texts)]


@pytest.mark.parametrize("ending", [".gz", ".zst", ".xz"])
def test_a_cut_shard_keeps_the_records_before_the_cut(read, ending):
    generator = random.Random(0)
    data = PACKERS[ending](
        b"".join(b'{"text": "%s"}\n' % generator.randbytes(200).hex().encode() for _ in range(5000))
    )
    assert 2000 < len(read(f"a.jsonl{ending}", data[: len(data) // 2])) < 2600


def test_a_bad_member_of_an_array_costs_no_other(read):
    data = b'[{"id": 1, "text": "a"}, 7, {"text": oops}, {"text": "\xe9"}, [], {"id": 2, "text": "]"},]'
    assert outcomes(read("a.json", data)) == [
        "1", (1, "not_an_object"), (2, "invalid_json"), (3, "invalid_encoding"), (4, "not_an_object"), "2",
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["a.json", "a.csv", "a.tsv"])
def test_any_text_survives_the_borders_of_blocks(read, name):
    generator = random.Random(0)
    texts = [
        "x" + "".join(generator.choices('\\\\""{}[],;\t\n é', k=generator.choice([5, 900, BLOCK])))
        for _ in range(60)
    ]
    rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    data = (
        json.dumps(rows).encode()
        if name == "a.json"
        else delimited("," if name == "a.csv" else "\t", rows)
    )
    assert [each.text for each in read(name, data)] == texts


def test_a_bad_row_costs_no_other(read):
    data = b'id,text\n1,Fine.\n2,No quotes, with a comma.\n3,"Never closed.\n4,Fine.\n5,"Fine."\n6,caf\xe9\n7,NULL\n8,"Cut'
    assert outcomes(read("a.csv", data)) == [
        "1", (1, "invalid_row"), (2, "invalid_row"), "4", "5", (5, "invalid_encoding"), (6, "empty_text"),
        (7, "invalid_row"), (8, "unreadable"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "opening", ["Body, mind and spirit", "Title\tMill shut", "Date, source unknown", "{Updated}"]
)
def test_prose_is_not_taken_for_a_table_or_json(read, opening):
    text = f"{opening}\nThe mill shut."
    assert [each.text for each in read("a.txt", text.encode())] == [text]


def test_a_workbooks_dates_and_other_names(read):
    day = datetime(2026, 2, 1, 9, 30)
    [article] = read("a.xlsx", workbook([["Date", "Text"], [day, "It shut."]]))
    assert article.published == day.replace(tzinfo=UTC)
    with pytest.raises(UsageError, match="fields are Date, Wording"):
        read("a.xlsx", workbook([["Notes"]], [["Date", "Wording"], [day, "It shut."]]))


def test_tsv_needs_no_quoting(read):
    texts = ['"We won," she said.', '"Unclosed.', "Plain."]
    assert [
        each.text
        for each in read("a.tsv", "".join(f"{text}\t1\n" for text in ["text", *texts]).encode())
    ] == texts


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"text,Text\na,b\n", "2 columns are named 'text'"),
        ("a.xml", b"<urlset><url>x</url></urlset>", "neither a feed nor"),
        ("a.xml", b"\0\0" + DOCS, "no text at all"),
        ("a.xml", DOCS.decode().encode("utf-16"), "--encoding"),
        ("a.txt", LINES, "named .json"),
        ("a.txt", ARRAY, "named .json"),
        ("a.txt", delimited("\t"), "named .csv"),
        ("a.txt", delimited(","), "named .csv"),
        ("a.txt", b"Content\tReach\nIt shut.\t5", "named .csv"),
        ("a.xlsx", workbook([HEADER, *CELLS])[:-200], "not a zip file"),
        ("a.rss", b"/etc/hostname", "no feed"),
        ("a.docx", b"", "unknown kind of file"),
    ],
)
def test_a_doubtful_file_names_the_cause(read, name, data, cause):
    [reject] = read(name, data)
    assert (reject.reason, cause in reject.detail) == ("unreadable", True)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.txt", "a.rss"])
def test_a_bomb_is_refused_in_bounded_memory(read, name):
    bomb = zstd.compress(b"<doc>" + b"x" * 2**25) * 1000
    tracemalloc.start()
    try:
        *_, last = read(f"{name}.zst", bomb)
        assert tracemalloc.get_traced_memory()[1] < 6 * LARGEST_RECORD
    finally:
        tracemalloc.stop()
    assert last.reason == "unreadable"
    assert "500 times its size" in last.detail or "exceeds 32 MB" in last.detail


MANY = [{"id": str(number), "text": f"Bridge {number} shut."} for number in range(100)]
IDS = [row["id"] for row in MANY]


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_rows_between_two_stray_quotes_stay_rows(read, name, separator):
    data = delimited(separator, MANY).replace(b"Bridge 2 ", b'"Bridge 2 ')
    results = read(name, data.replace(b" 59 shut.", b' 59 shut."'))
    assert outcomes(results) == [*IDS[:2], "2" if name == "a.tsv" else (2, "invalid_row"), *IDS[3:]]


@pytest.mark.parametrize(
    "text",
    ["It shut.\r\n\r\nIt rained.", "It shut.\n2,000 fled.", "It shut.\nYes, it did.", "A\n\tB"],
)
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_a_quoted_cell_keeps_its_lines_as_they_are(read, name, separator, text):
    [article] = read(name, delimited(separator, [{"id": "1", "text": text}]))
    assert article.text == text


def test_a_bad_row_whose_title_starts_with_a_number_costs_no_other(read):
    data = b'title,text\n5 dead,"A 5" nail."\nMill shut,It shut.\nRain falls,It fell.\n'
    assert [each.title for each in read("a.csv", data)[1:]] == ["Mill shut", "Rain falls"]


def test_the_rest_of_a_broken_cell_is_no_article(read):
    data = b'id,text\n1,"A 5" nail.\nIt fell, he said."\n2,Fine.\n'
    assert outcomes(read("a.csv", data)) == [(0, "invalid_row"), (1, "invalid_row"), "2"]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("value", [MANY, {"articles": MANY, "page": 1}], ids=["array", "reply"])
def test_each_fault_in_a_json_list_is_one_reject(read, value, name, indent):
    data = json.dumps(value, indent=indent).encode()
    data = data.replace(b" 3 ", b' 3" ').replace(b" 60 ", b' 60" ').replace(b" 70 ", b" S\xe3o ")
    rejects = {3: "invalid_json", 60: "invalid_json", 70: "invalid_encoding"}
    assert outcomes(read(name, data)) == [
        (number, rejects[number]) if number in rejects else str(number) for number in range(100)
    ]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_the_limit_is_on_a_record_and_not_on_a_reply(read, name):
    texts = [f"{number} {'word ' * 18_500}." for number in range(400)]
    data = json.dumps({"articles": [{"text": text} for text in texts]}).encode()
    assert len(data) > LARGEST_RECORD
    assert [each.text for each in read(name, data)] == texts


def test_texts_under_an_unknown_name_are_not_one_reject(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"hits": MANY}))
    *_, last = read_articles([str(tmp_path)], ArticleReader())
    assert (last.reason, "not under one of articles" in last.detail) == ("unreadable", True)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.json", "a.jsonl"])
def test_a_wide_encoding_is_damage(read, name, encoding):
    [reject] = read(name, delimited("\t", MANY).decode().encode(encoding))
    assert (reject.reason, "UTF-16" in reject.detail) == ("unreadable", True)


def test_a_value_is_not_taken_for_a_columns_name(read):
    data = b"ref,%b,type\n1,It shut.,article\n2,It fell.,article\n"
    assert [each.text for each in read("a.csv", data % b"description")] == ["It shut.", "It fell."]
    with pytest.raises(UsageError, match="fields are ref, wording, type"):
        read("a.csv", data % b"wording")


@pytest.mark.parametrize("mark", ["  {} of 2 DOCUMENTS", "End of Document", "Document {} of 2"])
@pytest.mark.parametrize(("name", "line"), [("a.txt", "{}\r\n"), ("a.html", "<p><b>{}</b></p>")])
def test_a_databases_export_is_refused(read, name, line, mark):
    lines = [mark.format(1), STORY[0], mark.format(2), STORY[1]]
    [reject] = read(name, "".join(map(line.format, lines)).encode())
    assert "export of 2 articles" in reject.detail
    assert len(read("a.txt", "\n".join(lines[:2]).encode())[0].text) > len(STORY[0])


def test_a_comment_does_not_hide_a_feed(read):
    data = RSS.replace(b"<rss", b"<!-- may hold <b> tags --><rss")
    assert outcomes(read("a.xml", data)) == ["1", "2", "3"]


def test_a_value_that_python_cannot_hold_costs_no_row(read):
    times = pa.array([0] * 99 + [2**63 - 1], pa.timestamp("us"))
    table = pa.Table.from_pylist(MANY).append_column("expires", times)
    assert outcomes(read("a.parquet", parquet(table))) == IDS


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_parquet_dictionary_counts_as_what_it_expands_to(read, is_nested):
    texts = pa.DictionaryArray.from_arrays([0] * 1000, ["word " * 200_000])
    column = pa.ListArray.from_arrays([0, 1000], texts) if is_nested else texts
    [reject] = read("a.parquet", parquet(pa.table({"text": column})))
    assert "500 times its size" in reject.detail


def saved(book):
    book.save(sink := io.BytesIO())
    return sink.getvalue()


def test_far_off_cells_cost_a_workbook_nothing(read):
    book = openpyxl.Workbook()
    for row in [HEADER, CELLS[1]]:
        book.active.append(row)
    for number in range(3, 5000):
        book.active.cell(number, 16_384, "note")
    assert outcomes(read("a.xlsx", saved(book))) == ["2"]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (b'<row r="2"/>', "row 2 follows row 3"),
        (b'<row r="999999999"/>', "more than 1,048,576 rows"),
        (b"<row>" + b"<c/>" * 10**6 + b"</row>", "500 times its size"),
    ],
    ids=range(3),
)
def test_a_sheet_that_excel_would_not_write_is_damage(read, extra, cause):
    book, sink = zipfile.ZipFile(io.BytesIO(workbook([HEADER, *CELLS]))), io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in book.namelist():
            archive.writestr(
                name, book.read(name).replace(b"</sheetData>", extra + b"</sheetData>")
            )
    assert cause in read("a.xlsx", sink.getvalue())[-1].detail


def test_a_reply_of_one_article_is_opened_after_one_of_none(read):
    replies = [{"ok": 1, "data": ROWS[:1]}, {"ok": 0}, {"ok": 1, "data": ROWS[1:]}]
    data = "\n".join(map(json.dumps, replies)).encode()
    assert outcomes(read("a.jsonl", data)) == ["1", (1, "missing_text"), "2"]


def test_a_day_count_starts_at_the_workbooks_epoch(read):
    book = openpyxl.Workbook()
    book.epoch = datetime(1904, 1, 1)
    for row in [["Date", "Text"], [43894, "It shut."], [datetime(2024, 3, 5), "It fell."]]:
        book.active.append(row)
    assert {each.published for each in read("a.xlsx", saved(book))} == {
        datetime(2024, 3, 5, tzinfo=UTC)
    }

"""Whatever happens to one record, the others arrive unchanged or the file is called damaged."""

import csv
import gzip
import io
import itertools
import json
import random
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mainevent.storage.input.articles import Article, ArticleReader
from mainevent.storage.input.formats import FORMATS, codec_of, format_of
from mainevent.storage.input.reading import UNREADABLE, read_stream
from mainevent.storage.input.streams import unpacked

SEED = 0
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]
ROWS = [
    {
        "id": f"n{number}",
        "title": f"{name} bridge shut",
        "text": f"The council of {name} voted on Monday to close its old bridge, the mayor said."
        f" Engineers in {name} had found cracks in it.",
    }
    for number, name in enumerate(NAMES)
]
MARKS = [
    *(bytes([byte]) for byte in b"\"'\\{}[],:;\t\n\r<>&\0\xff\xc3"),
    *b'<!-- --> <![CDATA[ ]]> <? <doc> </doc> <content> </item> <item> "} {" "}, }] [{'.split(),
]


def read(name, data):
    kind, reader = format_of(name), ArticleReader()
    records = (
        record
        for _ in [0]  # so that opening the file counts as reading it
        for record in kind.split(unpacked(io.BytesIO(data), codec_of(name)), reader.hints)
    )
    return list(read_stream(name, records, kind, reader))


def row_of(separator, **options):
    def write(row):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, **options).writerow(row.values())
        return text.getvalue()

    return write


def nested(row):
    return json.dumps({"source": {"id": 1}, "tags": [{"id": 1}, {"id": 2}], **row}, indent=1)


def response(row):
    page = f"<html><title>{row['title']}</title><article><p>{row['text']}</p></article></html>"
    body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{page}"
    return (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <{row['id']}>\r\n"
        f"WARC-Target-URI: https://wire.example/{row['id']}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}\r\n\r\n"
    )


DOC = "<doc><id>{id}</id><title>{title}</title><content>{text}</content></doc>\n".format_map
ITEM = "<item><guid>{id}</guid><title>{title}</title><description>{text}</description></item>"
ENTRY = "<entry><id>{id}</id><title>{title}</title><content>{text}</content></entry>"
# What precedes the records, how one is written, what parts them, and what follows.
LAYOUTS = {
    "a.jsonl": ("", json.dumps, "\n", "\n"),
    "a.json": ("[", json.dumps, ", ", "]"),
    "nested.json": ("[\n", nested, ",\n", "\n]"),
    "reply.json": ('{"status": "ok", "articles": [', json.dumps, ",", '], "next": null}'),
    "reply.jsonl": ('{"results": [', json.dumps, ",", "]}\n"),
    "a.csv": ("id,title,text\n", row_of(","), "", ""),
    "quoted.csv": ("id,title,text\n", row_of(",", quoting=csv.QUOTE_ALL), "", ""),
    "semicolons.csv": ("id;title;text\n", row_of(";"), "", ""),
    "a.tsv": ("id\ttitle\ttext\n", row_of("\t"), "", ""),
    "a.txt": ("", DOC, "", ""),
    "a.xml": ("<?xml version='1.0'?><docs>", DOC, "", "</docs>"),
    "a.rss": ('<rss version="2.0"><channel>', ITEM.format_map, "\n", "</channel></rss>"),
    "a.atom": ('<feed xmlns="http://www.w3.org/2005/Atom">', ENTRY.format_map, "\n", "</feed>"),
    "a.warc": ("", response, "", ""),
}


def corrupt(record, generator):
    start = generator.choice([0, len(record) - 1, *generator.sample(range(len(record)), 4)])
    stop = start + generator.choice([1, 2, 9, 40])
    return generator.choice(
        [
            record[:start] + generator.choice(MARKS) + record[start:],
            record[:start] + generator.choice(MARKS) + record[stop:],
            record[:start] + record[stop:],
            record[:start] + generator.randbytes(stop - start) + record[stop:],
            record[:start] + bytes(stop - start) + record[stop:],
            record[: max(start, 30)],  # a record that leaves no trace cannot be missed
            record[min(start, len(record) - 30) :],
        ]
    )


def check(results, whole, victims, data):
    articles = [each for each in results if isinstance(each, Article)]
    for article in articles:
        assert sum(name in f"{article.title} {article.text}" for name in NAMES) <= 1, data
    if not any(getattr(each, "reason", None) == UNREADABLE for each in results):
        arrived = [(each.title, each.text) for each in articles]
        others = [(each.title, each.text) for each in whole if each.record not in victims]
        assert [each for each in arrived if each in others] == others, data
        assert len(results) >= len(whole), data


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_corrupted_record_costs_no_other_in_silence(name):
    head, write, gap, tail = LAYOUTS[name]
    generator, records = random.Random(SEED), [write(row).encode() for row in ROWS]
    whole = read(name, head.encode() + gap.encode().join(records) + tail.encode())
    assert [each.text for each in whole] == [row["text"] for row in ROWS]
    for _ in range(25 if name == "a.warc" else 300):
        victim, changed = generator.randrange(len(ROWS)), list(records)
        changed[victim] = corrupt(records[victim], generator)
        data = head.encode() + gap.encode().join(changed) + tail.encode()
        # What takes the place of a row's line break becomes part of the next row.
        is_joined = name.endswith("sv") and not changed[victim].endswith(b"\n")
        check(read(name, data), whole, {victim, victim + is_joined}, data)


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name != "a.warc"])
def test_two_stray_quotes_do_not_pair_up(name):
    head, write, gap, tail = LAYOUTS[name]
    records = [write(row) for row in ROWS]
    whole = read(name, (head + gap.join(records) + tail).encode())
    for first, last in [(1, 2), (1, 6), (0, 7)]:
        changed = list(records)
        changed[first] = records[first].replace("The council", '"The council')
        changed[last] = records[last].replace("in it.", 'in it."')
        data = (head + gap.join(changed) + tail).encode()
        check(read(name, data), whole, {first, last}, data)


def workbook():
    book, sink = openpyxl.Workbook(), io.BytesIO()
    for row in [ROWS[0].keys(), *(row.values() for row in ROWS)]:
        book.active.append(list(row))
    book.save(sink)
    return sink.getvalue()


def parquet():
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(ROWS), sink, row_group_size=1, write_page_checksum=True)
    return sink.getvalue()


PACKED = {
    "a.xlsx": workbook,
    "a.parquet": parquet,
    "a.jsonl.gz": lambda: gzip.compress("\n".join(map(json.dumps, ROWS)).encode()),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_flipped_bit_in_a_packed_file_costs_no_second_record_in_silence(name):
    generator, data = random.Random(SEED), PACKED[name]()
    texts = {each.text for each in read(name, data)}
    for _ in range(100):
        changed = bytearray(data)
        changed[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
        results = read(name, changed)
        if getattr(results[-1], "reason", None) != UNREADABLE:
            assert len(results) == len(ROWS)
            arrived = {each.text for each in results if isinstance(each, Article)}
            assert len(texts - arrived) <= 1 or not arrived  # a column's name may be hit


def test_no_change_to_a_parquet_footer_ends_the_process():
    sink = io.BytesIO()
    pq.write_table(pa.table({"text": ["It shut."]}), sink, store_schema=False)
    data = sink.getvalue()
    for place, value in itertools.product(range(len(data)), (0, 2, 4)):
        assert read("a.parquet", data[:place] + bytes([value]) + data[place + 1 :])


def test_a_corrupted_row_of_a_sheet_costs_no_other_in_silence():
    generator, book = random.Random(SEED), zipfile.ZipFile(io.BytesIO(workbook()))
    whole = read("a.xlsx", workbook())
    parts = {name: book.read(name) for name in book.namelist()}
    head, header, *rows = parts["xl/worksheets/sheet1.xml"].split(b"<row ")
    for _ in range(100):
        victim, changed = generator.randrange(len(ROWS) - 1), [b"<row " + row for row in rows]
        changed[victim] = corrupt(changed[victim], generator)
        sheet, sink = b"".join([head, b"<row ", header, *changed]), io.BytesIO()
        with zipfile.ZipFile(sink, "w") as archive:
            for name, data in (parts | {"xl/worksheets/sheet1.xml": sheet}).items():
                archive.writestr(name, data)
        results = read("a.xlsx", sink.getvalue())
        check(results, whole, {victim}, changed[victim])


def test_every_format_of_many_records_is_tried():
    tried = {format_of(name) for name in (*LAYOUTS, *PACKED)}
    assert set(FORMATS.values()) - tried == {FORMATS[".html"]}

import gzip
import io
import json
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mainevent.models import MainEventError, UsageError
from mainevent.storage.articles import Article, ArticleReader
from mainevent.storage.dates import parse_date
from mainevent.storage.formats import JSON_LINES
from mainevent.storage.formats.format import LARGEST_RECORD
from mainevent.storage.reading import read_articles
from mainevent.storage.shards import list_shards

ROWS = [
    {"id": "1", "title": "Café shut", "text": "A & B < C.\nIt shut."},
    {"id": "2", "title": "Rain", "text": "It fell."},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS).encode()
DOCS = "".join(
    f"<doc>\n<id>{row['id']}</id><title>{row['title']}</title>\n<content>{row['text']}</content>\n</doc>"
    for row in ROWS
).encode()


def parquet(table):
    sink = io.BytesIO()
    pq.write_table(table, sink)
    return sink.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return list(read_articles([str(tmp_path / name)], ArticleReader()))

    return read


def outcomes(results):
    return [
        result.id if isinstance(result, Article) else (result.record, result.reason)
        for result in results
    ]


def one(fields, **options):
    return ArticleReader(**options).read("shard", 0, json.dumps(fields).encode(), JSON_LINES)


FILES = {
    "a.jsonl": LINES,
    "a.jsonl.gz": gzip.compress(LINES),
    "windows.JSONL": b"\xef\xbb\xbf\r\n" + LINES.replace(b"\n", b"\r\n\r\n").rstrip(),
    "a.parquet": parquet(pa.Table.from_pylist(ROWS)),
    "a.txt": DOCS,
    "windows.txt": b"\xef\xbb\xbf" + DOCS.replace(b"\n", b"\r\n"),
    "escaped.xml": b"<?xml version='1.0'?>\n<docs>"
    + DOCS.replace(b"& B <", b"&amp; B &lt;")
    + b"</docs>",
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
        (b"[" * 100_000, "invalid_json"),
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


def test_usual_names_are_recognised():
    article = one(
        {
            "ID": 7.0,
            "Headline": " Shut ",
            "text": None,
            "Article_Body": "It shut.",
            "source": {"name": "Post"},
        }
    )
    assert (article.id, article.title, article.text, article.source) == (
        "7",
        "Shut",
        "It shut.",
        "Post",
    )


def test_field_and_keep():
    fields = {
        "text": "Teaser",
        "story": "It shut.",
        "Views": 3,
        "tags": ["é"],
        "score": float("nan"),
    }
    article = one(
        fields, renamed={"text": "story"}, keep=("text", "views", "tags", "score", "absent")
    )
    assert article.kept == {
        "text": "It shut.",
        "views": "3",
        "tags": '["é"]',
        "score": None,
        "absent": None,
    }


def test_half_an_emoji_keeps_its_place():
    assert one({"text": "Sad \ud83d day."}).text == "Sad \ufffd day."


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-09T14:30:00Z", "2026-03-09 15:30:00+01:00", "2026-03-09 14:30", "Mon, 09 Mar 2026 09:30:00 EST",
        "March 9, 2026 2:30 PM", "2026/03/09 14:30", "1773066600", "1773066600000",
    ],
)  # fmt: skip
def test_dates_become_utc(text):
    assert parse_date(text) == datetime(2026, 3, 9, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["yesterday", "01/02/2024", "March 9", "9 March 2026 14:30 XYZ", "9" * 30, "7"]
)
def test_a_doubtful_date_is_null_and_costs_no_article(text):
    article = one({"text": "It shut.", "date": text})
    assert (article.published, article.has_unreadable_date) == (None, True)


def test_listing_names_each_visible_file_once(tmp_path):
    for name in (
        "a.jsonl",
        "sub/b[1].jsonl",
        "_SUCCESS",
        ".hidden.jsonl",
        "a.jsonl.crc",
        ".git/c.jsonl",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "a.jsonl")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    expected = [f"file://{tmp_path}/a.jsonl", f"file://{tmp_path}/sub/b[1].jsonl"]
    for inputs in ([""], ["*"], ["**/*.jsonl"], ["a.jsonl", "sub/../a.jsonl", "sub/b[1].jsonl"]):
        assert [
            shard.url for shard in list_shards(f"{tmp_path}/{name}" for name in inputs)
        ] == expected
    with pytest.raises(MainEventError, match=r"no input at .*missing"):
        list_shards([f"{tmp_path}/a.jsonl", f"{tmp_path}/missing"])

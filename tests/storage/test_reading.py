import json
import os
import re
from datetime import UTC, datetime

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem
from mainevent.models import MainEventError
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.formats import JSON_LINES
from mainevent.storage.input.reading import read_articles
from mainevent.storage.input.shards import list_files


def one(fields, **options):
    return ArticleReader(**options).read("shard", 0, json.dumps(fields).encode(), JSON_LINES)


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
        "March 9, 2026 2:30 PM", "2026/03/09 14:30", "1773066600", "1773066600000", "46090.6041667",
        "Seg, 09 Mar 2026 11:30:00 -0300", "segunda-feira, 9 de março de 2026 às 14:30",
        "mar, 09 mar 2026 14:30", "9. März 2026 um 14:30 Uhr", "lun., 9 mars 2026 15:30 +0100",
    ],
)  # fmt: skip
def test_dates_become_utc(text):
    assert one({"text": "It shut.", "date": text}).published == datetime(
        2026, 3, 9, 14, 30, tzinfo=UTC
    )


@pytest.mark.parametrize(
    "text",
    [
        "yesterday",
        "3 days ago",
        "9 de março",
        "01/02/2024",
        "March 9",
        "9 March 2026 14:30 XYZ",
        "9" * 30,
        "7",
    ],
)
def test_a_doubtful_date_is_null_and_costs_no_article(text):
    article = one({"text": "It shut.", "date": text})
    assert (article.published, article.has_unreadable_date) == (None, True)


@pytest.mark.parametrize(("order", "month"), [("day-first", 2), ("month-first", 1)])
def test_the_order_of_day_and_month_can_be_named(order, month):
    dates = ("01/02/2024", "01.02.24 10:30", "2024/03/04")
    assert [
        one({"text": "It shut.", "date": date}, dates=order).published.month for date in dates
    ] == [month, month, 3]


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
            shard.url for shard in list_files(f"{tmp_path}/{name}" for name in inputs)
        ] == expected
    with pytest.raises(MainEventError, match=r"no input at .*missing"):
        list_files([f"{tmp_path}/a.jsonl", f"{tmp_path}/missing"])


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("<p>It <b>shut</b>,\n A &amp; B said.</p><script>x()</script><p>It rained.<br>A lot.", "It shut, A & B said.\n\nIt rained.\n\nA lot."),
        ("It <a href='x'>shut</a>.\nIt rained.", "It shut.\n\nIt rained."),
        ("<figure><img src=x><figcaption>Boats.</figcaption></figure><p>It shut.</p>", "It shut."),
        ("</div></body></html>It shut.</p>", "It shut."),
        ("<div>" * 100_000 + "It shut.</div>", "It shut."),
        ("Use <b> if 1 < 2 > 0 &amp; so on.", "Use <b> if 1 < 2 > 0 &amp; so on."),
    ],
    ids=range(6),
)  # fmt: skip
def test_html_in_a_text_field_becomes_text(given, text):
    assert one({"text": given}).text == text


def test_a_folder_that_cannot_be_listed_is_not_left_out(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "a.jsonl").touch()
    scandir = os.scandir

    def guarded(path):
        if path.endswith("locked"):
            raise PermissionError(path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    for given in (tmp_path, tmp_path / "**/*.jsonl"):
        with pytest.raises(PermissionError):
            list_files([str(given)])


def listed(*inputs):
    return [shard.url.rpartition("/")[2] for shard in list_files(map(str, inputs))]


def test_links_to_folders_are_followed_once(tmp_path):
    for name in ("news", "news-all"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.jsonl").touch()
    (tmp_path / "news-all/older").symlink_to("../news")
    (tmp_path / "news/newer").symlink_to("../news-all")
    for given in ("news-all", "news-all/*"):
        assert listed(tmp_path / given) == ["news-all.jsonl", "news.jsonl"]


def test_a_links_name_gives_the_format(tmp_path):
    (tmp_path / "blobs").mkdir()
    (tmp_path / "blobs/9f2c1e").write_text('{"text": "It shut."}')
    (tmp_path / "train.jsonl").symlink_to("blobs/9f2c1e")
    for given in (tmp_path, tmp_path / "train.jsonl", tmp_path / "*.jsonl"):
        [article] = read_articles([str(given)], ArticleReader())
        assert (article.shard, article.text) == (f"file://{tmp_path}/train.jsonl", "It shut.")


def test_a_pipe_is_skipped_and_named(tmp_path, caplog):
    os.mkfifo(tmp_path / "pipe.jsonl")
    (tmp_path / "a.jsonl").touch()
    assert (listed(tmp_path), "pipe.jsonl" in caplog.text) == (["a.jsonl"], True)


def test_a_name_that_is_not_utf8_is_escaped(tmp_path):
    for name in (b"caf\xe9.txt", b"th%E9.txt"):
        (tmp_path / os.fsdecode(name)).write_text("It shut.")
    assert [
        (each.shard.rpartition("/")[2], each.text)
        for each in read_articles([str(tmp_path)], ArticleReader())
    ] == [("caf%E9.txt", "It shut."), ("th%E9.txt", "It shut.")]


def test_an_azure_url_keeps_its_account():
    class Azure(MemoryFileSystem):
        protocol = "abfss"

        @classmethod
        def _strip_protocol(cls, path):
            return super()._strip_protocol(re.sub(r"^abfss://|@[^/]*", "", path))

        @staticmethod
        def _get_kwargs_from_urls(url):
            return {"account_name": re.search(r"@(\w+)", url)[1]}

    fsspec.register_implementation("abfss", Azure, clobber=True)
    folder = "abfss://container@account.dfs.core.windows.net/x"
    fsspec.url_to_fs(folder)[0].pipe_file(f"{folder}/a.txt", b"It shut.")
    [article] = read_articles([folder], ArticleReader())
    assert (article.shard, article.text) == (f"{folder}/a.txt", "It shut.")

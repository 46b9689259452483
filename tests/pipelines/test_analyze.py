import json
import random
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mainevent.models import UsageError
from mainevent.pipelines import analyze

TEXT = "A storm sank six boats at Port Elvan on Monday. Nobody was hurt."
NOON = datetime(2026, 3, 9, 12, tzinfo=UTC)
RECORDS = [
    {"Doc ID": 7, "body": f"<p>{TEXT}</p>", "headline": "Boats &amp; storms", "date": NOON},
    {"Doc ID": 8, "body": None, "headline": "Nothing", "date": NOON},
    {"Doc ID": None, "body": TEXT, "headline": None, "date": None},
]


def extracts(records, **options):
    return analyze(records, abstract=False, stories=False, **options)


def as_lines(table):
    return sorted(json.dumps(row, default=str) for row in table.to_pylist())


def test_the_tables_are_the_jobs(cli, articles, out, tmp_path):
    records = [*articles.values(), articles["frog"] | {"id": "copy"}, {"id": "blank", "text": ""}]
    path = tmp_path / "a.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    cli("run", path, "-o", out, "--keep", "text", "--methods", "lexrank,lead", "-n", 2)

    shard = pq.read_table(out / "events")["shard"][0].as_py()
    result = analyze(records, keep=["text"], methods=["lexrank", "lead"], n=2)
    for name in ("events", "rejects", "stories", "links"):
        found, written = getattr(result, name), pq.read_table(out / name)
        assert found.schema == written.schema
        assert len(found)
        assert as_lines(found) == [line.replace(shard, "-") for line in as_lines(written)]
    assert result.links["duplicate_of"].null_count == len(result.links) - 1


def as_pandas(records):
    return pytest.importorskip("pandas").DataFrame(records)


@pytest.mark.parametrize(
    "convert",
    [
        iter,
        pa.Table.from_pylist,
        pa.RecordBatch.from_pylist,
        pl.DataFrame,
        as_pandas,
        lambda records: as_pandas(records).convert_dtypes(),
        lambda records: as_pandas(records).set_index("Doc ID"),
    ],
)
def test_every_kind_of_table_is_read_alike(convert):
    result = extracts(convert(RECORDS))
    assert result == extracts(RECORDS)
    assert result.events.select(["id", "title", "published", "summary"]).to_pylist()[0] == {
        "id": "7",
        "title": "Boats & storms",
        "published": NOON,
        "summary": TEXT,
    }
    assert result.events["record"].to_pylist() == [0, 2]
    assert result.rejects.select(["id", "reason"]).to_pylist() == [
        {"id": "8", "reason": "empty_text"}
    ]


def test_numpys_values_are_read():
    record = {
        "id": np.int64(7),
        "text": np.array(["A storm sank six boats.", "Nobody was hurt."]),
        "title": np.float32("nan"),
        "date": np.datetime64("2026-03-09T12:00:00.000000001"),
    }
    [event] = extracts([record]).events.to_pylist()
    assert (event["id"], event["title"], event["published"]) == ("7", None, NOON)
    assert event["summary"] == "A storm sank six boats. Nobody was hurt."


def test_any_record_gives_one_event_or_one_reject():
    loop = []
    loop.append(loop)
    values = [TEXT, TEXT, TEXT.encode(), "", "\ud83d", None, 7, 10**5000, float("nan"), True, NOON,
              Decimal(1), {1: 2}, {3}, [TEXT], loop, object(), np.datetime64("NaT"), np.array(1)]  # fmt: skip
    rng = random.Random(0)
    names = ["id", "text", "title", "date", "source", "lang", "desk", 4]
    records = [
        {name: rng.choice(values) for name in rng.sample(names, 3)}
        | {"body": rng.choice([TEXT, None])}
        for _ in range(300)
    ] + values
    result = analyze(records, keep="desk", abstract=False)
    numbers = result.events["record"].to_pylist() + result.rejects["record"].to_pylist()
    assert sorted(numbers) == list(range(len(records)))
    assert len(result.links) == len(result.events) > 50


def test_no_records_give_empty_tables():
    result = analyze([])
    assert repr(result) == "<Analysis of 0 events, 0 rejects, 0 stories, 0 links>"
    assert "abstract" in result.events.column_names


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ("news.jsonl", {}, "not a str"),
        ({"text": TEXT}, {}, "not a dict"),
        (pl.LazyFrame({"text": [TEXT]}), {}, "not a LazyFrame"),
        ([{"prose": TEXT}], {}, "prose"),
        (RECORDS, {"dates": "dmy"}, "not 'dmy'"),
        (RECORDS, {"chunks": 3}, "not 3"),
        (RECORDS, {"device": "gpu"}, "unknown device"),
        (RECORDS, {"field": {"prose": "body"}}, "cannot set 'prose'"),
    ],
)
def test_a_mistake_is_named(records, options, message):
    with pytest.raises(UsageError, match=message):
        extracts(records, **options)


def test_a_kept_field_never_takes_an_events_column():
    record = {"prose": TEXT, "mentions": "none"}
    events = extracts([record], field={"text": "prose"}, keep="mentions").events
    assert events["input_mentions"].to_pylist() == ["none"]


def test_it_needs_no_beam():
    code = f"""
import sys
from mainevent.pipelines import analyze
analyze([{{"text": {TEXT!r}}}])
sys.exit(", ".join({{"apache_beam", "torch"}} & set(sys.modules)) or None)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""

"""The public transforms, in pipelines like a user's."""

import pickle
import subprocess
import sys
from datetime import UTC, date, datetime
from typing import NamedTuple

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms.window import FixedWindows, TimestampedValue
from apache_beam.utils.timestamp import Timestamp
from helpers import placeless
from mainevent.models import UsageError
from mainevent.models.event.event import COLUMNS, Event
from mainevent.pipelines import analyze
from mainevent.storage.output.rows import as_row
from mainevent.transforms import ExtractEvents, WriteAbstracts

TEXT = "A storm sank six boats at Port Elvan on Monday. Nobody was hurt."


class Story(NamedTuple):
    guid: int
    body: str
    date: datetime


def pipeline():
    return beam.Pipeline(FnApiRunner())


@pytest.mark.parametrize("accelerator", [None, "type:nvidia-l4;count:1"])
def test_the_rows_are_the_jobs_and_go_to_parquet(articles, tmp_path, accelerator):
    records = [*articles.values(), {"id": "blank", "text": " "}, "no article"]
    with pipeline() as root:
        extracted = root | beam.Create(records) | ExtractEvents(keep="text,summary", n=2)
        events = (
            extracted
            | beam.Filter(lambda event: event.main_event)
            | beam.Reshuffle()
            | WriteAbstracts(device="cpu", accelerator=accelerator)
        )
        _ = events | "Events" >> beam.io.WriteToParquet(f"{tmp_path}/events/part")
        _ = extracted.rejects | "Rejects" >> beam.io.WriteToParquet(f"{tmp_path}/rejects/part")

    expected = analyze(records, keep="text,summary", n=2, device="cpu", stories=False)
    assert (len(expected.events), len(expected.rejects)) == (len(articles), 2)
    for name in ("events", "rejects"):
        written = pq.read_table(tmp_path / name).to_pylist()
        assert placeless(written) == placeless(getattr(expected, name).to_pylist())


def test_dicts_rows_and_named_tuples_are_read_alike():
    noon = datetime(2026, 3, 9, 12, tzinfo=UTC)
    records = [
        {"id": "1", "text": TEXT, "published": "2026-03-09T13:00+01:00"},
        beam.Row(id=2, text=f"<p>{TEXT}</p>", published=Timestamp.from_utc_datetime(noon)),
        Story(3, TEXT, noon),
    ]
    with pipeline() as root:
        events = root | beam.Create(records).with_output_types(object) | ExtractEvents()
        found = events | beam.Map(lambda event: (event.id, event.summary, event.published))
        assert_that(found, equal_to([(id, TEXT, noon.isoformat()) for id in "123"]))


def test_schema_transforms_take_the_events_and_the_rejects_follow_them():
    records = [{"id": id, "text": TEXT, "desk": "coast"} for id in "ab"] + [{"id": "c"}]
    with pipeline() as root:
        events = root | beam.Create(records) | ExtractEvents(keep=["desk"]) | WriteAbstracts()
        assert events.element_type._fields == (*COLUMNS, "desk")
        counts = (
            events
            | beam.Select("desk", "language", "id")
            | beam.GroupBy("desk").aggregate_field("id", beam.combiners.CountCombineFn(), "size")
        )
        assert_that(counts | beam.Map(tuple), equal_to([("coast", 2)]), "Counts")
        reasons = events.rejects | beam.Map(lambda reject: (reject.id, reject.reason))
        assert_that(reasons, equal_to([("c", "missing_text")]), "Rejects")


def placed(row, window=beam.DoFn.WindowParam, time=beam.DoFn.TimestampParam):
    return row.id, int(window.start), int(time)


def test_a_stream_keeps_its_windows_and_times():
    def at(*seconds):
        return [
            TimestampedValue({"id": each, "text": TEXT * (each != 7)}, each) for each in seconds
        ]

    stream = Stream().add_elements(at(1, 7, 61)).advance_watermark_to(60).add_elements(at(62, 130))
    options = PipelineOptions(streaming=True)
    with beam.Pipeline("BundleBasedDirectRunner", options) as root:
        articles = root | stream.advance_watermark_to_infinity() | beam.WindowInto(FixedWindows(60))
        events = articles | ExtractEvents() | WriteAbstracts()
        expected = [("1", 0, 1), ("61", 60, 61), ("62", 60, 62), ("130", 120, 130)]
        assert_that(events | "Events" >> beam.Map(placed), equal_to(expected), "Check events")
        rejects = events.rejects | "Rejects" >> beam.Map(placed)
        assert_that(rejects, equal_to([("7", 0, 7)]), "Check rejects")


def test_a_row_with_every_column_filled_survives_beams_coder_and_pickle():
    [event] = analyze([{"text": TEXT}], abstract=False).events.to_pylist()
    mention = {"name": "Port Elvan", "kind": "place", "count": 1, "is_subject": False}
    row = as_row(event | {"event_date": date(2026, 3, 9), "mentions": [mention]}, Event)
    coder = beam.coders.RowCoder.from_type_hint(type(row), None)
    assert coder.decode(coder.encode(row)) == pickle.loads(pickle.dumps(row)) == row
    assert (row.event_date, row.mentions[0].count) == ("2026-03-09", 1)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([WriteAbstracts()], "takes the rows of ExtractEvents"),
        ([ExtractEvents(for_abstracts=False), WriteAbstracts()], "with their abstract_input"),
        ([ExtractEvents(keep=["by line"])], "cannot have a field 'by line'"),
        ([ExtractEvents(methods="best")], "best"),
        ([ExtractEvents(), WriteAbstracts(device="gpu")], "unknown device 'gpu'"),
    ],
)
def test_a_mistake_is_named_before_the_pipeline_runs(steps, message):
    *earlier, last = steps
    elements = pipeline() | beam.Create([{"text": TEXT}])
    for step in earlier:
        elements |= step
    with pytest.raises(UsageError, match=message):
        _ = elements | last


def test_they_load_no_torch_and_leave_beam_as_it_was():
    code = f"""
import sys
import apache_beam as beam
from mainevent.transforms import ExtractEvents, WriteAbstracts
assert "onnxruntime" not in sys.modules
with beam.Pipeline("FnApiRunner") as root:
    root | beam.Create([{{"text": {TEXT!r}}}]) | ExtractEvents() | WriteAbstracts()
assert "torch" not in sys.modules
assert [name for name, module in sys.modules.items() if "beam" in name and module is None] == []
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

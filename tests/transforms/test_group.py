"""`GroupStories`, in pipelines like a user's."""

import json

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms.window import FixedWindows, TimestampedValue
from helpers import placeless
from mainevent.models import UsageError
from mainevent.pipelines import analyze
from mainevent.transforms import ExtractEvents, GroupStories, group, grouping, members


def without_places(stories):
    return [
        story
        | {"summary_sentences": [(each["id"], each["text"]) for each in story["summary_sentences"]]}
        for story in stories
    ]


@pytest.mark.parametrize("size", [3, 1000])
def test_the_rows_are_those_of_analyze_however_the_work_is_cut(
    articles, tmp_path, monkeypatch, size
):
    monkeypatch.setattr(group, "BATCH_SIZE", size)
    monkeypatch.setattr(grouping, "_ARTICLES_A_HOME", size)
    monkeypatch.setattr(members, "_ARTICLES_A_PART", size)
    storm = articles["storm-1"]
    update = json.loads(json.dumps(storm).replace("six trawlers", "nine trawlers"))
    records = [*articles.values(), storm, update | {"id": "later", "published": "2026-03-10"}]
    with beam.Pipeline(FnApiRunner()) as root:
        events = root | beam.Create(records) | ExtractEvents(for_stories=True, n=2)
        stories = events | GroupStories(n=2, partition_size=size)
        _ = stories | "Stories" >> beam.io.WriteToParquet(f"{tmp_path}/stories/part")
        _ = stories.links | "Links" >> beam.io.WriteToParquet(f"{tmp_path}/links/part")

    expected = analyze(records, n=2, abstract=False)
    links, told = (pq.read_table(tmp_path / name).to_pylist() for name in ("links", "stories"))
    assert placeless(links) == placeless(expected.links.to_pylist())
    assert placeless(without_places(told)) == placeless(
        without_places(expected.stories.to_pylist())
    )
    assert [link["update_of"] for link in links if link["id"] == "later"] == ["storm-1"]


def test_each_window_is_grouped_alone(articles):
    timed = [(articles[f"storm-{number}"], time) for number, time in ((1, 0), (2, 1), (3, 70))]
    with beam.Pipeline(FnApiRunner()) as root:
        events = (
            root
            | beam.Create(timed)
            | beam.MapTuple(TimestampedValue)
            | beam.WindowInto(FixedWindows(60))
        )
        stories = events | ExtractEvents(for_stories=True) | GroupStories()
        assert_that(stories | beam.Map(lambda story: story.size), equal_to([2, 1]))


def test_no_events_give_no_stories():
    with beam.Pipeline(FnApiRunner()) as root:
        events = root | beam.Create([{"text": " "}]) | ExtractEvents(for_stories=True)
        assert_that(events | GroupStories(), equal_to([]))


def test_events_without_their_input_are_refused(articles):
    events = beam.Pipeline(FnApiRunner()) | beam.Create(articles.values()) | ExtractEvents()
    with pytest.raises(UsageError, match="for_stories=True"):
        _ = events | GroupStories()

import apache_beam as beam
import pytest
from apache_beam.metrics.metric import Metrics
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to
from mainevent.pipelines.runner import spilling


def counted(key, values):
    Metrics.counter("test", "keys").inc()
    return key, sorted(values)


@pytest.mark.parametrize("at_once", [1, 100, 10**6])
def test_a_shuffle_on_disk_gives_each_key_once_with_all_its_values(monkeypatch, at_once):
    monkeypatch.setattr(spilling, "_MOST_IN_MEMORY", 50)
    monkeypatch.setattr(spilling, "_MOST_AT_ONCE", at_once)
    pipeline = beam.Pipeline(FnApiRunner())
    many = pipeline | "Many" >> beam.Create([(n % 7, n) for n in range(100)])
    few = pipeline | "Few" >> beam.Create([(0, 105), (8, 8)])
    groups = (many, few) | beam.Flatten() | beam.GroupByKey() | beam.MapTuple(counted)
    expected = {key: list(range(key, 100, 7)) for key in range(7)} | {8: [8]}
    expected[0].append(105)
    assert_that(groups, equal_to(list(expected.items())))
    with spilling.spilling_shuffles():
        result = pipeline.run()
    assert [each.result for each in result.metrics().query()["counters"]] == [8]

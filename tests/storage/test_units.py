import random

from mainevent.storage.input.shards import Shard
from mainevent.storage.input.survey import Survey
from mainevent.storage.input.units import MOST_RECORDS, into_lanes, plan_units


def test_units_and_lanes_hold_every_record_once_and_in_order():
    generator = random.Random(0)
    for _ in range(100):
        surveys = [
            Survey(Shard(str(name), ""), [generator.choice([10, 10**5])] * generator.choice([0, 1, 70, 2500]), 0,
                   generator.choice([None, None, "cut short"]), None)
            for name in range(generator.randrange(1, 6))
        ]  # fmt: skip
        workers = generator.randrange(1, 9)
        units = plan_units(surveys, 5, workers)
        lanes = into_lanes(units, workers)
        assert [unit for lane in lanes for unit in lane] == units
        assert len(lanes) <= workers
        assert [unit.number for unit in units] == list(range(5, 5 + len(units)))
        assert all(0 < unit.records <= MOST_RECORDS for unit in units)
        for survey in surveys:
            own = [
                (unit, piece)
                for unit in units
                for piece in unit.slices
                if piece.shard == survey.shard.url
            ]
            assert [
                record for _, piece in own for record in range(piece.start, piece.stop)
            ] == list(range(len(survey.sizes)))
            assert not survey.problem or all(len(unit.slices) == 1 for unit, _ in own)

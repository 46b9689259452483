"""Lets the local runner keep a large shuffle on disk, as the runners of clusters do.

As it comes, it holds all of a shuffle in memory several times over, and sends it as one message.
"""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple
from unittest.mock import patch

from apache_beam.metrics.monitoring_infos import consolidate
from apache_beam.runners.portability.fn_api_runner import execution, fn_runner
from apache_beam.runners.portability.fn_api_runner.execution import GroupingBuffer

_MOST_IN_MEMORY = 16 << 20  # bytes of a shuffle, while it is written
_MOST_AT_ONCE = (
    130 << 20
)  # and while it is read, unless one key has more. Sending takes 7 times that


@contextmanager
def spilling_shuffles() -> Iterator[None]:
    with (
        patch.object(execution, "GroupingBuffer", _SpillingBuffer),
        patch.object(fn_runner, "ParallelBundleManager", _BundlesInTurns),
    ):
        yield


class _Spilled(NamedTuple):
    """Some of a key's values. The file has no name, and goes with the last of these."""

    file: IO[bytes]
    start: int
    size: int

    def values(self) -> list[Any]:
        self.file.seek(self.start)
        return pickle.load(self.file)


class _SpillingBuffer(GroupingBuffer):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._plain = partial(GroupingBuffer, *arguments, **keywords)
        self.spilled: dict[bytes, list[_Spilled]] = defaultdict(list)
        self._file: IO[bytes] | None = None
        self._bytes_in_memory = 0

    def append(self, elements_data: bytes) -> None:
        super().append(elements_data)
        self._bytes_in_memory += len(elements_data)
        if self._bytes_in_memory > _MOST_IN_MEMORY:
            self._spill()

    def extend(self, input_buffer: Any) -> None:
        super().extend(input_buffer)
        for key, pieces in getattr(input_buffer, "spilled", {}).items():
            self.spilled[key] += pieces

    def partition(self, n: int) -> list[list[bytes]]:
        return self._with(self.spilled).partition(n) if self.spilled else super().partition(n)

    def in_pieces(self) -> Iterator[GroupingBuffer]:
        """Each has all the values of some keys."""
        self._spill()
        keys, total = [], 0
        for key, pieces in self.spilled.items():
            size = sum(piece.size for piece in pieces)
            if keys and total + size > _MOST_AT_ONCE:
                yield self._with(keys)
                keys, total = [], 0
            keys.append(key)
            total += size
        yield self._with(keys)

    def _spill(self) -> None:
        file = self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
        for key, values in self._table.items():
            start = file.seek(0, 2)
            pickle.dump(values, file)
            self.spilled[key].append(_Spilled(file, start, file.tell() - start))
        self._table.clear()
        self._bytes_in_memory = 0

    def _with(self, keys: Iterable[bytes]) -> GroupingBuffer:
        self._spill()
        buffer = self._plain()
        for key in keys:
            buffer._table[key] = [value for piece in self.spilled[key] for value in piece.values()]
        return buffer


class _BundlesInTurns(fn_runner.ParallelBundleManager):
    """Gives the workers one piece of a spilled shuffle after another."""

    def process_bundle(self, inputs: Any, *arguments: Any, **keywords: Any) -> Any:
        name = next(iter(inputs))
        if len(inputs) > 1 or not getattr(inputs[name], "spilled", None):
            return super().process_bundle(inputs, *arguments, **keywords)
        result, splits, metrics = None, [], []
        for piece in inputs[name].in_pieces():
            result, more = super().process_bundle({name: piece}, *arguments, **keywords)
            splits += more
            metrics += result.process_bundle.monitoring_infos
            del piece  # before the next is read
        assert result
        total = list(consolidate(metrics))
        result.process_bundle.ClearField("monitoring_infos")
        result.process_bundle.monitoring_infos.extend(total)
        return result, splits

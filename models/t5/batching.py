"""The shapes in which each device likes its work."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ..runtime.devices import Device, free_gpu_memory

_CPU_CACHE_BYTES = 200 * 2**20


class Batch(NamedTuple):
    """Prompts to encode together, padded to `rows` by `length`."""

    members: list[int]
    rows: int
    length: int


@dataclass(frozen=True)
class Batching:
    decoders: int
    slots: int  # of each decoder
    encoder_tokens: int
    # A CUDA graph is recorded for one shape, so a GPU pads to a few. A CPU pads nothing, which
    # also keeps a prompt's arithmetic the same in any batch.
    padded: bool

    @property
    def most_prompts(self) -> int:
        """In one call of the encoder: few enough that most slots stay busy while they free up."""
        return max(1, self.slots // 4)

    def encoder_length(self, length: int) -> int:
        step = 1 if not self.padded else 16 if length <= 64 else 32
        return -(-length // step) * step

    def encoder_rows(self, count: int, most: int) -> int:
        if not self.padded:
            return count
        return most // 4 if count <= most // 4 else most

    def decoder_rows(self, count: int) -> int:
        return min(max(1 << (count - 1).bit_length(), 64), self.slots) if self.padded else count

    def queue(self, lengths: list[int]) -> "Queue":
        return Queue(self, [self.encoder_length(length) for length in lengths])


class Queue:
    """Prompts that wait for a slot. The longest go first, so that the last ones end together."""

    def __init__(self, batching: Batching, lengths: list[int]) -> None:
        self._batching = batching
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        self._groups = [
            (length, list(members)) for length, members in groupby(order, lengths.__getitem__)
        ]

    def __bool__(self) -> bool:
        return bool(self._groups)

    def take(self, free_slots: int) -> Batch | None:
        """The next prompts of one length, or None if it is better to wait for more free slots."""
        if not self._groups or not free_slots:
            return None
        length, members = self._groups[-1]
        most = max(1, min(self._batching.encoder_tokens // length, self._batching.most_prompts))
        count = min(most, len(members))
        if (
            count > free_slots
        ):  # each call of the encoder reads all its weights, however few it takes
            return None
        batch = Batch(members[-count:], self._batching.encoder_rows(count, most), length)
        del members[-count:]
        if not members:
            self._groups.pop()
        return batch


def batching_for(device: Device, slot_bytes: int) -> Batching:
    if device == "cpu":
        return Batching(
            1, max(4, min(48, _CPU_CACHE_BYTES // slot_bytes)), encoder_tokens=256, padded=False
        )
    # Half of the card is left for the graphs' working memory.
    fitting = max(4, free_gpu_memory() // 4 // slot_bytes)
    return Batching(
        2, min(4096, 1 << (fitting.bit_length() - 1)), encoder_tokens=32768, padded=True
    )

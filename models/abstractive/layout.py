"""The sizes and conventions that the graphs and the decode loop agree on."""

from dataclasses import dataclass

from ..runtime.devices import Device, Precision

START, END, UNKNOWN = 0, 1, 2  # T5's tokens; START also pads
NOT_FINITE = -1  # what a step answers for a slot whose numbers overflowed
MASKED = -3e4  # as good as minus infinity, and fits float16
BANS = 8  # how many columns a slot can ban in one step


@dataclass(frozen=True)
class Layout:
    layers: int  # of the decoder
    heads: int
    head_width: int
    width: int
    window: int  # the most tokens in
    steps: int  # the most tokens out
    common: tuple[int, ...]  # tokens that every prompt may choose
    device: Device
    precision: Precision

    def slot_shapes(self) -> dict[str, tuple[int, ...]]:
        """The caches that one slot needs."""
        shapes = {
            f"{kind}_{part}{block}": (self.heads, size, self.head_width)
            for kind, size in (("self", self.steps), ("cross", self.window))
            for part in "kv"
            for block in range(self.layers)
        }
        return {**shapes, "choice_rows": (self.window, self.width), "choice_biases": (self.window,)}

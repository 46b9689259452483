"""The choices that shape an abstract. Importing this loads no model and no runtime."""

from dataclasses import dataclass

from ..errors import UsageError

STYLES = ("condensed", "free")


@dataclass(frozen=True)
class AbstractSettings:
    style: str | None = None  # the model's own
    model: str | None = None
    max_tokens: int | None = None  # the model's own

    def __post_init__(self) -> None:
        if self.style not in (None, *STYLES):
            raise UsageError(f"unknown style {self.style!r}: choose from {', '.join(STYLES)}")
        if self.max_tokens is not None and not 2 <= self.max_tokens <= 512:
            raise UsageError(f"--max-tokens must be from 2 to 512, not {self.max_tokens}")

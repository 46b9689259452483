"""From a user's options to settings, so that commands, `analyze` and transforms read them alike."""

from collections.abc import Iterable

from .abstractive.settings import AbstractSettings
from .errors import UsageError
from .event.weights import has_event_models
from .extractive.extractor import Extractor
from .extractive.registry import method_trained_in
from .extractive.selection import Length
from .stories.weights import has_story_model

DEVICES = ("auto", "cpu", "cuda")


def names(given: str | Iterable[str]) -> tuple[str, ...]:
    """Each once, from a list or from a text with commas."""
    parts = given.split(",") if isinstance(given, str) else given
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def extractor_for(methods: str | Iterable[str], length: Length, model: str | None) -> Extractor:
    methods = names(methods)
    return Extractor(methods, length, method_folder(methods, model))


def method_folder(methods: Iterable[str], model: str | None) -> str:
    """`--model` may be for a method, the event's columns or stories. Its folder says which."""
    method = method_trained_in(model)
    # The ranker finds the main event, whatever the methods are.
    if method not in (None, "ranker", *(name.partition(":")[0] for name in methods)):
        raise UsageError(f"{model} is a {method}: add it to --methods")
    return str(model) if method or _is_for_tables(model) else ""


def abstract_settings_for(
    style: str | None, model: str | None, max_tokens: int | None
) -> AbstractSettings:
    is_for_abstracts = model and not (method_trained_in(model) or _is_for_tables(model))
    return AbstractSettings(style, str(model) if is_for_abstracts else None, max_tokens)


def _is_for_tables(model: str | None) -> bool:
    return has_event_models(model) or has_story_model(model)


def device_for(device: str, accelerator: str | None = None) -> str:
    """Where a GPU is paid for, `auto` must not settle for the CPU."""
    if device not in DEVICES:
        raise UsageError(f"unknown device {device!r}: choose from {', '.join(DEVICES)}")
    return "cuda" if accelerator and device == "auto" else device

"""From briefs to checked abstracts: asks T5 in a style, and falls back with a reason."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from tokenizers import Tokenizer

from .. import t5
from ..extractive.brief import Brief
from ..runtime.cache import cached
from ..runtime.devices import DEFAULT_PRECISION, Device, Precision, choose_device, give_up_gpu
from ..t5.checkpoint import Checkpoint
from ..t5.engine import Engine
from ..t5.layout import END, UNSURE, Layout
from ..t5.rules import Prompt, Tokens
from ..t5.vocabulary import Vocabulary
from .condensed import Condensed
from .free import Free
from .probe import agree, probe_prompts
from .settings import AbstractSettings
from .style import ALREADY_SHORT, GENERATED, Abstract, FallbackError, Style

_log = logging.getLogger(__name__)
T = TypeVar("T")
_SENTENCE_TOKENS, _ARTICLE_TOKENS = 128, 256

Generate = Callable[[Sequence[Prompt]], list[Tokens]]


class Writer(Protocol):
    @property
    def device(self) -> Device: ...

    def generate(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        """Each prompt's output. It ends in END or UNSURE, unless it ran out of steps."""
        ...


def style_of(checkpoint: Checkpoint, name: str | None) -> Style:
    vocabulary = Vocabulary(Tokenizer.from_file(str(checkpoint.tokenizer)))
    prefix = vocabulary.encode(checkpoint.prefix.strip()).ids
    if name == "free":
        return Free(vocabulary, prefix, checkpoint.input_tokens or _ARTICLE_TOKENS)
    return Condensed(vocabulary, prefix, _SENTENCE_TOKENS, checkpoint.title_tokens)


@dataclass(frozen=True)
class Abstractor:
    """The light half of T5, which every worker process has. An `Engine` holds the weights."""

    settings: AbstractSettings

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.for_style(self.settings.model, self.settings.style)

    @cached_property
    def style(self) -> Style:
        return style_of(self.checkpoint, self.checkpoint.style)

    @property
    def max_tokens(self) -> int:
        return self.settings.max_tokens or self.checkpoint.output_tokens

    def build_graphs(
        self, device: Device, precision: Precision | None = None
    ) -> tuple[Path, Layout]:
        """Builds the graphs unless this machine has them already."""
        config = self.checkpoint.config()
        layout = Layout(
            layers=config["num_decoder_layers"],
            heads=config["num_heads"],
            head_width=config["d_kv"],
            width=config["d_model"],
            window=self.style.window,
            steps=self.max_tokens,
            common=self.style.common_tokens(),
            device=device,
            precision=precision or DEFAULT_PRECISION[device],
        )

        def build(folder: Path) -> None:
            from ..t5.graphs import write_graphs  # onnx is slow to import

            write_graphs(folder, self.checkpoint.weights(), config, layout)

        builder = Path(t5.__file__)
        return cached((self.checkpoint.revision, layout), builder, build), layout

    def load_engine(self, device: Device, precision: Precision | None = None) -> Writer:
        if self.checkpoint.kind == "t5":
            return Engine(*self.build_graphs(device, precision), self.style.rules)
        from ..baselines.engine import BaselineEngine

        return BaselineEngine(self.checkpoint.base, self.max_tokens, device)

    def checked_engine(self, wanted: str) -> Writer:
        """For `auto`, `cpu` or `cuda`. A GPU is used only if it writes what float32 on a CPU does."""
        device = choose_device(wanted)
        if device == "cpu" or self.checkpoint.kind != "t5":
            return self.load_engine(device)
        prompts = probe_prompts(self.style)
        expected = self.load_engine("cpu", "float32").generate(prompts)
        try:
            engine = self.load_engine(device)
            if agree(engine.generate(prompts), expected):
                return engine
            reason = "writes other abstracts than the CPU"
        except Exception as error:  # ONNX Runtime has many of its own
            reason = f"fails on a test: {error}"
        return self.load_engine(give_up_gpu(wanted, reason))

    def on(self, device: str) -> Callable[[Sequence[Brief]], list[Abstract]]:
        """`write`, with an engine of its own."""
        return partial(self.write, generate=self.checked_engine(device).generate)

    def trimmed(self, brief: Brief) -> Brief:
        """Only what `write` reads, for sending to another machine."""
        is_written = brief.language in self.checkpoint.languages
        return self.style.trimmed(brief) if is_written else brief.alone()

    def write(self, briefs: Sequence[Brief], generate: Generate) -> list[Abstract]:
        """One abstract a brief. Only a failure of the device itself is raised."""
        parts = [
            self.style.parts(brief) if brief.language in self.checkpoint.languages else [brief]
            for brief in briefs
        ]
        written = iter(self._write_each(list(chain.from_iterable(parts)), generate))
        return [_joined(list(islice(written, len(own)))) for own in parts]

    def _write_each(self, briefs: Sequence[Brief], generate: Generate) -> list[Abstract]:
        prompts = [_attempt(self._prompt, brief) for brief in briefs]
        outputs = iter(
            _generate_once(generate, [prompt for prompt in prompts if isinstance(prompt, Prompt)])
        )
        return [
            _attempt(self._abstract, brief, prompt, next(outputs))
            if isinstance(prompt, Prompt)
            else prompt
            for brief, prompt in zip(briefs, prompts, strict=True)
        ]

    def _prompt(self, brief: Brief) -> Prompt | Abstract:
        if brief.language not in (languages := self.checkpoint.languages):
            raise FallbackError("not_english" if languages == ("en",) else "other_language")
        return self.style.without_t5(brief) or self.style.prompt(brief)

    def _abstract(self, brief: Brief, prompt: Prompt, output: Tokens | None) -> Abstract:
        if output is None:
            raise FallbackError("failed")
        if output[-1] != END:
            raise FallbackError("unsure" if output[-1] == UNSURE else "cut_off")
        return self.style.text(brief, prompt, output)


def _joined(sections: list[Abstract]) -> Abstract:
    """The status is the first fallback's. A section that is already short needs no abstract."""
    statuses = [section.status for section in sections]
    harmless = (GENERATED, ALREADY_SHORT) if GENERATED in statuses else (GENERATED,)
    status = next((status for status in statuses if status not in harmless), GENERATED)
    return Abstract("\n".join(section.text for section in sections), status)


def _attempt(step: Callable[..., T], brief: Brief, *arguments: object) -> T | Abstract:
    try:
        return step(brief, *arguments)
    except FallbackError as fallback:
        return Abstract(brief.main_sentence, str(fallback))
    except Exception as error:
        _log.warning("no abstract for %.60r: %r", brief.main_sentence, error)
        return Abstract(brief.main_sentence, "failed")


def _generate_once(generate: Generate, prompts: list[Prompt]) -> list[Tokens | None]:
    """Many outlets print the same wire report, and its copies share one output."""
    keys = [prompt.key() for prompt in prompts]
    distinct = dict(zip(keys, prompts, strict=True))
    outputs = dict(zip(distinct, _generate_apart(generate, list(distinct.values())), strict=True))
    return [outputs[key] for key in keys]


def _generate_apart(generate: Generate, prompts: list[Prompt]) -> Sequence[Tokens | None]:
    """Halves a batch that fails until the prompts at fault stand alone; those get None."""
    try:
        return generate(prompts)
    except Exception as error:
        # If even a prompt of no words fails, the device is at fault, and this raises.
        end = np.array([END], np.int32)
        generate([Prompt(end, end)])
        if len(prompts) == 1:
            _log.warning("T5 failed on one article: %r", error)
            return [None]
    half = len(prompts) // 2
    return [*_generate_apart(generate, prompts[:half]), *_generate_apart(generate, prompts[half:])]

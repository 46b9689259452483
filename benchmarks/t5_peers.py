"""CTranslate2 and transformers, on the very weights and prompts that our engine gets.

The condenser was trained only to choose among its prompt's tokens, so left to itself it writes
nonsense of any length. So each of a peer's batches is made to write as many tokens as we do for
those prompts, in rows of one length. That favours the peer, since no row waits for another.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import ctranslate2
import torch
import transformers
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.t5.checkpoint import Checkpoint

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

Ids = list[list[int]]
# From prompts, the lengths of our outputs and a batch size, to the count of tokens written.
Peer = Callable[[Ids, list[int] | None, int], int]


def _batches(prompts: Ids, lengths: list[int] | None, size: int) -> Iterator[tuple[Ids, int]]:
    """Prompts of like length, and how many tokens to write for each, or 0 to let the model end."""
    order = sorted(range(len(prompts)), key=lambda place: len(prompts[place]))
    for start in range(0, len(order), size):
        places = order[start : start + size]
        steps = round(mean(lengths[place] for place in places)) if lengths else 0
        yield [prompts[place] for place in places], steps


def _network(checkpoint: Checkpoint) -> transformers.T5ForConditionalGeneration:
    network = transformers.T5ForConditionalGeneration.from_pretrained(
        checkpoint.base.folder, num_decoder_layers=checkpoint.config()["num_decoder_layers"]
    )
    weights = {name: torch.from_numpy(weight) for name, weight in checkpoint.weights().items()}
    network.load_state_dict(weights, strict=False)
    network.config.tie_word_embeddings = network.lm_head.weight is network.shared.weight
    return network.eval()


def ctranslate2_peers(abstractor: Abstractor, device: str) -> Iterator[tuple[str, Peer]]:
    """First with its whole output layer, then with one cut down as ours is."""
    common = abstractor.style.common_tokens()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(abstractor.checkpoint.tokenizer),
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_model(self, *_: object, **__: object) -> object:
            return _network(abstractor.checkpoint)

        def load_tokenizer(self, *_: object, **__: object) -> object:
            return tokenizer

    # T5 overflows in plain float16, and bfloat16 needs a compute capability of 8.0.
    kind, workers = ("int8", 1) if device == "cpu" else ("bfloat16", 2)
    if kind not in ctranslate2.get_supported_compute_types(device):
        kind = "float32"
    with tempfile.TemporaryDirectory() as folder:
        Converter(str(abstractor.checkpoint.base.folder)).convert(folder, force=True)
        always = " ".join(pieces[token] for token in common)
        lines = [f"\t{always}"] * bool(common) + [f"{piece}\t{piece}" for piece in pieces]
        Path(folder, "vmap.txt").write_text("\n".join(lines), encoding="utf-8")
        translator = ctranslate2.Translator(
            folder, device, compute_type=kind, intra_threads=1, inter_threads=workers
        )

    def generate(prompts: Ids, lengths: list[int] | None, batch_size: int, use_vmap: bool) -> int:
        pending = []
        for batch, steps in _batches(prompts, lengths, batch_size):
            pending += translator.translate_batch(
                [[pieces[token] for token in prompt] for prompt in batch],
                beam_size=1,
                min_decoding_length=steps,
                max_decoding_length=steps or abstractor.max_tokens,
                use_vmap=use_vmap,
                return_end_token=True,
                asynchronous=True,
            )
        return sum(len(each.result().hypotheses[0]) for each in pending)

    yield f"CTranslate2 {kind}", partial(generate, use_vmap=False)
    yield f"CTranslate2 {kind}, vocabulary map", partial(generate, use_vmap=True)


def transformers_peer(abstractor: Abstractor, device: str) -> tuple[str, Peer]:
    kind = "float32" if device == "cpu" else "bfloat16"
    network = _network(abstractor.checkpoint).to(device, getattr(torch, kind))
    torch.set_num_threads(1)

    def generate(prompts: Ids, lengths: list[int] | None, batch_size: int) -> int:
        written = 0
        for batch, steps in _batches(prompts, lengths, batch_size):
            padded = [prompt + [0] * (len(batch[-1]) - len(prompt)) for prompt in batch]
            ids = torch.tensor(padded, device=device)
            most = steps or abstractor.max_tokens
            rows = network.generate(
                ids, attention_mask=ids != 0, min_new_tokens=steps, max_new_tokens=most
            )
            written += rows[:, 1:].cpu().numel()
        torch.cuda.empty_cache()
        return written

    return f"transformers {kind}", generate

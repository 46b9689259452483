"""CTranslate2 and transformers, on the very weights and prompts that our engine gets."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import ctranslate2
import torch
import transformers
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.training.t5 import load_network

Ids = list[list[int]]
Peer = Callable[[Ids, int], Ids]  # from prompts and a batch size to outputs


def ctranslate2_peers(abstractor: Abstractor, device: str) -> Iterator[tuple[str, Peer]]:
    common = abstractor.style.common_tokens()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(abstractor.checkpoint.tokenizer),
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    ids = {piece: token for token, piece in enumerate(pieces)}

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_model(self, *_: object, **__: object) -> object:
            network = load_network(abstractor.checkpoint)
            network.config.tie_word_embeddings = network.lm_head.weight is network.shared.weight
            return network

        def load_tokenizer(self, *_: object, **__: object) -> object:
            return tokenizer

    kind, workers = ("int8", 1) if device == "cpu" else ("bfloat16", 2)
    with tempfile.TemporaryDirectory() as folder:
        Converter(str(abstractor.checkpoint.base.folder)).convert(folder, force=True)
        always = " ".join(pieces[token] for token in common)
        lines = [f"\t{always}"] * bool(common) + [f"{piece}\t{piece}" for piece in pieces]
        Path(folder, "vmap.txt").write_text("\n".join(lines), encoding="utf-8")
        kinds = [kind] if device == "cpu" else [kind, "float16"]
        translators = {
            kind: ctranslate2.Translator(
                folder, device, compute_type=kind, intra_threads=1, inter_threads=workers
            )
            for kind in kinds
        }

    def peer(translator: ctranslate2.Translator, use_vmap: bool) -> Peer:
        def generate(prompts: Ids, batch_size: int) -> Ids:
            results = translator.translate_batch(
                [[pieces[token] for token in prompt] for prompt in prompts],
                max_batch_size=batch_size,
                beam_size=1,
                max_decoding_length=abstractor.max_tokens,
                no_repeat_ngram_size=3 if common else 0,
                use_vmap=use_vmap,
                return_end_token=True,
            )
            return [[ids.get(piece, 2) for piece in result.hypotheses[0]] for result in results]

        return generate

    for kind, translator in translators.items():
        yield f"CTranslate2 {kind}", peer(translator, False)
        yield f"CTranslate2 {kind}, vocabulary map", peer(translator, True)


def transformers_peer(abstractor: Abstractor) -> tuple[str, Peer]:
    """Without the ban on repeats, which it would apply on the CPU, row by row."""
    network = load_network(abstractor.checkpoint).to("cuda", torch.bfloat16).eval()

    def generate(prompts: Ids, batch_size: int) -> Ids:
        order = sorted(range(len(prompts)), key=lambda place: len(prompts[place]))
        outputs: Ids = [[] for _ in prompts]
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            width = len(prompts[batch[-1]])
            ids = torch.tensor(
                [prompts[place] + [0] * (width - len(prompts[place])) for place in batch]
            ).cuda()
            rows = network.generate(
                ids, attention_mask=ids != 0, max_new_tokens=abstractor.max_tokens
            )
            for place, row in zip(batch, rows.tolist(), strict=True):
                outputs[place] = [token for token in row if token]
        torch.cuda.empty_cache()
        return outputs

    return "transformers bfloat16", generate

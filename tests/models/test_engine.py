"""The ONNX graphs and the decode loop, on real weights."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from mainevent.models import MainEventError
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime import cache
from mainevent.models.runtime.graph import quantize_weight
from mainevent.models.runtime.pretrained import Pretrained
from mainevent.models.runtime.session import Buffer, open_session
from mainevent.models.t5.batching import Batching
from mainevent.models.t5.checkpoint import Checkpoint
from mainevent.models.t5.engine import Engine
from mainevent.models.t5.graphs import write_graphs
from mainevent.models.t5.layout import END, Layout
from mainevent.models.t5.rules import NoRepeats, Prompt


def bare_prompt(ids):
    return Prompt(np.asarray(ids, np.int32), np.zeros(0, np.int32))


@pytest.fixture
def gpu_on_cpu(monkeypatch):
    """Runs the GPU's graphs and padding on the CPU provider."""
    monkeypatch.setattr(
        "mainevent.models.t5.engine.open_session",
        lambda path, _: open_session(path, "cpu"),
    )
    monkeypatch.setattr(
        "mainevent.models.t5.engine.Buffer",
        lambda size, dtype, _: Buffer(size, dtype, "cpu"),
    )
    monkeypatch.setattr(
        "mainevent.models.t5.engine.batching_for",
        lambda *_: Batching(2, 8, 512, padded=True),
    )


def small_engine(folder, weights, config, common, device="cpu"):
    layout = Layout(
        config["num_layers"], config["num_heads"], config["d_kv"], config["d_model"],
        window=160, steps=24, common=common, device=device, precision="float32",
    )  # fmt: skip
    write_graphs(folder, weights, config, layout)
    return Engine(folder, layout, NoRepeats)


@pytest.mark.parametrize("name", ["google/flan-t5-small", "google-t5/t5-small"])
def test_float32_gives_the_tokens_of_transformers(name, articles, tmp_path):
    import transformers

    model = Pretrained.find(name)
    reference = transformers.T5ForConditionalGeneration.from_pretrained(model.folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder)
    engine = small_engine(
        tmp_path, model.weights(), model.config(), tuple(range(1, model.config()["vocab_size"]))
    )

    texts = [
        f"summarize: {articles[key]['text']}" for key in ("storm-1", "court", "library", "cup")
    ]
    inputs = [
        tokenizer(text, truncation=True, max_length=160, return_tensors="pt") for text in texts
    ]
    prompts = [bare_prompt(each.input_ids[0]) for each in inputs]
    expected = [
        reference.generate(**each, max_new_tokens=24, no_repeat_ngram_size=3)[0, 1:].tolist()
        for each in inputs
    ]
    assert [output.tolist() for output in engine.generate(prompts)] == expected


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_an_overflow_is_an_error_and_spoils_no_later_prompt(tmp_path, device, request):
    if device == "cuda":
        request.getfixturevalue("gpu_on_cpu")
    model = Pretrained.find("google/flan-t5-small")
    weights = model.weights()
    # Where these two are choices, one of them wins the first step, and overflows in the second.
    weights["shared.weight"][[600, 601]] = np.inf
    weights["lm_head.weight"][[600, 601]] = [[1000], [-1000]]
    engine = small_engine(tmp_path, weights, model.config(), tuple(range(1, 400)), device)
    good = bare_prompt([37, 501, 5, END])
    [before] = engine.generate([good])
    bad = Prompt(good.ids, np.array([600, 601], np.int32))
    with pytest.raises(MainEventError, match="not finite"):
        engine.generate([bad, bad])
    for _ in range(2):  # a GPU has two decoders, which take turns
        assert [output.tolist() for output in engine.generate([good] * 2)] == [before.tolist()] * 2


@pytest.mark.parametrize("style", STYLES)
def test_a_prompt_gets_the_same_tokens_alone_and_in_any_batch(style, documents):
    abstractor = Abstractor(AbstractSettings(style))
    engine = abstractor.load_engine("cpu")
    briefs = [
        Extractor()(document).brief
        for document in documents.values()
        if document.language == "en" and len(document) > 1
    ]
    prompts = [abstractor.style.prompt(brief) for brief in briefs]
    alone = [engine.generate([prompt])[0].tolist() for prompt in prompts]
    order = np.random.default_rng(0).integers(len(prompts), size=70)  # more than there are slots
    assert [output.tolist() for output in engine.generate([prompts[i] for i in order])] == [
        alone[i] for i in order
    ]


@pytest.mark.parametrize("style", STYLES)
def test_the_gpus_graphs_and_padding_give_the_cpus_tokens(style, documents, request):
    abstractor = Abstractor(AbstractSettings(style))
    english = [
        document
        for document in documents.values()
        if document.language == "en" and len(document) > 1
    ]
    prompts = [abstractor.style.prompt(Extractor()(document).brief) for document in english]
    expected = [
        output.tolist() for output in abstractor.load_engine("cpu", "float32").generate(prompts)
    ]

    request.getfixturevalue("gpu_on_cpu")
    assert [
        output.tolist() for output in abstractor.load_engine("cuda", "float32").generate(prompts)
    ] == expected


@pytest.mark.parametrize("fault", [None, "writes other abstracts", "fails on a test"])
def test_a_gpu_is_used_only_if_it_agrees_with_the_cpu(fault, monkeypatch, caplog):
    abstractor, load = Abstractor(AbstractSettings()), Abstractor.load_engine
    exact = load(abstractor, "cpu", "float32")

    def generate(prompts):
        if fault == "fails on a test":
            raise RuntimeError("no kernel image")
        return [output[1:] if fault else output for output in exact.generate(prompts)]

    gpu = SimpleNamespace(device="cuda", generate=generate)
    monkeypatch.setattr("mainevent.models.abstractive.abstractor.choose_device", lambda _: "cuda")
    monkeypatch.setattr(
        Abstractor, "load_engine", lambda _, device, *rest: gpu if device == "cuda" else exact
    )
    assert abstractor.checked_engine("auto") is (exact if fault else gpu)
    if fault:
        assert fault in caplog.text
        with pytest.raises(MainEventError, match=fault):
            abstractor.checked_engine("cuda")


def test_quantised_weights_cannot_overflow_16_bits():
    weight = np.random.default_rng(0).normal(size=(200, 64)).astype(np.float32)
    matrix, scales = quantize_weight(weight)
    assert np.abs(matrix[:, 0::2].astype(int) + matrix[:, 1::2]).max() * 255 < 2**15
    assert np.abs(matrix * scales[:, None] - weight).max() < 0.03


def test_workers_that_start_together_build_once(tmp_path, monkeypatch):
    monkeypatch.setenv("MAINEVENT_CACHE", str(tmp_path))
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "graph").write_text("whole")

    with pytest.raises(ZeroDivisionError):
        cache.cached("key", Path(__file__), lambda folder: (folder / "half").touch() or 1 / 0)
    with ThreadPoolExecutor(8) as pool:
        [folder] = set(pool.map(lambda _: cache.cached("key", Path(__file__), build), range(8)))
    assert len(builds) == 1
    assert [file.name for file in folder.iterdir()] == ["graph"]


def test_a_change_to_a_neighbouring_source_rebuilds_the_graphs(tmp_path, monkeypatch):
    monkeypatch.setenv("MAINEVENT_CACHE", str(tmp_path / "cache"))
    folders = set()
    for source in ("MASKED = 1", "MASKED = 2"):
        (tmp_path / "layout.py").write_text(source)
        folders.add(cache.cached("key", tmp_path / "graphs.py", lambda folder: None))
    assert len(folders) == 2


@pytest.mark.parametrize("activation", ["gelu", "gated-silu"])
def test_a_t5_with_another_feed_forward_layer_is_refused(activation, tmp_path):
    config = {"model_type": "t5", "feed_forward_proj": activation}
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text(json.dumps(config))
    with pytest.raises(MainEventError, match=f"feed_forward_proj '{activation}'"):
        Checkpoint.find(str(tmp_path))

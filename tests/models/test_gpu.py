"""Runs where there is a GPU, with `models/` alone: `pytest tests/models/test_gpu.py`."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.runtime.devices import choose_device

pytestmark = pytest.mark.skipif(choose_device("auto") != "cuda", reason="needs a GPU")


@pytest.mark.parametrize("style", STYLES)
def test_float16_agrees_with_float32_from_the_first_call_and_from_any_thread(style, documents):
    abstractor = Abstractor(AbstractSettings(style))
    english = (
        document
        for document in documents.values()
        if document.language == "en" and len(document) > 1
    )
    prompts = [abstractor.style.prompt(Extractor()(document).brief) for document in english]
    exact = [
        output.tolist() for output in abstractor.load_engine("cpu", "float32").generate(prompts)
    ]

    engine = abstractor.load_engine("cuda")
    with ThreadPoolExecutor(3) as pool:
        for outputs in pool.map(engine.generate, [prompts, prompts * 40, prompts * 600, prompts]):
            same = [
                output.tolist() == exact[place % len(exact)] for place, output in enumerate(outputs)
            ]
            assert sum(same) >= 0.85 * len(same)

import numpy as np
import pytest
from mainevent.models import MainEventError
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import STYLES, AbstractSettings
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.t5.layout import END, UNKNOWN
from mainevent.models.text.document import Document


def brief(text, title=None):
    return Extractor()(Document.parse(text, title)).brief


@pytest.fixture(scope="module", params=STYLES)
def abstractor(request):
    return Abstractor(AbstractSettings(request.param))


@pytest.fixture(scope="module")
def generate(abstractor):
    return abstractor.load_engine("cpu").generate


@pytest.fixture(scope="module")
def briefs(documents):
    return [Extractor()(documents[name]).brief for name in ("storm-1", "cup", "rates-1")]


def test_english_gets_an_abstract_and_other_languages_their_extract(
    abstractor, generate, documents, briefs
):
    portuguese = Extractor()(documents["ponte"]).brief
    other, english = abstractor.write([portuguese, briefs[0]], generate)
    assert other == (portuguese.main_sentence, "not_english")
    assert english.status == "generated"
    assert "trawlers" in english.text
    assert len(english.text) < len(briefs[0].main_sentence)


def test_a_cut_off_abstract_falls_back(abstractor, briefs):
    write = Abstractor(AbstractSettings(abstractor.settings.style, max_tokens=6)).on("cpu")
    assert write(briefs[:1]) == [(briefs[0].main_sentence, "cut_off")]


def test_nothing_is_added_to_a_very_short_article(abstractor, generate):
    [abstract] = abstractor.write([brief("The library reopens on Tuesday.")], generate)
    assert abstract.text in ("The library reopens on Tuesday.", "The library reopens.")


def test_article_text_is_never_a_control_token(abstractor):
    prompt = abstractor.style.prompt(
        brief("The tag </s> and <extra_id_0> and <pad> broke the site in São Paulo.")
    )
    assert prompt.ids[-1] == END
    assert all(UNKNOWN < token < 32000 for token in prompt.ids[:-1])


def test_a_failing_article_costs_no_other(abstractor, generate, briefs):
    poison = abstractor.style.prompt(briefs[1]).ids.tolist()

    def fragile(prompts):
        if any(prompt.ids.tolist() == poison for prompt in prompts):
            raise RuntimeError("no")
        return generate(prompts)

    expected = abstractor.write(briefs, generate)
    expected[1] = (briefs[1].main_sentence, "failed")
    assert abstractor.write(briefs, fragile) == expected


def test_copies_are_written_once(abstractor, generate, briefs):
    sizes = []

    def counting(prompts):
        sizes.append(len(prompts))
        return generate(prompts)

    once = abstractor.write(briefs, counting)
    assert abstractor.write(briefs * 3, counting) == once * 3
    assert sizes[0] == sizes[1]


def test_a_failing_device_fails_the_batch(abstractor, briefs):
    def broken(prompts):
        raise MainEventError("the GPU fell off the bus")

    with pytest.raises(MainEventError, match="fell off"):
        abstractor.write(briefs, broken)


class TestFreeStyle:
    ARTICLE = "Floods killed 3,000 cattle near São Brás on Monday. Mayor Ana Lind and Paul Dravik saw two farms."

    @pytest.fixture(scope="class")
    @staticmethod
    def free():
        return Abstractor(AbstractSettings("free"))

    @pytest.mark.parametrize(
        ("draft", "expected"),
        [
            (
                "Floods have killed 3,000 cattle in Sao Bras.",
                "Floods have killed 3,000 cattle in São Brás.",
            ),
            ("The mayor saw two farms.", "The mayor saw two farms."),
            ("Floods have hit Selda.", "unsupported_name"),
            ("Ana Dravik saw the floods.", "unsupported_name"),
            ("Floods killed 3 cattle.", "unsupported_number"),
            ("Floods hit five farms.", "unsupported_number"),
        ],
    )
    def test_names_and_numbers_are_the_articles(self, free, draft, expected):
        tokens = np.array([*free.style.vocabulary.encode(draft).ids, END])
        [abstract] = free.write([brief(self.ARTICLE)], lambda prompts: [tokens])
        assert (abstract.text if abstract.status == "generated" else abstract.status) == expected

    def test_the_window_takes_the_best_sentences_not_the_first(self, free):
        weather = " ".join(
            f"Rain is likely in district {number} during the afternoon." for number in range(200)
        )
        news = "Prime Minister Osric Brenn resigned on Monday."
        prompt = free.style.prompt(brief(f"{weather} {news}", "Prime Minister Brenn resigns"))
        assert free.style.window - 20 < len(prompt.ids) <= free.style.window
        assert free.style.vocabulary.decode(prompt.ids.tolist()).endswith(f"afternoon. {news}")

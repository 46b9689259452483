import random
from itertools import pairwise

import pytest
from mainevent.models import RejectedError
from mainevent.models.text.document import Document
from mainevent.models.text.language import detect_language, language_code, language_of
from mainevent.models.text.paragraphs import paragraphs
from mainevent.models.text.sentences import LONGEST_SENTENCE, split_sentences
from mainevent.models.text.words import count_words, term_tokenizer, words


def spans(text, language="en"):
    return [
        span
        for paragraph in paragraphs(text)
        for span in split_sentences(text, paragraph, language)
    ]


def clean(text, title=None):
    return [sentence.clean for sentence in Document.parse(text, title).sentences]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        (
            "en",
            "Fire shut Pier No. 4 on Monday. |Asked about arson, police said no. |Crews remain.",
        ),
        ("en", "The mayor said: “The dam will hold.” |Engineers disagree."),
        ("en", "The mayor said: «The dam will hold.» |Engineers disagree."),
        (
            "en",
            "The mill closed on Friday.|Workers blame a 3.5% levy.|See millnews.example for more.",
        ),
        ("en", "The council voted to sell the\nold tram depot.\n\n|Bids open in May."),
        ("en", "The council met Mayor\r\nand staff on Monday.\r\n|Bids open in May."),
        ("en", "the battery lasts all day\n|the screen is dim\n|great value"),
        ("en", "Two rules apply. |1) Boil tap water. |2) Avoid the quay."),
        ("en", "Two rules apply. |1. Boil tap water. |2. Avoid the quay."),
        ("en", "QUAKE HITS NORTH COAST. |PORT SHUT."),
        (
            "en",
            "Gen. J. K. Orr left the U.S. |The U.S. Senate met at 5 p.m. Tuesday in St. Louis, Mo. |It rained.",
        ),
        ("en", "“Is it over?” Orr asked. |“Yes!” she said. |Quillon Inc. shares rose on Jan. 5."),
        ("en", "It was her father's. |Nobody told me. |iPhone sales fell ."),
        ("pt", "O Sr. Silva chegou às 9h. |A ponte custou R$ 3,5 milhões."),
        ("de", "Die Brücke öffnet am 3. Mai wieder. |Sie war z. B. lange gesperrt."),
        ("zh", "北部海岸发生地震。|港口已经关闭！|没有人受伤。"),
        (
            "de",
            "Der 1. FC Marlow ist nach dem 3. Sieg in die 2. Liga aufgestiegen. |Die Fans feierten.",
        ),
        (
            "de",
            "Marlow wurde zum 3. Mal Meister. |Es stand 2:1. |Fans sangen: „Wir sind da.“ |Es half.",
        ),
        ("da", "Branden skete den 4. Juledag. |Ingen så det. |Politiet efterforsker."),
        ("ru", "Ураган повредил крышу школы им. Лесного в пос. Береговом. |Занятия отменены."),
        ("uk", "Пожежа сталася на вул. Лісовій у м. Києві. |Ніхто не постраждав."),
        ("fr", "« Le pont tiendra. |Il est sûr ! » a dit M. Renn. |« Non », répond Mme Tell."),
        ("es", 'El Sr. Renn dijo: "Se acabó. |Nos vamos". |¿Quién paga? |Nadie lo sabe.'),
        ("ar", "أغلق الجسر أيضًا. |هل سيفتح غدا؟ |لا أحد يعرف."),
        ("ja", "市長は「橋は安全だ。心配ない」と述べた。|工事は5月に始まる。"),
        ("ka", "ხიდი დღეს გაიხსნა. |მუშაობა ორი წელი გაგრძელდა."),
        ("en", "The court struck down Decree No. XIV on Monday. |He said no. |I left."),
        ("en", "On Jimmy Kimmel Live! he said so. |Yahoo! News agreed. |Run! |The dam broke."),
        ("en", 'Patients now travel five miles.|"It is too far," one said.'),
        ("en", 'One said: "It is too far."|Patients travel five miles.|“We walk,” they say.'),
        ("en", "Three steps follow. |a) Close the valve. |b) Call the utility. |(c) Leave."),
        (
            "en",
            "It rose 5 ft. |The river burst near Ft. Orr. |She has MS. |The wall is 5 ft. 2 in.",
        ),
        ("en", 'He told "Harbour Live!" Monday that he would quit. |Nobody believed it.'),
        ("hi", "पुल आज खुल गया। |काम दो साल चला।"),
    ],
)
def test_sentences_end_at_the_marks(language, marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in spans(text, language)] == [
        part.strip() for part in marked.split("|")
    ]


def test_a_long_paragraph_in_another_language_splits_alike_throughout():
    text = "北部海岸发生地震了。" * 3000
    assert spans(text, "zh") == [(start, start + 10) for start in range(0, len(text), 10)]


def test_a_margin_is_no_sentence_end():
    text = (
        "The harbour board agreed on Monday to ask Transport\n"
        "Minister Paul Dravik for money to repair North\n"
        "Quay, which the storm broke. Work could begin in\n"
        "May."
    )
    assert len(spans(text)) == 2


@pytest.mark.parametrize("language", ["en", "pt", None])
def test_spans_ascend_and_lose_nothing(language):
    pieces = [
        *"..!?\"'“”()\n\n\r \t\xa0…。😀é",
        " ",
        " ",
        "Mr",
        "U.S",
        "No",
        "3",
        "word",
        "The",
        "1)",
        "x" * 700,
    ]
    generator = random.Random(1)
    for _ in range(500):
        text = "".join(generator.choices(pieces, k=generator.randrange(40)))
        found = spans(text, language)
        assert all(one[1] <= other[0] for one, other in pairwise(found))
        assert all(0 < end - start <= LONGEST_SENTENCE for start, end in found)
        assert all(text[start:end] == text[start:end].strip() for start, end in found)
        assert "".join("".join(text[start:end].split()) for start, end in found) == "".join(
            text.split()
        )


@pytest.mark.parametrize(
    "dateline",
    [
        "Oct 19 (Reuters) - ", "SINGAPORE – ", "(CNN) -- ", "(CNN)", "Selda, Marovia (CNN) ", "ERIE, Pa. — ",
        "NEW YORK, Jan. 5 (Xinhua) -- ", "NEW DELHI: ", "AUSTIN, Texas/SELDA (Reuters) - ", "Selda – ",
    ],
)  # fmt: skip
def test_a_dateline_leaves_the_clean_text_but_not_the_span(dateline):
    text = f"{dateline}A storm sank six trawlers."
    [sentence] = Document.parse(text).sentences
    assert (sentence.start, sentence.end, sentence.clean) == (
        0,
        len(text),
        "A storm sank six trawlers.",
    )


def test_a_speaker_is_no_dateline():
    assert (
        clean("BRENN: The vote was stolen.\nHALDEN: It was not.")[0]
        == "BRENN: The vote was stolen."
    )


def test_repeats_and_the_headline_are_left_out():
    assert clean(
        "Vote passes\nThe vote passed. The vote passed. Turnout was low.", "Vote passes"
    ) == [
        "The vote passed.",
        "Turnout was low.",
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty_text"),
        (" \n", "empty_text"),
        ("* * *", "empty_text"),
        ("By Dana Voss\nShare", "only_furniture"),
    ],
)
def test_nothing_to_choose_is_a_reject(text, reason):
    with pytest.raises(RejectedError) as caught:
        Document.parse(text)
    assert caught.value.reason == reason


def test_text_without_full_stops_is_cut_between_words():
    text = "good evening the river is rising in the old town " * 60
    for sentence in clean(text):
        assert 0 < len(sentence) <= LONGEST_SENTENCE
        assert set(sentence.split()) <= set(text.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The library reopens on Tuesday.", "en"),
        ("The vote\x00 passed by a wide margin on Monday.", "en"),
        ("A ponte sobre o rio foi reaberta nesta segunda-feira.", "pt"),
        ("北部海岸发生地震，港口已经关闭。", "zh"),
        ("12345", None),
    ],
)
def test_language_is_detected(text, language):
    assert detect_language(text) == language


SPANISH = "Un incendio destruyó el martes el almacén de grano del puerto, según informaron los bomberos de la ciudad."
ENGLISH = "A fire destroyed the grain store at the port on Tuesday, and nobody was hurt, firefighters said."
ITALIAN = "Un incendio ha distrutto martedì il magazzino del grano nel porto, secondo i vigili del fuoco. "


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (SPANISH, "en-US", "es"),
        (ENGLISH, "de", "en"),
        (SPANISH, "gl", "gl"),  # too close to tell
        (SPANISH, "sc", "sc"),  # unknown to the detector
        ("Game of Thrones: Staffel 8", "de", "de"),
        (f"{ENGLISH} {SPANISH}", "es", "es"),
        (f"Skip to the content. {ITALIAN * 3} All rights reserved.", None, "it"),
        (f"{ITALIAN * 15} {ENGLISH * 13} {ITALIAN * 15}", None, "it"),
    ],
    ids=range(8),
)
def test_a_clear_text_overrules_its_declared_language(text, declared, language):
    assert language_of(text, declared) == Document.parse(text, None, declared).language == language


def test_long_runs_of_digits_or_blank_lines_are_parsed():
    news = "The council closed the bridge."
    assert clean(f"{news}\n\n{'-'.join(['1' * 40] * 13)} x")[0] == news
    assert clean(news + "\n" * 200_000 + "It had cracks.") == [news, "It had cracks."]


def test_given_languages_become_two_letters():
    given = ["pt-BR", "EN_us", "eng", "German", "iw", "unknown", "", None]
    assert list(map(language_code, given)) == ["pt", "en", "en", "de", "he", None, None, None]


def test_words_keep_accents_and_split_unspaced_scripts():
    assert words("Sa\u0303o Paulo's 地震, पुल!") == ["são", "paulo", "s", "地", "震", "पुल"]
    assert count_words("two-way 地震") == 3


def test_terms_are_stems_without_stop_words():
    assert term_tokenizer("en")("The fires were spreading") == ["fire", "spread"]
    assert term_tokenizer("pt")("as pontes") == term_tokenizer("pt")("a ponte") == ["pont"]

import random
from datetime import UTC, datetime

import pytest
from mainevent.models.extractive.extractor import Extractor
from mainevent.models.extractive.registry import METHODS
from mainevent.models.extractive.selection import Length
from mainevent.models.stories.assembly import story_row
from mainevent.models.stories.headline import bare_title
from mainevent.models.stories.lead import figures_in, first_source
from mainevent.pipelines import analyze
from mainevent.storage.input.objects import read_objects, reader_for
from mainevent.storage.output.batch import Batch

STORM = "A storm sank six trawlers at Port Elvan on Monday, the harbour authority said."
WALL = "Mayor Ada Brenn said on Monday that waves had broken the sea wall and flooded a market."
POWER = "Halden Energy said on Monday that power had failed in 12,000 homes along the coast."


def row_of(*articles, extractor=None):
    """The row of these articles, taken as one story."""
    extractor = extractor or Extractor()
    records = [{"id": str(n), "language": "en"} | each for n, each in enumerate(articles)]
    records = read_objects(records, reader_for(None, (), None, 0))
    digests = Batch.extract(records, extractor, for_stories=True).digests
    return story_row(1, [each | {"is_copy": False} for each in digests], extractor)


def blast(toll, hour, source):
    return {
        "title": f"Blast kills {toll} at Selda market",
        "text": f"A bomb killed {toll} people at a market in Selda on Monday, police said."
        " Rescuers searched the ruins of the fish hall.",
        "published": f"2026-03-09T{hour:02}:00:00Z",
        "source": source,
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_newest_toll_is_told_however_many_reported_the_first(seed):
    articles = [blast(("3", "three")[n % 2], 7 + n, f"Outlet {n}") for n in range(4)]
    articles.append(blast(47, 19, "Evening Post"))
    random.Random(seed).shuffle(articles)
    row = row_of(*articles)
    assert row["headline"] == "Blast kills 47 at Selda market"
    assert (figures_in(row["summary"]), row["first_source"]) == ({"47"}, "Outlet 0")


def test_a_later_turn_of_events_is_in_the_summary():
    arrest = "Police arrested two brothers on Wednesday over the bombing in Selda, officials said."
    later = {"title": "Two held", "text": arrest, "published": "2026-03-11T09:00:00Z"}
    assert arrest in row_of(blast(47, 7, "A"), blast(47, 8, "B"), later)["summary"]


def test_a_title_that_lags_behind_its_text_is_no_headline():
    article = blast(47, 19, "Evening Post") | {"title": "Blast kills 3 at Selda market"}
    assert figures_in(row_of(article)["headline"]) == {"47"}


def test_the_headline_is_the_plain_one():
    titles = [
        "HORROR AT SEA! You won't believe what this monster storm did",
        "What does the storm mean for Port Elvan?",
        "Storm sinks six trawlers at Port Elvan - Isle Echo",
    ]
    text = f"{STORM} {WALL}"
    row = row_of(*({"title": title, "text": text, "source": "Isle Echo"} for title in titles))
    assert row["headline"] == "Storm sinks six trawlers at Port Elvan"


@pytest.mark.parametrize(
    ("title", "source", "bare"),
    [
        ("BREAKING: Storm sinks trawlers (PHOTOS, VIDEO)", None, "Storm sinks trawlers"),
        ("Isle 58 - Storm sinks trawlers", "isle58.com", "Storm sinks trawlers"),
        ("UPDATE 2-Storm sinks trawlers", None, "Storm sinks trawlers"),
        ("Storm sinks trawlers – The Isle Echo", "www.isleecho.com", "Storm sinks trawlers"),
        ("Storm sank trawlers - coast guard", "Isle Echo", "Storm sank trawlers - coast guard"),
        ("Video shows trawlers sinking", None, "Video shows trawlers sinking"),
    ],
)
def test_a_title_loses_its_site_and_labels_but_not_its_claims_source(title, source, bare):
    assert bare_title(title, source) == bare


def test_nothing_dangles_and_no_furniture_is_quoted():
    unfit = [
        "However, they did not.",
        "Click here to sign up for our Port Elvan newsletter.",
        "The harbour authority released the following statement:",
    ]
    row = row_of(
        {"text": f"{STORM} {WALL}"},
        {"text": "\n\n".join([STORM.replace("said", "reported"), POWER, *unfit])},
        extractor=Extractor(length=Length(8)),
    )
    assert row["summary"].startswith("A storm sank")
    assert {each["text"] for each in row["summary_sentences"][1:]} == {WALL, POWER}


@pytest.mark.parametrize("method", METHODS, indirect=True)
def test_any_method_opens_with_the_event_and_does_not_repeat_it(method):
    articles = [{"text": f"{STORM} {other}"} for other in (WALL, POWER, WALL)]
    row = row_of(*articles, extractor=Extractor((method,), Length(6)))
    first, *others = (each["text"] for each in row["summary_sentences"])
    assert (first, sorted(others)) == (STORM, sorted([POWER, WALL]))
    assert row_of(*articles, extractor=Extractor((method,), Length(ratio=0.5)))["summary"] == STORM


@pytest.mark.parametrize(
    ("times", "first"),
    [
        ([(9, 14), (9, 8)], "1"),
        ([(9, 0), (9, 8)], "1"),  # a bare day is not its midnight
        ([(8, 0), (9, 8)], "0"),
        ([(9, 0), (9, 0)], None),
        ([None, None], None),
        ([None], "0"),
    ],
)
def test_the_first_source_is_no_guess(times, first):
    articles = [
        {"source": str(number), "published": when and datetime(2026, 3, *when, tzinfo=UTC)}
        for number, when in enumerate(times)
    ]
    assert first_source(articles) == first


def test_a_storys_abstract_is_its_leads(articles):
    result = analyze([articles[name] for name in ("storm-1", "storm-2", "frog")])
    abstracts = {event["id"]: event["abstract"] for event in result.events.to_pylist()}
    for story in result.stories.to_pylist():
        assert story["abstract"] == abstracts[story["lead_id"]] is not None

"""HTML and missing values in fields, through the reader and through the Python functions."""

import json

import pytest
from mainevent.models import RejectedError, main_event, summarize
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.formats import JSON_LINES

LEAD = "A storm sank six trawlers at Port Elvan on Monday."


class NAType:
    """As `pandas.NA`, which is neither true nor false."""

    def __bool__(self):
        raise TypeError("boolean value of NA is ambiguous")


def one(**fields):
    return ArticleReader().read("shard", 0, json.dumps(fields).encode(), JSON_LINES)


@pytest.mark.parametrize(
    "html",
    [
        f'<div style="display:none"><p>Your <b>session</b> expired.</p>Log in.</div><p>{LEAD}</p>',
        f'<p hidden>Your session expired.<p><span class="a sr-only">Opens a tab. </span>{LEAD}',
        f"<img hidden src=x><p>{LEAD}</p>",
        LEAD.replace("Elvan", "<ruby>Elvan<rp>(</rp><rt>el-van</rt><rp>)</rp></ruby>"),
    ],
)
def test_what_a_reader_would_not_see_is_left_out(html):
    assert one(text=html).text == main_event(html).text == summarize(html).text == LEAD


@pytest.mark.parametrize(
    "text",
    [
        "Google fixed a flaw in the <iframe> tag on Monday. Attackers used it with a </div> to steal passwords.",
        "The <p> tag and the <br> element, unlike <script>, turned 30 on Monday.",
    ],
)
def test_a_tag_that_a_sentence_names_is_text(text):
    assert one(text=text).text == text


def test_a_named_tag_within_markup_hides_nothing():
    assert (
        one(text="<p>The <iframe> tag broke.</p><p>It shut.</p>").text
        == "The <iframe> tag broke.\n\nIt shut."
    )


def test_a_titles_entities_are_resolved():
    assert (
        one(text=LEAD, title="Mayor&#8217;s R&D aide &amp; son").title == "Mayor’s R&D aide & son"
    )


def test_the_description_stands_in_for_a_missing_text():
    assert one(description=LEAD, content=None).text == LEAD
    assert one(description="A teaser.", content=LEAD).text == LEAD


@pytest.mark.parametrize("missing", [None, float("nan"), NAType()], ids=["None", "NaN", "NA"])
@pytest.mark.parametrize("function", [main_event, summarize])
def test_missing_values(function, missing):
    assert function(LEAD, title=missing, language=missing) == function(LEAD)
    with pytest.raises(RejectedError, match="empty_text"):
        function(missing)

import json
from pathlib import Path

import pytest
from mainevent.models.text.document import Document

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def articles():
    """The example articles by id."""
    lines = (EXAMPLES / "news.jsonl").read_text(encoding="utf-8").splitlines()
    return {article["id"]: article for article in map(json.loads, lines)}


@pytest.fixture(scope="session")
def documents(articles):
    return {
        name: Document.parse(article["text"], article["title"])
        for name, article in articles.items()
    }

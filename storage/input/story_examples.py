"""Reads stories with their reference summaries: records that list their articles' ids."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from ...models.errors import UsageError
from ...models.evaluation.example import Example
from .articles import Article, ArticleReader
from .examples import as_example, usable_articles
from .fields import Fields


class _StoryReader(ArticleReader):
    """Lets a story's record pass, though it has no text."""

    def find(self, plain: Fields, name: str) -> object:
        return (
            "-"
            if name == "text" and super().find(plain, "documents")
            else super().find(plain, name)
        )


def read_story_examples(
    inputs: Iterable[str], reader: ArticleReader, systems: Sequence[str]
) -> tuple[list[Example], list[Example]]:
    """The articles, and the stories that are made of them."""
    records = list(usable_articles(inputs, _StoryReader(**asdict(reader))))
    articles = [
        as_example(record, reader)
        for record in records
        if not reader.find(record.fields, "documents")
    ]
    by_id = {article.id: article for article in articles}
    stories = [
        _story(record, by_id, reader, systems)
        for record in records
        if reader.find(record.fields, "documents")
    ]
    return articles, stories


def _story(
    record: Article, by_id: dict[str, Example], reader: ArticleReader, systems: Sequence[str]
) -> Example:
    listed = reader.find(record.fields, "documents")
    ids = list(map(str, listed)) if isinstance(listed, list) else str(listed).split()
    if missing := [name for name in ids if name not in by_id]:
        raise UsageError(
            f"the story {record.id} has the article {missing[0]}, which is not in DATA"
        )
    members = tuple(by_id[name] for name in ids)
    return replace(
        as_example(record, reader, systems),
        text="\n\n".join(member.text for member in members),
        articles=members,
    )

"""The names under which inputs give an article's fields."""

from typing import Any

Fields = dict[str, Any]

# The first of these that a record fills is used.
USUAL_NAMES = {
    "text": ("text", "maintext", "articlebody", "articletext", "fulltext", "bodytext", "content", "body",
             "article", "document", "contenttext", "contenthtml", "description"),
    "id": ("id", "articleid", "docid", "guid", "uuid"),
    "title": ("title", "headline"),
    "url": ("url", "link", "uri", "weburl"),
    "source": ("source", "publisher", "publication", "outlet", "sourcename", "sourcedomain"),
    "published": ("published", "publishedat", "datepublished", "datepublish", "publishdate", "publisheddate",
                  "publicationdate", "pubdate", "date", "timestamp"),
    "language": ("language", "lang"),
    "summary": ("summaries", "summary", "references", "reference", "highlights", "abstract", "target"),
    "main_event": ("mainevent",),
    "story": ("story", "storyid", "cluster"),
    "documents": ("documents",),
    "offsets": ("offsets",),
    "labels": ("labels",),
}  # fmt: skip


def plain_name(name: str) -> str:
    """Case, spaces, "_" and "-" do not count."""
    return "".join(name.lower().replace("_", "").replace("-", "").split())


def by_plain_name(fields: Fields) -> Fields:
    return {plain_name(name): value for name, value in reversed(fields.items())}

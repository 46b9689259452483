"""Writes a finished output by hand, so that a test of the report decides each value."""

from collections import Counter, defaultdict
from datetime import UTC, datetime

from mainevent.storage.input.shards import canonical_url
from mainevent.storage.input.units import Slice
from mainevent.storage.output.dataset import Dataset
from mainevent.storage.output.folder import Folder
from mainevent.storage.output.layout import part_name
from mainevent.storage.output.manifest import Counts, Manifest, Receipt, Stories, Timings, UnitEntry

HOSTILE = (
    "\"'></title></script><script>window.hit = 1</script><svg onload='window.hit = 1'>{{ 7 * 7 }}"
)


def at(hour):
    return datetime(2026, 3, 9, hour, 30, tzinfo=UTC)


def mention(name, is_subject=False):
    return {"name": name, "kind": "person", "count": 1, "is_subject": is_subject}


def article(text, **columns):
    """A row of `events` and `links`. A story's first article leads it, and may give its columns."""
    return {"main_event": text, "summary": text, "language": "en", "mentions": []} | columns


def write_night(out, articles):
    rows = [
        {"id": f"id-{number}", "shard": "feed", "record": number, "story_id": f"s{number}"} | each
        for number, each in enumerate(articles)
    ]
    members = defaultdict(list)
    for row in rows:
        members[row["story_id"]].append(row)
    stories = [
        lead
        | {
            "headline": lead.get("title") or lead["main_event"],
            "lead_id": lead["id"],
            "size": 1 + len(others),
            "summary_sentences": [
                row | {"text": text}
                for row in (lead, *others)
                for text in row.get("quoted", [row["main_event"]] if row is lead else [])
            ],
        }
        for lead, *others in members.values()
    ]
    dataset = Dataset(Folder(canonical_url(str(out))))
    for table, content in {"events": rows, "links": rows, "stories": stories}.items():
        dataset.write_part(part_name(table, 0), dataset.table_of(table, content))
    languages = Counter(filter(None, (row["language"] for row in rows)))
    receipt = Receipt(Counts(len(rows), len(rows), languages=languages), Counter())
    manifest = Manifest(
        written_by="mainevent",
        run="",
        timings=Timings(at(23)),
        settings={"abstract": None},
        units=[UnitEntry(0, [Slice("feed", 0, len(rows))], "0.3.0", receipt)],
        stories=Stories([part_name("stories", 0), part_name("links", 0)], 0, len(stories)),
    )
    manifest.close(at(23))
    manifest.mark_done()
    dataset.write_manifest(manifest)

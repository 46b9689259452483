import json

from helpers import manifest, rows

FEED = """<?xml version="1.0"?><rss version="2.0"><channel><language>en-US</language><item>
<title>Incendio en el puerto</title><description>Un incendio destruyó el martes el almacén de grano
del puerto de Marlow, según informaron los bomberos de la ciudad.</description></item></channel></rss>"""


def test_the_manifest_counts_furniture_and_notices_by_name(cli, tmp_path, out):
    texts = [
        "By Ana Tell\nFire destroyed the town hall on Monday. Photo: AP",
        "By Tomas Weir\nA storm sank six trawlers.",
        "[Removed]",
    ]
    path = tmp_path / "night.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    cli("run", path, "-o", out, "--no-abstract", "--no-stories")
    counts = manifest(out)["counts"]
    assert counts["furniture"] == {"byline": 2, "credit": 1}
    assert counts["reject_reasons"] == {"placeholder": 1}
    assert rows(out)[0]["main_event"] == "Fire destroyed the town hall on Monday."


def test_an_item_in_another_language_than_its_feed_has_its_own(cli, tmp_path):
    path = tmp_path / "feed.rss"
    path.write_text(FEED, encoding="utf-8")
    assert json.loads(cli("extract", path, "--json").out)["language"] == "es"

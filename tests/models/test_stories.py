import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from mainevent.models.evaluation.bcubed import bcubed
from mainevent.models.stories import matching
from mainevent.models.stories.collection import Collection
from mainevent.models.stories.grouping import group, group_signatures
from mainevent.models.stories.signature import SIGNATURE, sign
from mainevent.models.text.document import Document

DAY = datetime(2026, 3, 9, tzinfo=UTC)


def prose(generator, topic, sentences=12, share=0.5):
    """Invented words, of which a share are the topic's own."""

    def word():
        return (
            f"t{topic}x{generator.randrange(25)}"
            if generator.random() < share
            else f"w{generator.randrange(20_000)}"
        )

    return " ".join(f"The {' '.join(word() for _ in range(15))}." for _ in range(sentences))


def signed(texts, title=None, day=DAY):
    return [
        sign(Document.parse(text, title, "en"), str(number), day)
        for number, text in enumerate(texts)
    ]


def collection_of(signatures):
    return Collection.read(lambda: [np.frombuffer(b"".join(signatures), SIGNATURE)])


@pytest.fixture(scope="module")
def night():
    generator = random.Random(0)
    topics = [topic for topic in range(80) for _ in range(generator.choice([1, 1, 2, 5, 30]))]
    texts = [
        f"President Halden spoke in Selda on Monday. {prose(generator, topic)}" for topic in topics
    ]
    return signed(texts, "President Halden"), topics


def test_bcubed_by_hand():
    assert bcubed("aaab", "xxyy") == pytest.approx((2 / 3, 3 / 4, 12 / 17))


def test_the_examples_form_their_two_stories(articles, documents):
    stories = group_signatures([sign(documents[name], name, None) for name in articles]).stories
    assert bcubed(stories.tolist(), [name.partition("-")[0] for name in articles]).f == 1


def test_a_name_in_every_article_chains_nothing_and_costs_few_comparisons(night):
    signatures, topics = night
    assert bcubed(group_signatures(signatures).stories.tolist(), topics).f == 1
    same = collection_of(signed(["President Halden spoke in Selda on Monday."] * 3000))
    assert sum(pairs.shape[1] for pairs in matching._candidates(same, 0, 1)) < 60 * 3000
    assert (
        len(
            set(
                group(
                    lambda: same, lambda: matching.find_matches(same), np.zeros(3000, np.uint64)
                ).originals
            )
        )
        == 1
    )


def test_an_article_on_two_stories_does_not_join_them():
    generator = random.Random(0)
    texts = [prose(generator, topic) for topic in [0] * 4 + [1] * 4] + [
        f"{prose(generator, 0, 3)} {prose(generator, 1, 4)}"
    ]
    assert bcubed(group_signatures(signed(texts)).stories[:8].tolist(), [0] * 4 + [1] * 4).f == 1


def test_a_loose_likeness_needs_close_dates():
    generator = random.Random(0)
    one, other = (prose(generator, 0, share=0.25) for _ in range(2))
    found = [
        len(
            set(
                group_signatures(signed([one]) + signed([other], day=DAY + timedelta(days))).stories
            )
        )
        for days in (0, 300)
    ]
    assert found == [1, 2]


def test_neither_the_order_nor_the_shares_matter(night, monkeypatch):
    signatures, _ = night
    expected = group_signatures(signatures)
    monkeypatch.setattr(matching, "_ARTICLES_AT_ONCE", 50)
    order = np.random.default_rng(0).permutation(len(signatures))
    collection = collection_of([signatures[place] for place in order])
    shares = [matching.find_matches(collection, share, 3) for share in (2, 0, 1)]
    matches = matching.Matches(*map(np.hstack, zip(*shares, strict=True)))
    found = group(lambda: collection, lambda: matches, np.zeros(len(order), np.uint64))
    assert (found.stories == expected.stories[order]).all()
    assert (found.ranks == expected.ranks[order]).all()


def test_ids_pass_to_the_story_with_most_of_their_articles():
    generator = random.Random(0)
    collection = collection_of(signed([prose(generator, topic) for topic in (0, 0, 0, 0, 1, 1, 2)]))
    matches = matching.find_matches(collection)
    fresh = group(lambda: collection, lambda: matches, np.zeros(7, np.uint64)).stories
    taken = int(fresh[6])  # as if the last article had left the story that it founded
    stories = group(
        lambda: collection, lambda: matches, np.array([5, 7, 7, 0, taken, taken, taken], np.uint64)
    ).stories.tolist()
    assert stories[:6] == [7] * 4 + [taken] * 2
    assert stories[6] not in (0, 5, 7, taken)


CHANGES = {
    "byline": lambda text, _: f"By Ada Brenn, Harbour Wire\n\n{text}",
    "cut tail": lambda text, _: text[: len(text) * 2 // 5],
    "edits": lambda text, generator: " ".join(
        "new" if generator.random() < 0.04 else word for word in text.split()
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_copies_point_to_the_earlier_article_and_others_to_none(change):
    generator = random.Random(0)
    texts = [prose(generator, number // 5, 20) for number in range(100)]
    copies = signed(
        [CHANGES[change](text, generator) for text in texts],
        "Another title",
        DAY + timedelta(hours=1),
    )
    originals = group_signatures(signed(texts) + copies).originals.tolist()
    assert all(original in (place, place - 100) for place, original in enumerate(originals))
    assert len(set(originals)) <= 101


def test_a_shared_tail_or_notice_makes_no_copy():
    generator = random.Random(0)
    tail = prose(generator, 0, 40)
    signatures = signed([f"{prose(generator, topic, 5)} {tail}" for topic in (1, 2)])
    for title in ("Storm sinks six trawlers", "Central bank cuts rates"):
        signatures += signed(["This video needs a newer player. Try another device."], title)
    assert group_signatures(signatures).originals.tolist() == [0, 1, 2, 3]

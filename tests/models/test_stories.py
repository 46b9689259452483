import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from mainevent.models.evaluation.bcubed import bcubed
from mainevent.models.stories.assignment import assign, joined
from mainevent.models.stories.blocking import candidate_pairs
from mainevent.models.stories.clustering import Graph
from mainevent.models.stories.grouping import articles_of, group, nodes_in_memory
from mainevent.models.stories.ids import EARLIER_ID
from mainevent.models.stories.matching import match
from mainevent.models.stories.neighbours import NODE, nodes_of
from mainevent.models.stories.profiles import TermCounts, by_partition, profiles_of
from mainevent.models.stories.signature import sign, unpack
from mainevent.models.stories.weights import load_story_model
from mainevent.models.text.document import Document

DAY = datetime(2026, 3, 9, 8, tzinfo=UTC)
UNKNOWN = "source url mentions event_date event_latitude event_longitude wire_agency".split()


def prose(generator, topic, sentences=12, share=0.5):
    """Invented words, of which a share are the topic's own."""

    def spelled(number):
        return "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number))

    def word():
        if generator.random() < share:
            return f"t{spelled(topic)}x{spelled(generator.randrange(25))}"
        return f"w{spelled(generator.randrange(20_000))}"

    lines = (f"The {' '.join(word() for _ in range(15))}." for _ in range(sentences))
    return f"Then Z{spelled(topic)} {' '.join(lines)}"


def signed(texts, title=None, day=DAY):
    signatures = []
    for number, text in enumerate(texts):
        document = Document.parse(text, title, "en")
        event = {"id": number, "published": day, "main_event": document.sentences[0].clean}
        signatures.append(sign(document, dict.fromkeys(UNKNOWN) | event, has_time=True))
    return signatures


def stories_of(signatures, **options):
    return group(signatures, **options)["story"].tolist()


def originals_of(signatures):
    found = group(signatures)
    places = {digest: place for place, digest in enumerate(found["digest"].tolist())}
    return [places.get(each, place) for place, each in enumerate(found["duplicate_of"].tolist())]


@pytest.fixture(scope="module")
def night():
    generator = random.Random(0)
    topics = [topic for topic in range(80) for _ in range(generator.choice([1, 1, 2, 5, 30]))]
    topics += [80] * 100
    texts = [
        f"{prose(generator, topic, share=0.6)} President Halden spoke in Selda." for topic in topics
    ]
    return signed(texts, "President Halden"), topics


def test_bcubed_by_hand():
    assert bcubed("aaab", "xxyy") == pytest.approx((2 / 3, 3 / 4, 12 / 17))


def test_a_name_in_every_article_chains_nothing_and_a_large_story_stays_whole(night):
    signatures, topics = night
    assert bcubed(stories_of(signatures), topics).f > 0.99


def test_thousands_of_copies_cost_few_comparisons_and_have_one_original():
    signatures = signed(["President Halden spoke in Selda on Monday."] * 3000)
    profiles = profiles_of(unpack(signatures), TermCounts().add(unpack(signatures)))
    pairs = candidate_pairs(profiles, np.argsort(profiles["digest"]))
    assert sum(batch.shape[1] for batch in pairs) < 90 * 3000
    assert len(set(originals_of(signatures))) == 1


def test_widely_copied_reports_do_not_crowd_each_other_out():
    generator = random.Random(0)
    texts = [text for _ in range(12) for text in [prose(generator, 0, share=0.7)] * 15]
    assert len(set(stories_of(signed(texts)))) == 1


def test_an_article_on_two_stories_does_not_join_them():
    generator = random.Random(0)
    texts = [prose(generator, topic) for topic in [0] * 4 + [1] * 4]
    texts.append(f"{prose(generator, 0, 3)} {prose(generator, 1, 4)}")
    assert bcubed(stories_of(signed(texts))[:8], [0] * 4 + [1] * 4).f == 1


def test_a_topic_in_the_news_every_day_is_no_story_of_months():
    generator, days = random.Random(0), np.arange(700)
    signatures = [signed([prose(generator, 0)], day=DAY + timedelta(int(day)))[0] for day in days]
    stories = np.array(stories_of(signatures))
    assert max(np.ptp(days[stories == story]) for story in set(stories)) < 60


@pytest.mark.parametrize("partitions", [2, 7, 100])
def test_neither_the_order_nor_the_partitions_matter(night, partitions):
    signatures, model = unpack(night[0]), load_story_model()
    expected = nodes_in_memory(signatures, model)
    shuffled = np.random.default_rng(0).permutation(signatures)
    edges = [
        match(own, model.pairs, partition, partitions)
        for partition, own in by_partition(
            profiles_of(shuffled, TermCounts().add(shuffled)), partitions
        )
    ]
    articles = articles_of(signatures, 0, np.arange(len(signatures)), 0)
    assert (nodes_of(articles, np.concatenate(edges), model.crowding) == expected).all()


def test_the_lone_worker_reads_little_and_counts_past_100_million():
    assert NODE.itemsize + EARLIER_ID.itemsize < 150
    last = 200_000_000 - 1
    labels = np.lib.stride_tricks.as_strided(np.array([last]), (last + 1,), (0,))

    class Identity:
        __len__, __getitem__ = labels.__len__, staticmethod(np.asarray)

    graph = Graph(np.array([last, last - 1]), np.array([last - 1, last]), np.ones(2, np.float32))
    assert [each.tolist() for each in graph.between(Identity())] == [[last - 1], [last], [2]]


def test_ids_pass_to_the_story_with_most_of_their_articles():
    generator, model = random.Random(0), load_story_model()
    signatures = signed([prose(generator, topic) for topic in (0, 0, 0, 0, 1, 1, 2)])
    taken = stories_of(signatures)[6]  # as if the last article had left the story that it founded
    earlier = np.array([*enumerate([5, 7, 7, 0, taken, taken, taken])], EARLIER_ID)
    found = assign(nodes_in_memory(unpack(signatures), model), model.threshold, earlier)
    stories = found["story"][np.argsort(found["row"])].tolist()
    assert stories[:6] == [7] * 4 + [taken] * 2
    assert stories[6] not in (0, 5, 7, taken)


def test_earlier_stories_keep_their_ids_and_their_originals():
    generator = random.Random(0)
    texts = [prose(generator, topic) for topic in (0, 1, 1, 0, 2)]
    signatures = signed(texts) + signed(texts[1:2], day=DAY - timedelta(1))
    found = group(signatures, earlier_stories=[7, 8, 9, 0, 0, 0])
    assert found["story"][[0, 1, 2, 3, 5]].tolist() == [7, 8, 9, 7, 8]
    assert found["duplicate_of"][5] == found["digest"][1]
    assert found["is_told"][[3, 4, 5]].all()
    merged = joined(found, {int(found["story"][4]): 9})
    assert (merged["story"][4], merged["is_alone"].any()) == (9, False)


def test_a_large_story_is_told_from_its_newest_articles_too():
    generator = random.Random(0)
    signatures = signed([prose(generator, 0, share=0.7) for _ in range(40)])
    signatures += signed([prose(generator, 0, share=0.6)], day=DAY + timedelta(hours=9))
    found = group(signatures)
    assert (found["is_told"].sum(), found["is_told"][-1]) == (10, True)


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
    copies = [CHANGES[change](text, generator) for text in texts]
    originals = originals_of(
        signed(texts) + signed(copies, "Another title", DAY + timedelta(hours=1))
    )
    assert all(original in (place, place - 100) for place, original in enumerate(originals))
    assert len(set(originals)) <= 101


def test_a_shared_tail_or_notice_makes_no_copy():
    generator = random.Random(0)
    tail = prose(generator, 0, 40)
    signatures = signed([f"{prose(generator, topic, 5)} {tail}" for topic in (1, 2)])
    for title in ("Storm sinks six trawlers", "Central bank cuts rates"):
        signatures += signed(["This video needs a newer player. Try another device."], title)
    assert originals_of(signatures) == [0, 1, 2, 3]

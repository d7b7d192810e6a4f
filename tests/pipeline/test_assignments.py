"""Every post in its topic: what is stored, and what deletions do to it."""

import copy
from collections import Counter
from datetime import timedelta

import pytest
from msgspec.structs import replace

from streamd.demo import generate
from streamd.pipeline.calendar import to_ms
from streamd.pipeline.ingest import note_removals
from streamd.pipeline.replay import Replay
from streamd.pipeline.results import Results, span_of
from streamd.posts.post import Post, Removal
from streamd.store.memory import MemoryBackend
from tests.pipeline.rig import Rig, days

_GENERATED = list(generate(days=9, per_day=300))
FIRST = next(post for post in _GENERATED[::-1] if "Berlin" in post.text and not post.repost_of)
FIRST = Post("first", FIRST.created_at, f"{FIRST.text} wow", "writer")
_LATER = [FIRST.created_at + timedelta(milliseconds=n) for n in range(1, 4)]
FAMILY = [
    FIRST,
    Post("repost", _LATER[0], FIRST.text, "fan", repost_of="first", repost_of_user="writer"),
    Post("repeat", _LATER[1], FIRST.text, "parrot"),
    Post("echo", _LATER[2], FIRST.text, "parrot2", repost_of="elsewhere", repost_of_user="stranger"),
]
STREAM = sorted([*_GENERATED, *FAMILY, FAMILY[2]], key=lambda post: post.created_at)
NOW_MS = to_ms(STREAM[-1].created_at)


class Watched(MemoryBackend):
    def __init__(self):
        super().__init__()
        self.read = []

    def get(self, key):
        self.read.append(key)
        return super().get(key)

    def items(self, key, start=0, stop=None):
        self.read.append(key)
        return super().items(key, start, stop)

    def reads(self, name):
        return sum(f":{name}:" in key for key in self.read)


def closed(notices=(), **options):
    rig = Rig(**options)
    note_removals(rig.store, notices, NOW_MS)
    for partition in rig.partitions:
        rig.send(STREAM[partition :: len(rig.partitions)], partition)
    rig.silence()
    return rig


def served(rig):
    """Every stored assignment, once each topic's counts are seen to be theirs."""
    results, rows = Results(rig.store), []
    for result in results.shown():
        for place, topic in enumerate(result.topics):
            if kept := results.shown_posts(span_of(result).start_ms, place):
                own = list(kept[1].assignments(topic))
                assert Counter(row.is_copy for row in own) == Counter(
                    {False: topic.posts, True: topic.copies}
                )
                assert {example.id for example in topic.examples} <= {row.id for row in own}
                rows += own
    return rows


def family(rows):
    return {row.id: row.is_copy for row in rows if row.id in {post.id for post in FAMILY}}


def sizes(results):
    return [(t.posts, t.copies, t.authors) for result in results for t in result.topics]


def test_each_post_is_there_once_with_the_copies_of_its_text():
    rows = served(closed())

    assert len({row.id for row in rows}) == len(rows)
    assert family(rows) == {"first": False, "repost": True, "repeat": True, "echo": True}
    assert len({(row.topic, row.story, row.score) for row in rows if row.id in family(rows)}) == 1


@pytest.mark.parametrize("early", [False, True])
def test_replay_gives_what_the_store_has_however_posts_are_partitioned(early):
    rig, rows = closed(partitions=3, live__interval="6h"), []

    list(Replay(rig.settings, rig.wall_ms, early=early, assign=rows.extend).run([STREAM]))

    assert rows
    assert rows == served(rig)


@pytest.mark.parametrize(
    ("notice", "left"),
    [
        (Removal("post", "first"), {"repeat": False, "echo": True}),
        (Removal("user", "writer"), {"repeat": False, "echo": True}),
        (Removal("user", "parrot"), {"first": False, "repost": True, "echo": True}),
        (Removal("post", "elsewhere"), {"first": False, "repost": True, "repeat": True}),
        (Removal("user", "stranger"), {"first": False, "repost": True, "repeat": True}),
    ],
)
def test_a_deleted_post_is_left_out_whenever_its_notice_comes(notice, left):
    before, after = closed([notice]), closed()
    note_removals(after.store, [notice], NOW_MS)

    assert family(served(before)) == left
    assert served(after) == served(before)
    assert sizes(Results(after.store).shown()) == sizes(before.output) != sizes(after.output)
    after.closer.apply_removals()
    assert served(after) == served(before)
    assert sizes(Results(after.store).shown()) == sizes(before.output)


def test_a_text_that_loses_every_post_counts_no_more():
    rig = closed()
    note_removals(rig.store, [Removal("post", post.id) for post in FAMILY], NOW_MS)

    assert family(served(rig)) == {}
    (posts, copies, authors), shown = sizes(rig.output[-1:])[0], Results(rig.store).shown()
    assert sizes(shown[-1:])[0] == (posts - 1, copies - 3, authors - 1)


@pytest.mark.parametrize("deleted", ["a post", "the examples", "the whole topic"])
@pytest.mark.parametrize("upset", ["redelivery", "crash", "recount"])
def test_a_deletion_publishes_nothing_again(deleted, upset):
    rig = Rig()
    rig.send(STREAM)
    before_closing = copy.deepcopy(rig.store.backend)
    rig.silence()
    topic = rig.output[-1].topics[0]
    everyone = {row.id for row in served(rig) if row.topic == topic.id}
    ids = {"a post": {"repeat"}, "the examples": {e.id for e in topic.examples}}.get(deleted, everyone)

    rig.restart({"crash": before_closing, "recount": MemoryBackend()}.get(upset))
    note_removals(rig.store, [Removal("post", post_id) for post_id in ids], NOW_MS)
    rig.send({"redelivery": STREAM[-400:], "recount": STREAM}.get(upset, []))

    assert rig.silence() + rig.tick(rig.partitions, wait=timedelta(hours=1)) == []
    rig.closer.apply_removals()
    left = {row.id for row in served(rig) if row.topic == topic.id}
    assert left <= everyone - ids
    assert bool(left) == (deleted != "the whole topic")
    assert Results(rig.store).shown()[-1].topics[0].label == topic.label


def test_a_recount_that_has_lost_a_notice_brings_no_post_back():
    rig = closed([Removal("post", "repeat")])

    rig.restart(MemoryBackend())
    rig.send(STREAM)

    assert rig.silence() == []
    assert "repeat" not in family(served(rig))


def test_a_late_post_is_still_published_after_a_deletion():
    rig = closed()
    note_removals(rig.store, [Removal("post", "repeat")], NOW_MS)
    rig.send([replace(FAMILY[2], id="late")])
    rig.silence()

    assert [revision for _, revision in rig.tick(rig.partitions, wait=timedelta(hours=1))] == [2]
    assert {"late", "repeat"} & {row.id for row in served(rig)} == {"late"}


def test_a_result_recalled_from_the_output_has_no_posts():
    rig = closed()

    rig.restart(MemoryBackend())

    assert sizes(Results(rig.store).shown()) == sizes(rig.output)
    assert served(rig) == []


def test_a_page_view_reads_posts_only_for_a_notice_that_concerns_them_and_then_once():
    rig = closed(backend=(backend := Watched()))
    results = Results(rig.store)

    results.shown()
    assert (backend.reads("posts"), backend.reads("fingerprints")) == (0, 0)
    note_removals(rig.store, [Removal("post", "in no topic")], NOW_MS)
    results.shown()
    rig.closer.apply_removals()
    assert backend.reads("posts") == 0
    note_removals(rig.store, [Removal("post", "repeat")], NOW_MS)
    assert results.shown() == results.shown()
    assert backend.reads("posts") == 1


def test_posts_expire_with_their_result():
    rig = closed(output__retention="1d")
    assert rig.store.backend.keys("*:posts:*")

    rig.send(days(*range(15, 31)))
    rig.tick()

    assert rig.store.backend.keys("*:posts:*") + rig.store.backend.keys("*:fingerprints:*") == []


def test_posts_deleted_by_hand_stop_nothing():
    rig = closed()
    rig.store.backend.delete(rig.store.backend.keys("*:posts:*"))
    note_removals(rig.store, [Removal("post", "repeat")], NOW_MS)

    rig.closer.apply_removals()

    assert served(rig) == []

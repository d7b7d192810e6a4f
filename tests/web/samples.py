"""Made-up results, and a stand-in for the daemon that holds them."""

from datetime import UTC, datetime, timedelta

from streamd.errors import UnavailableError
from streamd.message import Concept, Example, PostTotals, QuietStory, SliceResult, Span, Topic, Word
from streamd.pipeline.provisional import LiveUpdate
from streamd.service.metrics import Metrics
from streamd.service.status import OpenSlice, Status, StoreSize

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
START = datetime(2025, 3, 1, tzinfo=UTC)


def topic(
    label, story=None, posts=40, concept="event", texts=("One", "Two", "Three"), since=None, related=()
):
    """`since` is the day on which a continuing story began."""
    return Topic(
        id="",
        story=story or label.lower(),
        story_start=START + (since or 0) * DAY,
        story_status="new" if since is None else "continuing",
        label=label,
        weight=0.5,
        words=[Word(word=word, weight=0.1) for word in label.split()],
        concepts=[Concept(concept=concept, score=0.8, terms=label.split()[:1])],
        posts=posts,
        expected_posts=1.5,
        authors=posts - 1,
        copies=7,
        strength=1234.4,
        coherence=2.5,
        examples=[Example(id=f"post-{n}", created_at=START, text=text) for n, text in enumerate(texts)],
        related=list(related),
    )


def result(number, *topics, length=DAY, start=START, status="final", history=10, volume=1.0, quiet=None):
    start += number * length
    ids = (f"{start:%Y-%m-%dT%H:%M:%SZ}/{rank}" for rank in range(1, len(topics) + 1))
    closed = SliceResult(
        slice=Span(start=start, end=start + length),
        status=status,
        revision=1,
        history_slices=history,
        posts=PostTotals(counted=1000, duplicate=200, empty=34),
        usual_posts=1234 / volume,
        volume=volume,
        quiet_stories=[QuietStory(story=story, posts=posts) for story, posts in (quiet or {}).items()],
        topics=[each.model_copy(update={"id": name}) for each, name in zip(topics, ids, strict=True)],
    )
    return LiveUpdate.of(closed, as_of=start + length / 2, changed=[]) if status == "provisional" else closed


VOLCANO = "2025-03-03T00:00:00Z/1"


def five_days():
    return [
        result(0, status="warming_up", history=2),
        result(1),
        result(2, topic("Volcano erupts", VOLCANO, 100), topic("Café Straße", concept="place")),
        result(3, topic("Ash cloud", VOLCANO, 25, since=2), topic("北京 地震", concept="city")),
        result(4, topic("Marathon record", concept="race"), status="provisional"),
    ]


def a_story_with_a_lull():
    return [
        result(0),
        result(1, topic("Judge nominated", "judge", 400), quiet={"expired": 9}),
        result(2, quiet={"judge": 112}),
        result(3),
        result(4, topic("Hearing opens", "judge", 250, since=1)),
        result(5, topic("Court packing", "court", 60, related=["judge", "expired"]), quiet={"judge": 30}),
        result(6, volume=11.2),
    ]


def status(open_day=None, lag=0):
    starts = [] if open_day is None else [START + open_day * DAY]
    return Status(
        watermark=None,
        lag=lag,
        last_close=None,
        partitions=[],
        open_slices=[OpenSlice(start=start, end=start + DAY, posts=321) for start in starts],
        due_slices=0,
        closed_slices=[],
        store=StoreSize(posts_bytes=0, history_bytes=0, redis_used_bytes=0, redis_limit_bytes=0),
    )


class Source:
    def __init__(self, results):
        self.metrics, self.kept_posts = Metrics(), None
        self.held, self.known, self.troubles, self.stuck_roles = results, status(), {}, []

    def results(self):
        if "monitor" in self.troubles:
            raise UnavailableError(self.troubles["monitor"])
        return self.held

    def posts(self, start_ms, place):
        return self.kept_posts

    def status(self):
        return self.known

    def problems(self):
        return self.troubles

    def stuck(self):
        return self.stuck_roles

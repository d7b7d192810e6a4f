"""What subscribers have been told. The output topic, not Redis, is the authority on that."""

from collections.abc import Iterable

from streamd.message import SliceResult, Topic
from streamd.pipeline.calendar import Calendar, Slice
from streamd.pipeline.results import span_of

_MAY_DIFFER = {"revision", "novelty", "topics", "quiet_stories"}


class Published:
    def __init__(self, calendar: Calendar, retention_ms: int, messages: Iterable[SliceResult] = ()) -> None:
        self._calendar = calendar
        self._retention_ms = max(retention_ms, calendar.history_span_ms)
        self._reported: list[Slice] = []
        """The stretches of time that results cover. Neighbours are joined, so that this does not grow."""
        self._newest_ms: int | None = None
        self.latest: dict[int, SliceResult] = {}
        """The highest revision of each slice within the retention."""
        for message in messages:
            self.add(message)

    def add(self, message: SliceResult) -> None:
        span = span_of(message)
        touching = [
            span,
            *(t for t in self._reported if t.start_ms <= span.end_ms and span.start_ms <= t.end_ms),
        ]
        joined = Slice(min(t.start_ms for t in touching), max(t.end_ms for t in touching))
        self._reported = [*(told for told in self._reported if told not in touching), joined]
        self.latest[span.start_ms] = message
        if self._newest_ms is None or span.start_ms > self._newest_ms:
            self._newest_ms = span.start_ms
            oldest_ms = self._calendar.oldest_revisable(span.start_ms).start_ms - self._retention_ms
            for start_ms in [start_ms for start_ms in self.latest if start_ms < oldest_ms]:
                del self.latest[start_ms]

    def is_old_news(self, span: Slice) -> bool:
        """Whether a slice's time was reported, and left the revision window, before a recount."""
        if (
            self._newest_ms is None
            or span.start_ms >= self._calendar.oldest_revisable(self._newest_ms).start_ms
        ):
            return False
        return any(told.start_ms < span.end_ms and span.start_ms < told.end_ms for told in self._reported)

    def next_revision(self, result: SliceResult) -> int:
        before = self.latest.get(span_of(result).start_ms)
        return before.revision + 1 if before else 1

    def has_told(self, result: SliceResult, withheld: int) -> SliceResult | None:
        """The published message that makes this result needless.

        It says the same, or would but for deleted posts, or it rests on more. `withheld` is how many
        topics the result lacks because their posts were deleted.
        """
        before = self.latest.get(span_of(result).start_ms)
        if before is None or before.slice != result.slice:
            return None
        same = before == result.model_copy(update={"revision": before.revision})
        rests_on_more = (
            before.posts.total > result.posts.total or before.history_slices > result.history_slices
        )
        return before if same or rests_on_more or differ_by_deletions(before, result, withheld) else None


def differ_by_deletions(before: SliceResult, after: SliceResult, withheld: int) -> bool:
    """Whether the model found the same in both, and their topics lack different posts."""
    old, new = ({_finding(t): (t.posts, t.copies) for t in result.topics} for result in (before, after))
    return (
        old != new
        and new.keys() <= old.keys()
        and len(old) - len(new) <= withheld
        and before.model_dump(exclude=_MAY_DIFFER) == after.model_dump(exclude=_MAY_DIFFER)
    )


def _finding(topic: Topic) -> tuple[object, ...]:
    """What no deletion changes, since a deleted post still counts in the model."""
    return topic.story, topic.weight, topic.expected_posts, topic.strength, topic.coherence

"""Closes slices, revises them, and lets them expire. docs/guarantees.md walks through the steps."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from streamd.message import SliceResult
from streamd.pipeline import schedule
from streamd.pipeline.analysis import Analyst
from streamd.pipeline.calendar import Calendar, Slice
from streamd.pipeline.loading import StoredSlice
from streamd.pipeline.members import NO_POSTS, TopicPosts
from streamd.pipeline.provisional import LiveUpdate, Provisional, live_key
from streamd.pipeline.published import Published, differ_by_deletions
from streamd.pipeline.removals import Removals
from streamd.pipeline.results import KeptResult, Results, span_of
from streamd.pipeline.schedule import Horizon, States
from streamd.pipeline.stories import match_stories
from streamd.pipeline.summary import Summary
from streamd.section import milliseconds
from streamd.settings import Settings
from streamd.store.backend import Write
from streamd.store.state import ClosedSlice
from streamd.store.store import Store

Publish = Callable[[Sequence[SliceResult]], None]
"""Sends all of the messages or none, and returns once subscribers have them."""


@dataclass(frozen=True)
class Closing:
    slice: Slice
    published: SliceResult | None
    """None if subscribers already had it."""
    incomplete: bool
    posts: Sequence[TopicPosts] | None
    """Those of each topic, if the closer hands them over."""


class Closer:
    """One turn as the closer. Any method raises StoreChangedError once another has taken over."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        name: str,
        publish: Publish,
        *,
        posts: Literal["store", "hand over", "skip"] = "store",
    ) -> None:
        """Takes over from the closer before. `posts` says what becomes of each topic's posts."""
        self._store, self._publish, self._posts = store, publish, posts
        self._calendar = Calendar(settings.slice)
        self._retention_ms = milliseconds(settings.output.retention)
        self._analyst = Analyst(settings, store)
        self._results, self._removals = Results(store), Removals(store)
        self._published = Published(self._calendar, self._retention_ms)
        self._outdated_since_ms: int | None = None
        self.ledger = store.update(store.ledger(), closer=name)
        self.counts = store.counts(self.ledger)

    def recall(self, messages: Iterable[SliceResult]) -> None:
        """Learn what earlier closers published, and put back any result that the store has lost."""
        self._published = Published(self._calendar, self._retention_ms, messages)
        stored = {kept.slice.start_ms: kept.message.revision for kept in self._results.between(self.ledger)}
        # Without their examples: the notices that removed some of them may be lost as well.
        self._keep(
            KeptResult(message).showing_only(set())
            for start_ms, message in self._published.latest.items()
            if stored.get(start_ms, 0) < message.revision
        )

    def advance(
        self, states: States, idle: Collection[int], horizon: Horizon, wall_ms: int
    ) -> Iterator[Closing]:
        """Do all that is due, yielding after each close. `states` must not be older than `horizon`."""
        if schedule.is_recounting(states, idle, self.ledger):
            return
        until_ms = horizon.close_until_ms
        for span in [] if until_ms is None else schedule.due(states, self.ledger, self._calendar, until_ms):
            yield from self._revise(list(states))
            closing = self.close(span, list(states))
            watermark_ms = horizon.watermark_ms or self.ledger.watermark_ms
            self.ledger = self._store.update(self.ledger, last_close_ms=wall_ms, watermark_ms=watermark_ms)
            yield closing
            yield from self._retire(list(states), horizon.watermark_ms)
        if self._is_time_to_revise(states, wall_ms):
            yield from self._revise(list(states))
        yield from self._retire(list(states), horizon.watermark_ms)

    def close(self, span: Slice, partitions: Sequence[int], *, always_publish: bool = False) -> Closing:
        states = self.counts.states(partitions)
        stored = StoredSlice(self.counts, states, span)
        incomplete = schedule.is_incomplete(span, states)
        result, published, posts = None, None, None
        if always_publish or span.start_ms in self.ledger.closed or not self._published.is_old_news(span):
            result, published = self._announce(stored, always_publish)
        if result and self._posts == "hand over":
            result, posts = KeptResult(result.message, result.removed_by), result.posts
        usable = len(stored.settled.posts.rows) and not incomplete
        packed = stored.settled.sealed.to_bytes() if usable else b""
        self._record(
            span, self.counts.seal(span.start_ms, len(stored.settled.arrivals), packed), result, partitions
        )
        return Closing(span, published, incomplete, posts)

    def apply_removals(self) -> None:
        """Take newly removed posts out of the stored results."""
        removed, filing = self._removals.filing()
        if filing:
            self._keep(self._results.cleaned(self.ledger, removed))
            self.ledger = self._store.update(self.ledger, filing)

    def _announce(self, stored: StoredSlice, always: bool) -> tuple[KeptResult | None, SliceResult | None]:
        """Publish a slice's result unless it is needless. Returns what to store, and what was published."""
        summary = self._analyst.summary(self.ledger, stored)
        if not always and (told := self._published.has_told(summary.message, summary.withheld)):
            return self._as_told(told, summary, stored), None
        result = stored.kept(summary.message)
        if self._posts != "skip":
            result = result.with_posts(stored.with_ids(summary.members))
        result = result.without(self._removals.new())  # notices that came while it was being computed
        result = result.with_fields(revision=self._published.next_revision(result.message))
        self._publish([*self._last_live_update(result.message), result.message])
        self._published.add(result.message)
        return result, result.message

    def _as_told(self, told: SliceResult, summary: Summary, stored: StoredSlice) -> KeptResult | None:
        """A published message with its posts, less those deleted since. None if these are not its posts."""
        found = summary.message.model_copy(update={"revision": told.revision})
        if found != told and not differ_by_deletions(told, found, summary.withheld):
            return None
        by_story = dict(zip((t.story for t in found.topics), stored.with_ids(summary.members), strict=True))
        posts = [by_story.get(topic.story, NO_POSTS) for topic in told.topics]
        # More posts than were published: Redis has lost their notices, and they must not come back.
        if any(len(own.ids) > t.posts + t.copies for own, t in zip(posts, told.topics, strict=True)):
            return None
        return stored.kept(told).with_posts(posts).without(self._removals.all())

    def _last_live_update(self, final: SliceResult) -> list[LiveUpdate]:
        if (provisional := Provisional.load(self._store, span_of(final))) is None:
            return []
        return [provisional.last_update(final, match_stories(provisional.seen.topics, final.topics))]

    def _record(
        self, span: Slice, entry: ClosedSlice, result: KeptResult | None, partitions: Sequence[int]
    ) -> None:
        ledger, states = self.ledger, self.counts.states(partitions)
        # Later slices rest on this one, through their history and their stories.
        later = {
            start: replace(old, posts=None) for start, old in ledger.closed.items() if start > span.start_ms
        }
        results, writes = self._results.keeping(ledger, [result] if result else [])
        self.ledger = self._store.update(
            ledger,
            [*writes, Write("delete", live_key(self._store, span))],
            results=results,
            closed=ledger.closed | later | {span.start_ms: entry},
            closed_until_ms=max(span.end_ms, ledger.closed_until_ms or span.end_ms),
            read_to={partition: (state.topic_id, state.offset) for partition, state in states.items()},
        )
        if (replaced := ledger.closed.get(span.start_ms)) and replaced.digest != entry.digest:
            self.counts.unseal(span.start_ms, replaced)

    def _is_time_to_revise(self, states: States, wall_ms: int) -> bool:
        """Late posts are gathered for a while, so that a trickle of them makes one revision."""
        if not schedule.outdated(states, self.ledger, self._calendar):
            self._outdated_since_ms = None
            return False
        self._outdated_since_ms = self._outdated_since_ms or wall_ms
        return wall_ms - self._outdated_since_ms >= milliseconds(self._calendar.settings.idle)

    def _revise(self, partitions: Sequence[int]) -> Iterator[Closing]:
        if outdated := schedule.outdated(self.counts.states(partitions), self.ledger, self._calendar):
            later = (self._calendar.at(start) for start in self.ledger.closed if start > outdated[0].start_ms)
            for span in sorted({*outdated, *later}):
                yield self.close(span, partitions)
        self._outdated_since_ms = None

    def _retire(self, partitions: Sequence[int], watermark_ms: int | None) -> Iterator[Closing]:
        """Move the revision window: refuse posts for the slices that leave it, settle them, then delete."""
        floor_ms, closed_until_ms = self.ledger.floor_ms, self.ledger.closed_until_ms
        if watermark_ms is not None and closed_until_ms is not None:
            settled_ms = min(watermark_ms, closed_until_ms + milliseconds(self._calendar.settings.grace))
            reached_ms = self._calendar.oldest_revisable(settled_ms).start_ms
            if floor_ms is None or reached_ms > floor_ms:
                self._set_floors(partitions, reached_ms, drop=False)
                outdated = schedule.outdated(self.counts.states(partitions), self.ledger, self._calendar)
                if outdated and outdated[0].start_ms < reached_ms:
                    yield from self._revise(partitions)
                self._expire(floor_ms := reached_ms)
        if floor_ms is not None:
            self._set_floors(partitions, floor_ms, drop=True)

    def _set_floors(self, partitions: Sequence[int], floor_ms: int, *, drop: bool) -> None:
        for partition in partitions:
            while True:  # a worker may commit between the read and the swap
                old = self.counts.state(partition)
                new = replace(old, floor_ms=max(floor_ms, old.floor_ms or floor_ms))
                if drop:
                    slices = {start: tally for start, tally in old.slices.items() if start >= floor_ms}
                    gaps = tuple(gap for gap in old.gaps if gap.until_ms is None or gap.until_ms >= floor_ms)
                    new = replace(new, slices=slices, gaps=gaps)
                if new == old or self.counts.commit(partition, old, new):
                    break

    def _expire(self, floor_ms: int) -> None:
        ledger, calendar = self.ledger, self._calendar
        needed_ms = min(earlier.start_ms for earlier in calendar.history(calendar.at(floor_ms)).values())
        newest_ms = max(ledger.closed)  # stays, because the next slice due is counted from it
        expired = {start: old for start, old in ledger.closed.items() if start < min(needed_ms, newest_ms)}
        results, writes = self._results.expiry(ledger, min(needed_ms, floor_ms - self._retention_ms))
        self.ledger = self._store.update(
            ledger,
            writes + self._removals.expiry(needed_ms),
            floor_ms=floor_ms,
            results=results,
            closed={start: entry for start, entry in ledger.closed.items() if start not in expired},
        )
        for start_ms, entry in expired.items():
            self.counts.unseal(start_ms, entry)

    def _keep(self, kept: Iterable[KeptResult]) -> None:
        for result in kept:
            results, writes = self._results.keeping(self.ledger, [result])
            self.ledger = self._store.update(self.ledger, writes, results=results)

"""Drives the pipeline over posts in time order, in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from streamd.message import Assignment, SliceResult
from streamd.pipeline import schedule
from streamd.pipeline.calendar import Calendar, to_ms
from streamd.pipeline.clock import FUTURE_MS
from streamd.pipeline.closer import Closer
from streamd.pipeline.ingest import Ingester, note_removals
from streamd.pipeline.live import Lookout
from streamd.pipeline.meaning import open_store
from streamd.posts.post import Post, Removal
from streamd.section import milliseconds
from streamd.settings import Settings
from streamd.store.memory import MemoryBackend
from streamd.text.tokenizer import Tokenizer

_PARTITION = 0


class Replay:
    def __init__(
        self,
        settings: Settings,
        wall_ms: int,
        *,
        early: bool = False,
        assign: Callable[[Iterable[Assignment]], None] | None = None,
    ) -> None:
        """With `early`, the messages of the `.live` topic come out too, as if the posts were arriving now.

        `assign` is given each final result's assignments, just before that result comes out.
        """
        self._wall_ms, self._assign = wall_ms, assign
        self._calendar = Calendar(settings.slice)
        self._store = open_store(MemoryBackend(), settings)
        self._ingester = Ingester(self._calendar, Tokenizer(settings.text))
        self._outbox: list[SliceResult] = []
        self._closer = Closer(
            settings, self._store, "replay", self._outbox.extend, posts="hand over" if assign else "skip"
        )
        self._lookout = Lookout(settings, self._store) if early else None
        self._interval_ms = milliseconds(settings.live.interval)
        self.future_posts = 0
        """How many posts were left out for being dated in the future."""

    def run(
        self, batches: Iterable[Sequence[Post]], removals: Sequence[Removal] = ()
    ) -> Iterator[SliceResult]:
        note_removals(self._store, removals, self._wall_ms)
        for posts in self._between_looks(batches) if self._lookout else batches:
            self._ingest(posts)
            newest_ms = to_ms(posts[-1].created_at)
            if newest_ms <= self._wall_ms + FUTURE_MS:
                # The posts are sorted, so no earlier one can follow and there is no grace to wait for.
                yield from self._close(schedule.Horizon(newest_ms, newest_ms))
                yield from self._look(newest_ms)
        yield from self._close(schedule.Horizon(None, self._calendar.at(self._wall_ms + FUTURE_MS).end_ms))

    def _ingest(self, posts: Sequence[Post]) -> None:
        counts = self._closer.counts
        state = counts.state(_PARTITION)
        batch = self._ingester.prepare(counts, _PARTITION, state, posts, self._wall_ms)
        counts.commit(_PARTITION, state, batch.state, batch.segments)
        self.future_posts += len(batch.future)

    def _close(self, horizon: schedule.Horizon) -> Iterator[SliceResult]:
        states = self._closer.counts.states([_PARTITION])
        for closing in self._closer.advance(states, (), horizon, self._wall_ms):
            if self._assign and closing.published and closing.posts:
                topics = zip(closing.posts, closing.published.topics, strict=True)
                self._assign(chain.from_iterable(posts.assignments(topic) for posts, topic in topics))
            yield from self._outbox
            self._outbox.clear()

    def _look(self, newest_ms: int) -> Iterator[SliceResult]:
        if self._lookout:
            until_ms = min(self._next_look_ms(newest_ms), self._calendar.at(newest_ms).end_ms) - 1
            states = self._closer.counts.states([_PARTITION])
            if provisional := self._lookout.look(self._closer.ledger, states, until_ms):
                provisional.save(self._store)
                yield provisional.latest.message

    def _between_looks(self, batches: Iterable[Sequence[Post]]) -> Iterator[list[Post]]:
        intervals = groupby(
            chain.from_iterable(batches), lambda post: self._next_look_ms(to_ms(post.created_at))
        )
        return (list(posts) for _, posts in intervals)

    def _next_look_ms(self, time_ms: int) -> int:
        return (time_ms // self._interval_ms + 1) * self._interval_ms

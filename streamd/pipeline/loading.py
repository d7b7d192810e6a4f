"""Reads a slice and its history out of the store."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamd.arrays import Ints
from streamd.counts.merge import SettledSlice, settle
from streamd.counts.rows import PastSlice, starts_of
from streamd.counts.segment import SealedSlice, Segment
from streamd.keys import keys_of
from streamd.lazy import Lazy
from streamd.message import SliceResult
from streamd.pipeline.calendar import Calendar, Slice
from streamd.pipeline.encode import unpack_ids, unpack_texts
from streamd.pipeline.members import Members, TopicPosts
from streamd.pipeline.results import KeptResult
from streamd.pipeline.schedule import States
from streamd.store.state import ClosedSlice, Ledger
from streamd.store.store import Counts, StoreChangedError


class StoredSlice:
    """A slice that is open or in the revision window, so that its posts are still stored."""

    def __init__(self, counts: Counts, states: States, span: Slice) -> None:
        tallies = {
            p: state.slices[span.start_ms] for p, state in states.items() if span.start_ms in state.slices
        }
        self._homes = [
            (partition, index) for partition, tally in tallies.items() for index in range(tally.segments)
        ]
        segments = [
            Segment.from_bytes(packed)
            for partition, tally in tallies.items()
            for packed in counts.segments(partition, span.start_ms, 0, tally.segments)
        ]
        self._first_rows = starts_of([len(segment) for segment in segments])
        if self._first_rows[-1] < sum(tally.posts for tally in tallies.values()):
            raise StoreChangedError("posts left Redis while they were being read")
        arrivals = Segment.join(segments)
        del segments
        self.span = span
        self.settled: SettledSlice = settle(arrivals)
        self._counts = counts
        self._read_so_far: dict[int, tuple[list[str], list[str]]] = {}

    def read(self, rows: Ints) -> list[tuple[str, str]]:
        """The id and text of each of these distinct texts."""
        sources = self.settled.sources[rows]
        segments = np.searchsorted(self._first_rows, sources, "right") - 1
        posts: list[tuple[str, str]] = []
        for segment, row in zip(
            segments.tolist(), (sources - self._first_rows[segments]).tolist(), strict=True
        ):
            ids, texts = self._texts(segment)
            posts += zip(ids[row : row + 1], texts[row : row + 1], strict=True)
        self._check([post_id for post_id, _ in posts], sources)
        return posts

    def with_ids(self, topics: Sequence[Members]) -> list[TopicPosts]:
        """Reads each segment that holds a member once, and leaves its texts undecoded."""
        if not topics:
            return []
        rows = np.concatenate([members.rows for members in topics])
        order, ids = np.argsort(rows), np.empty(len(rows), object)
        for segment, places in enumerate(np.split(order, rows[order].searchsorted(self._first_rows[1:-1]))):
            if len(places):
                held = self._ids(segment)
                ids[places] = [held[row] for row in (rows[places] - self._first_rows[segment]).tolist()]
        self._check(ids.tolist(), rows)
        parts = np.split(ids, np.cumsum([len(members.rows) for members in topics[:-1]], dtype=np.int64))
        return [TopicPosts.of(members, part.tolist()) for members, part in zip(topics, parts, strict=True)]

    def kept(self, result: SliceResult) -> KeptResult:
        """A result of this slice, with the keys of the notices that would remove each of its examples."""
        ids = [example.id for topic in result.topics for example in topic.examples]
        arrivals, sources, keys = self.settled.arrivals, self.settled.sources, keys_of(ids)
        rows = sources[np.isin(arrivals.ids[sources], keys)]
        notices = np.column_stack(arrivals.removal_keys(rows)).tolist()
        by_key = dict(zip(arrivals.ids[rows].tolist(), notices, strict=True))
        known = {post: by_key[key] for post, key in zip(ids, keys.tolist(), strict=True) if key in by_key}
        return KeptResult(result, known).showing_only(set(known))

    def _check(self, ids: Sequence[str], rows: Ints) -> None:
        if not np.array_equal(keys_of(ids), self.settled.arrivals.ids[rows]):
            raise StoreChangedError("posts changed in Redis while they were being read")

    def _ids(self, segment: int) -> list[str]:
        read = self._read_so_far.get(segment)
        ids = read[0] if read else unpack_ids(self._packed_texts(segment))
        if len(ids) < self._first_rows[segment + 1] - self._first_rows[segment]:
            raise StoreChangedError("posts left Redis while they were being read")
        return ids

    def _packed_texts(self, segment: int) -> bytes:
        partition, index = self._homes[segment]
        return self._counts.texts(partition, self.span.start_ms, index)

    def _texts(self, segment: int) -> tuple[list[str], list[str]]:
        # An lru_cache of this method would make a cycle, and keep the whole slice until a collection.
        if segment not in self._read_so_far:
            self._read_so_far[segment] = unpack_texts(self._packed_texts(segment))
        return self._read_so_far[segment]


@dataclass(frozen=True)
class History(Lazy[PastSlice]):
    spans: Sequence[Slice]
    shares: Sequence[float]
    """How much of each slice is in it, by distinct texts: less than all for an early look."""


class SealedSlices:
    """Reads sealed slices, and holds on to small ones: ten closes, and every early look, use each."""

    _HELD_BYTES = 1 << 22

    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._held: dict[tuple[int, ClosedSlice], SealedSlice] = {}

    def history(self, counts: Counts, ledger: Ledger, span: Slice, until_ms: int | None = None) -> History:
        """A slice's history, each past slice cut at the same time of day as `until_ms` if that is given."""
        spans = {
            days_ago: earlier
            for days_ago, earlier in self._calendar.history(span).items()
            if earlier.start_ms in ledger.closed and ledger.closed[earlier.start_ms].pieces
        }
        past = {days_ago: (at.start_ms, ledger.closed[at.start_ms]) for days_ago, at in spans.items()}
        self._held = {name: sealed for name, sealed in self._held.items() if name in past.values()}
        shares: dict[int, float] = {}  # noted in passing, since a large slice is slow to load again

        def load(days_ago: int) -> PastSlice:
            sealed = self.load(counts, *past[days_ago])
            if until_ms is None:
                return PastSlice(sealed.rows, days_ago)
            rows = sealed.before(self._calendar.days_before(until_ms, days_ago))
            shares[days_ago] = len(rows) / len(sealed.rows)
            return PastSlice(rows, days_ago)

        def share(days_ago: int) -> float:
            if until_ms is not None and days_ago not in shares:
                load(days_ago)
            return shares.get(days_ago, 1.0)

        return History(load, list(past), list(spans.values()), Lazy(share, list(past)))

    def load(self, counts: Counts, start_ms: int, closed: ClosedSlice) -> SealedSlice:
        sealed = self._held.get((start_ms, closed)) or SealedSlice.from_bytes(counts.sealed(start_ms, closed))
        if closed.size_bytes <= self._HELD_BYTES:
            self._held[start_ms, closed] = sealed
        return sealed

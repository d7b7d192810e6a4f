"""Results as the store keeps them, for stories, the topic page and `status`."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec
import numpy as np

from streamd.arrays import Keys
from streamd.message import SliceResult
from streamd.pipeline.calendar import Slice, to_ms
from streamd.pipeline.kept_posts import KeptPosts, Receipt
from streamd.pipeline.members import Size, TopicPosts, withdrawn
from streamd.pipeline.removals import Removals
from streamd.store.backend import Write
from streamd.store.state import Ledger
from streamd.store.store import Store


class _Stored(msgspec.Struct):
    message: msgspec.Raw
    removed_by: dict[str, list[int]]
    receipt: Receipt | None = None


@dataclass(frozen=True)
class KeptResult:
    message: SliceResult
    removed_by: dict[str, list[int]] = field(default_factory=dict)
    """For each example's id, the removal keys that take it out."""
    receipt: Receipt | None = None
    """For its topics' posts, if the store has them."""
    posts: Sequence[TopicPosts] | None = None
    """Each topic's posts, only while they are on their way to the store."""

    @property
    def slice(self) -> Slice:
        return span_of(self.message)

    def without(self, removed: Keys) -> Self:
        """The result less removed examples, and any removed `posts`: the same object if there are none."""
        result = self
        if self.posts is not None:
            left = [posts.without(removed) for posts in self.posts]
            if any(after is not before for after, before in zip(left, self.posts, strict=True)):
                result = self.with_posts(left)
        if not len(removed) or not self.removed_by:
            return result
        hit = withdrawn(np.array(list(self.removed_by.values()), np.uint64), removed)
        if not hit.any():
            return result
        return result.showing_only(
            {post for post, gone in zip(self.removed_by, hit, strict=True) if not gone}
        )

    def with_posts(self, posts: Sequence[TopicPosts]) -> Self:
        return replace(self.with_sizes([own.members.size for own in posts]), posts=posts)

    def with_sizes(self, sizes: Sequence[Size]) -> Self:
        topics = zip(self.message.topics, sizes, strict=True)
        return self.with_fields(topics=[topic.model_copy(update=size._asdict()) for topic, size in topics])

    def showing_only(self, ids: set[str]) -> Self:
        topics = [
            topic.model_copy(
                update={"examples": [example for example in topic.examples if example.id in ids]}
            )
            for topic in self.message.topics
        ]
        removed_by = {post: keys for post, keys in self.removed_by.items() if post in ids}
        return replace(self.with_fields(topics=topics), removed_by=removed_by)

    def with_fields(self, **fields: object) -> Self:
        return replace(self, message=self.message.model_copy(update=fields))

    def to_bytes(self) -> bytes:
        message = msgspec.Raw(self.message.model_dump_json())
        return msgspec.json.encode(_Stored(message, self.removed_by, self.receipt))

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        stored = msgspec.json.decode(packed, type=_Stored)
        return cls(SliceResult.model_validate_json(bytes(stored.message)), stored.removed_by, stored.receipt)


def span_of(result: SliceResult) -> Slice:
    return Slice(to_ms(result.slice.start), to_ms(result.slice.end))


class Results:
    """Reads each stored result once. Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._posts = KeptPosts(store)
        self._cache: dict[int, tuple[int, KeptResult]] = {}

    def between(self, ledger: Ledger, start_ms: float = -np.inf, end_ms: float = np.inf) -> list[KeptResult]:
        """The results of the slices that start in this range, oldest first."""
        cache = {start: entry for start, entry in self._cache.items() if start in ledger.results}
        wanted = sorted(start for start in ledger.results if start_ms <= start < end_ms)
        for start in wanted:
            version = ledger.results[start]
            if start not in cache or cache[start][0] != version:
                cache.pop(start, None)
                if packed := self._store.backend.get(self._key(start)):
                    cache[start] = version, KeptResult.from_bytes(packed)
        self._cache = cache
        self._posts.forget_all_but({kept.receipt for _, kept in cache.values()})
        return [cache[start][1] for start in wanted if start in cache]

    def shown(self) -> list[SliceResult]:
        """Every stored result, oldest first, without any post whose removal has been read."""
        # First, because once a notice has left the inbox, the results lack its post.
        removed, shown = Removals(self._store).new(), []
        for kept in self.between(self._store.ledger(create=False)):
            if kept.receipt and (sizes := self._posts.sizes_without(kept.receipt, removed)):
                kept = kept.with_sizes(sizes)
            shown.append(kept.without(removed).message)
        return shown

    def shown_posts(self, start_ms: int, place: int) -> tuple[SliceResult, TopicPosts] | None:
        """A stored result and, in the same way, the posts of one of its topics. None if they are not kept."""
        removed, tried = Removals(self._store).new(), None
        while True:  # the closer may replace both between the two reads
            stored = self.between(self._store.ledger(create=False), start_ms, start_ms + 1)
            if not stored or not (receipt := stored[0].receipt) or receipt == tried:
                return None
            if loaded := self._posts.load(tried := receipt, place, place + 1):
                return stored[0].message, loaded[0].without(removed)

    def cleaned(self, ledger: Ledger, removed: Keys) -> Iterator[KeptResult]:
        """The stored results that hold removed posts, without them."""
        for kept in self.between(ledger):
            if kept.receipt and len(self._posts.concerning(kept.receipt, removed)):
                kept = replace(kept, posts=self._posts.load(kept.receipt))
            if (cleaned := kept.without(removed)) is not kept:
                yield cleaned

    def keeping(self, ledger: Ledger, results: list[KeptResult]) -> tuple[dict[int, int], list[Write]]:
        """The ledger's list of results, and the writes, for an update that stores these with their posts."""
        versions, writes = dict(ledger.results), []
        for kept in results:
            start_ms = kept.slice.start_ms
            if kept.posts is not None:
                receipt, posts_writes = self._posts.keeping(start_ms, kept.posts)
                kept = replace(kept, receipt=receipt)
                writes += posts_writes
            elif kept.receipt is None:
                writes += self._posts.dropping(start_ms)  # an earlier revision's
            writes.append(write := Write("set", self._key(start_ms), kept.to_bytes()))
            versions[start_ms] = zlib.crc32(write.value)
        return versions, writes

    def expiry(self, ledger: Ledger, before_ms: int) -> tuple[dict[int, int], list[Write]]:
        """The same, for an update that drops older results."""
        remaining = {start: version for start, version in ledger.results.items() if start >= before_ms}
        return remaining, [
            write
            for start in ledger.results.keys() - remaining.keys()
            for write in (Write("delete", self._key(start)), *self._posts.dropping(start))
        ]

    def _key(self, start_ms: int) -> str:
        return self._store.key(f"result:{start_ms}")

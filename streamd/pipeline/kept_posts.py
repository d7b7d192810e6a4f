"""The posts of each kept result's topics, under keys of their own so that reading a result never loads them.

Beside them lie 32 bits of each of their removal keys, which tell whether a notice can concern them at all.
"""

import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamd.arrays import Keys
from streamd.pipeline.members import Size, TopicPosts
from streamd.store.backend import Write
from streamd.store.store import Store

_Fingerprints = NDArray[np.uint32]


class Receipt(NamedTuple):
    """What a result knows of the posts that were stored with it."""

    start_ms: int
    checksums: tuple[int, ...]
    """One for each topic."""


class KeptPosts:
    """Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._fingerprints: dict[Receipt, _Fingerprints] = {}
        self._sizes_without = lru_cache(maxsize=256)(self._count_without)

    def keeping(self, start_ms: int, topics: Sequence[TopicPosts]) -> tuple[Receipt, list[Write]]:
        packed, writes = [posts.to_bytes() for posts in topics], self.dropping(start_ms)
        if topics:
            keys = np.concatenate([posts.members.removal_keys for posts in topics])
            posts_key, fingerprints_key = self._keys(start_ms)
            writes += [Write("append", posts_key, value) for value in packed]
            writes.append(Write("set", fingerprints_key, _distinct(keys.astype("<u4")).tobytes()))
        return Receipt(start_ms, tuple(map(zlib.crc32, packed))), writes

    def dropping(self, start_ms: int) -> list[Write]:
        return [Write("delete", key) for key in self._keys(start_ms)]

    def load(self, receipt: Receipt, first: int = 0, stop: int | None = None) -> list[TopicPosts] | None:
        """The posts of these topics, or None if the store no longer has the ones of the receipt."""
        packed = self._store.backend.items(self._keys(receipt.start_ms)[0], first, stop)
        if tuple(map(zlib.crc32, packed)) != receipt.checksums[first:stop]:
            return None
        return [TopicPosts.from_bytes(value) for value in packed]

    def concerning(self, receipt: Receipt, removed: Keys) -> Keys:
        """Those of the removal keys that may withdraw one of the posts."""
        if not len(removed) or not receipt.checksums:
            return removed[:0]
        if (known := self._fingerprints.get(receipt)) is None:
            stored = self._store.backend.get(self._keys(receipt.start_ms)[1])
            known = self._fingerprints[receipt] = np.frombuffer(stored or b"", "<u4")
        # Not keys.among, whose module would make `status` load the compiler.
        wanted = removed.astype(np.uint32)
        return removed[known.searchsorted(wanted, "right") > known.searchsorted(wanted, "left")]

    def sizes_without(self, receipt: Receipt, removed: Keys) -> list[Size] | None:
        """Each topic's size after these removals, or None if they change none. Reads the posts once."""
        concerning = self.concerning(receipt, removed)
        return self._sizes_without(receipt, concerning.tobytes()) if len(concerning) else None

    def forget_all_but(self, receipts: Collection[Receipt | None]) -> None:
        self._fingerprints = {r: known for r, known in self._fingerprints.copy().items() if r in receipts}

    def _count_without(self, receipt: Receipt, removed: bytes) -> list[Size] | None:
        topics, keys = self.load(receipt), np.frombuffer(removed, np.uint64)
        return None if topics is None else [posts.members.without(keys).size for posts in topics]

    def _keys(self, start_ms: int) -> tuple[str, str]:
        return self._store.key(f"posts:{start_ms}"), self._store.key(f"fingerprints:{start_ms}")


def _distinct(values: _Fingerprints) -> _Fingerprints:
    """As `np.unique`, whose hash table is many times slower than a sort on random integers."""
    ordered = np.sort(values, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])

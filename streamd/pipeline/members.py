"""Which posts are in a topic, copies included, and what deleting some of them leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import repeat
from typing import NamedTuple, Self

import msgspec
import numpy as np
import zstandard

from streamd.arrays import Floats, Ints, Keys, Mask
from streamd.message import Assignment, Topic

_AUTHOR = 1  # the column of `removal_keys`


class Size(NamedTuple):
    """The fields of a topic that count its members."""

    posts: int
    copies: int
    authors: int


@dataclass(frozen=True)
class Members:
    """A topic's posts: each text's first post, earliest first, followed by its copies."""

    rows: Ints
    """Where each post's id is to be found."""
    is_copy: Mask
    scores: Floats
    removal_keys: Keys
    """A line for each post, with the four columns of `Segment.removal_keys`."""

    @property
    def size(self) -> Size:
        authors = ~self.removal_keys[~self.is_copy, _AUTHOR]
        return Size(len(authors), len(self.rows) - len(authors), int(np.count_nonzero(np.unique(authors))))

    def take(self, part: Mask | slice) -> Self:
        return type(self)(*(getattr(self, column.name)[part] for column in fields(self)))

    def without(self, removed: Keys) -> Self:
        """The same object if none is removed. A text that loses its first post passes to its next copy."""
        if (stays := ~withdrawn(self.removal_keys, removed)).all():
            return self
        left, texts = self.take(stays), np.cumsum(~self.is_copy)[stays]
        return type(self)(left.rows, np.diff(texts, prepend=0) == 0, left.scores, left.removal_keys)


def withdrawn(removal_keys: Keys, removed: Keys) -> Mask:
    """Which lines of keys hold one of `removed`, which is sorted."""
    if not len(removed):
        return np.zeros(len(removal_keys), np.bool_)
    nearest = removed.take(np.searchsorted(removed, removal_keys), mode="clip")
    return np.asarray((nearest == removal_keys).any(axis=1))


class _Packed(msgspec.Struct, array_like=True):
    ids: list[str]
    row_steps: bytes
    is_copy: bytes
    scores: bytes
    removal_keys: bytes


@dataclass(frozen=True)
class TopicPosts:
    """Members with their ids. Rows count up from 0 and outlast deletions, so one can mark a page."""

    members: Members
    ids: Sequence[str]
    """One for each member."""

    @classmethod
    def of(cls, members: Members, ids: Sequence[str]) -> Self:
        return cls(Members(np.arange(len(ids)), members.is_copy, members.scores, members.removal_keys), ids)

    def without(self, removed: Keys) -> Self:
        if (left := self.members.without(removed)) is self.members:
            return self
        return type(self)(left, [self.ids[at] for at in self.members.rows.searchsorted(left.rows).tolist()])

    def assignments(self, topic: Topic, part: slice = slice(None)) -> Iterator[Assignment]:
        members = self.members.take(part)
        names = repeat(topic.id), repeat(topic.story)
        return map(Assignment, self.ids[part], *names, members.scores.tolist(), members.is_copy.tolist())

    def to_bytes(self) -> bytes:
        members = self.members
        packed = _Packed(
            list(self.ids),
            np.diff(members.rows, prepend=0).astype("<i8").tobytes(),
            members.is_copy.tobytes(),
            members.scores.astype("<f8").tobytes(),
            members.removal_keys.astype("<u8").tobytes("F"),  # by column, for the runs that copies make
        )
        return zstandard.compress(msgspec.msgpack.encode(packed), 1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        packed = msgspec.msgpack.decode(zstandard.decompress(stored), type=_Packed)
        members = Members(
            np.frombuffer(packed.row_steps, "<i8").cumsum(),
            np.frombuffer(packed.is_copy, np.bool_),
            np.frombuffer(packed.scores, "<f8"),
            np.frombuffer(packed.removal_keys, "<u8").reshape(4, len(packed.ids)).T,
        )
        return cls(members, packed.ids)


NO_POSTS = TopicPosts(
    Members(np.empty(0, np.int64), np.empty(0, np.bool_), np.empty(0), np.empty((0, 4), np.uint64)), []
)

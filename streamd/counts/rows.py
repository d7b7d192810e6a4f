"""Posts as rows of words: the factored form of a slice's pair counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamd.arrays import Ints, Keys, Mask, WordIds
from streamd.compiled import kernel
from streamd.keys import intern

WINDOW = 15
"""Two different words make a pair when both lie within this many consecutive words of a post."""


@dataclass(frozen=True)
class Rows:
    """The words of some posts, in the order written and without stop words."""

    vocabulary: Keys
    """Sorted, so that the order of word ids follows the words and not their arrival."""
    words: WordIds
    starts: Ints
    """Row `i` is `words[starts[i]:starts[i + 1]]`."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def between(self, first: int, end: int) -> "Rows":
        """These rows, sharing the memory of their words and the whole vocabulary."""
        starts = self.starts[first : end + 1]
        return Rows(self.vocabulary, self.words[starts[0] : starts[-1]], starts - starts[0])

    def take(self, rows: Ints) -> "Rows":
        """These rows in this order, with a vocabulary of just their words."""
        starts = starts_of(self.lengths[rows])
        words = np.empty(starts[-1], np.uint32)
        used = np.zeros(len(self.vocabulary), np.bool_)
        _gather(self.words, self.starts[rows], starts, words, used)
        new_ids = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
        return Rows(self.vocabulary[used], new_ids.take(words), starts)

    @staticmethod
    def join(parts: Sequence["Rows"]) -> "Rows":
        vocabulary, new_ids = intern(np.concatenate([part.vocabulary for part in parts]))
        offsets = starts_of([len(part.vocabulary) for part in parts])
        words = [new_ids[offset:].take(part.words) for offset, part in zip(offsets, parts, strict=False)]
        return Rows(vocabulary, np.concatenate(words), starts_of(np.concatenate([p.lengths for p in parts])))


def starts_of(lengths: Ints | Sequence[int]) -> Ints:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


@kernel
def _gather(source: WordIds, source_starts: Ints, starts: Ints, words: WordIds, used: Mask) -> None:
    for row, source_start in enumerate(source_starts):
        for place in range(starts[row + 1] - starts[row]):
            word = source[source_start + place]
            words[starts[row] + place] = word
            used[word] = True


@dataclass(frozen=True)
class DistinctPosts:
    """One slice's distinct texts, earliest first. Each has at least one word."""

    rows: Rows
    authors: Keys
    """Who posted each text first, or 0 where that is unknown."""
    copies: Ints
    """How many later posts repeat each text."""

    def take(self, rows: Ints) -> "DistinctPosts":
        return DistinctPosts(self.rows.take(rows), self.authors[rows], self.copies[rows])


@dataclass(frozen=True)
class PastSlice:
    """The distinct texts of one slice of the history."""

    rows: Rows
    days_ago: int

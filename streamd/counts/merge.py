"""Settles what spans batches and partitions: redelivered ids, copies of a text, and order."""

from dataclasses import dataclass

import numpy as np

from streamd.arrays import Ints, Keys, Mask, WordIds
from streamd.counts.rows import DistinctPosts
from streamd.counts.segment import SealedSlice, Segment
from streamd.keys import among, number


@dataclass(frozen=True)
class SettledSlice:
    """A slice's posts, the same whatever order and batches they came in."""

    posts: DistinctPosts
    times_ms: Ints
    sources: Ints
    """For each distinct text, the row of `arrivals` that stands for it."""
    empty: int
    arrivals: Segment
    worded: Ints
    """The rows of `arrivals` that have a word, earliest first, and each id once."""
    text_numbers: WordIds
    """For each of those, its distinct text."""

    @property
    def sealed(self) -> SealedSlice:
        return SealedSlice(self.posts.rows, self.times_ms)

    def with_copies(self, texts: Ints) -> tuple[Ints, Ints]:
        """The rows of `arrivals` with these texts, text by text and earliest first, and how many each has."""
        places = np.full(len(self.sources), -1, np.int32)
        places[texts] = np.arange(len(texts))
        places = places.take(self.text_numbers)
        wanted = np.flatnonzero(places >= 0)
        return self.worded[wanted[np.argsort(places[wanted], kind="stable")]], self.posts.copies[texts] + 1

    def hidden(self, removed: Keys) -> Mask:
        """The texts that must not be shown. A copy carries a removed post's text, so it is hidden too.

        `removed` is sorted. It holds the keys of ids, and the keys of authors with their bits inverted.
        """
        arrivals = self.arrivals
        if not len(removed):
            return np.zeros(len(self.sources), np.bool_)
        withdrawn = np.any([among(keys, removed) for keys in arrivals.removal_keys(slice(None))], axis=0)
        return among(arrivals.texts[self.sources], np.unique(arrivals.texts[withdrawn]))


def settle(arrivals: Segment) -> SettledSlice:
    # Ties in time are broken by content, so that only rows that are the same in every way can swap.
    order = np.argsort(arrivals.ids + arrivals.texts + arrivals.authors + arrivals.originals)
    order = order[np.argsort(arrivals.times_ms[order], kind="stable")]
    delivered = order[number(arrivals.ids[order])[1]]
    worded = delivered[arrivals.rows.lengths[delivered] > 0]
    text_numbers, firsts = number(arrivals.texts[worded])
    sources = worded[firsts]
    posts = DistinctPosts(
        arrivals.rows.take(sources), arrivals.authors[sources], np.bincount(text_numbers) - 1
    )
    empty = len(delivered) - len(worded)
    return SettledSlice(posts, arrivals.times_ms[sources], sources, empty, arrivals, worded, text_numbers)

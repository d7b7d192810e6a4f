"""Topics as groups of whole posts: what they say, and when."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints
from streamd.counts.rows import Rows
from streamd.model import thresholds
from streamd.model.tables import NONE, largest, row_of_entries, tally, with_values, words_of
from streamd.model.words import Words

_distances = np.abs(np.arange(thresholds.PARTS)[:, None] - np.arange(thresholds.PARTS))
BLUR = np.exp(-_distances) / np.exp(-_distances).sum(axis=1, keepdims=True)
"""How a post of one part of the slice vouches for each of the others."""


def parts_of(posts: int) -> Ints:
    """The part of the slice that each post is in. Rows are in time order."""
    return np.arange(posts) * thresholds.PARTS // posts


@dataclass(frozen=True)
class Groups:
    """Every table has a row for each topic."""

    holders: csr_array
    """How many of its posts hold each word."""
    lengths: Floats
    """How many words its posts have in all."""
    times: Floats
    """How many of its posts are in each part of the slice."""

    @staticmethod
    def of(today: Rows, words: Words, topic_of: Ints) -> "Groups":
        posts = np.flatnonzero(topic_of != NONE)
        topics = int(topic_of.max(initial=NONE)) + 1
        members = tally(topic_of[posts], np.arange(len(posts)), (topics, len(posts)))
        holders = members @ words_of(today, posts)
        return Groups(
            with_values(holders, holders.data * (words.counts[holders.indices] > 0)),
            members @ today.lengths[posts],
            tally(topic_of[posts], parts_of(len(today))[posts], (topics, thresholds.PARTS)).toarray(),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def sizes(self) -> Floats:
        sizes: Floats = self.times.sum(axis=1)
        return sizes

    @cached_property
    def repeated(self) -> csr_array:
        """`holders` without the words of a single post, which say nothing of the others."""
        return with_values(self.holders, self.holders.data * (self.holders.data > 1))

    @cached_property
    def shares(self) -> Floats:
        """For each repeated word, the share of its topic's posts that hold it."""
        shares: Floats = self.repeated.data / self.sizes[row_of_entries(self.repeated)]
        return shares

    def lift(self, words: Words) -> Floats:
        """For each repeated word, the logarithm of its rate in the topic over its ordinary rate."""
        rates = self.repeated.data / self.lengths[row_of_entries(self.repeated)]
        lift: Floats = np.log(np.maximum(rates / words.rates[self.repeated.indices], 1))
        return lift

    def leading(self, words: Words, count: int) -> csr_array:
        """Each topic's most telling words, with their weights."""
        return largest(with_values(self.repeated, self.shares * self.lift(words)), count)

    def pooled(self, hosts: Ints) -> "Groups":
        """With each topic added to the one that `hosts` names."""
        pooling = tally(hosts, np.arange(len(self)), (int(hosts.max()) + 1, len(self)))
        return Groups(pooling @ self.holders, pooling @ self.lengths, pooling @ self.times)

"""How much ordinary talk each slice holds. A flood adds posts to a slice, but none of that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamd.arrays import Floats, Ints, Keys, WordIds
from streamd.compiled import kernel
from streamd.counts.pairs import SKIP
from streamd.counts.rows import Rows
from streamd.keys import among
from streamd.model import thresholds
from streamd.model.tables import words_held

_STEPS = 8  # each takes more of a flood out of the estimate


@dataclass(frozen=True)
class WordCounts:
    """How often one slice has each of its words."""

    vocabulary: Keys
    counts: Ints
    posts: int

    @staticmethod
    def of(rows: Rows) -> "WordCounts":
        return WordCounts(rows.vocabulary, _count(rows.words, len(rows.vocabulary)), max(len(rows), 1))

    def at(self, words: Keys) -> Ints:
        """The counts of these words, which are sorted."""
        return _look_up(words, self.vocabulary, self.counts)

    def commonest(self, count: int) -> Keys:
        """That many words, and any that are as common as the last of them."""
        least = np.partition(self.counts, -count)[-count] if count < len(self.counts) else 1
        return self.vocabulary[self.counts >= least]


@kernel
def _count(words: WordIds, width: int) -> Ints:
    """np.bincount, without its copy of all the words in a wider type."""
    counts = np.zeros(width, np.int64)
    for word in words:
        counts[word] += 1
    return counts


@kernel
def _look_up(words: Keys, vocabulary: Keys, counts: Ints) -> Ints:
    """One walk down two sorted lists, which is many times faster than a search for each word."""
    found, place = np.zeros(len(words), np.int64), 0
    for wanted, word in enumerate(words):
        while place < len(vocabulary) and vocabulary[place] < word:
            place += 1
        if place < len(vocabulary) and vocabulary[place] == word:
            found[wanted] = counts[place]
    return found


def busy_volume(history: Sequence[WordCounts]) -> float:
    """The posts of a busy slice."""
    return float(np.quantile([each.posts for each in history], thresholds.BUSY_SLICE, method="nearest"))


def share_without(words: Keys, rows: Rows) -> float:
    """The share of the posts that hold none of these words."""
    ids = np.where(among(rows.vocabulary, words), 0, SKIP).astype(np.int32)
    return float(np.count_nonzero(np.diff(words_held(rows, ids, 1).indptr) == 0) / max(len(rows), 1))


def common_words(history: Sequence[WordCounts]) -> Keys:
    """Those that are among the commonest in most slices."""
    listed = np.concatenate([each.commonest(thresholds.COMMON_WORDS) for each in history])
    words, slices = np.unique(listed, return_counts=True)
    return words[2 * slices > len(history)]


def ordinary_volumes(counts: Ints, posts: Ints) -> Floats:
    """How many ordinary posts would give each slice, a column of `counts`, its counts of the common words.

    A word counts only as far as chance would take it, so the few that an event raises change little.
    """
    rates, volumes = np.median(counts / posts, axis=1, keepdims=True), posts.astype(np.float64)
    if not rates.any():
        return volumes
    for _ in range(_STEPS):
        means = rates * volumes
        shares = np.minimum(counts, means + 2 * np.sqrt(means) + 1).sum(axis=0) / rates.sum()
        volumes = np.clip(shares * np.median(posts / np.maximum(shares, 1)), 1, posts)
    return volumes

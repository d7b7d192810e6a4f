"""The pair occurrences that the sampler sees, each with its η."""

from dataclasses import dataclass, replace

import numpy as np

from streamd.arrays import Floats, Ints, Mask
from streamd.compiled import kernel
from streamd.counts.pairs import PairIndex, Pairs, chunks, every_word, unpack
from streamd.counts.rows import Rows
from streamd.model.burstiness import Burstiness
from streamd.model.sampler import Biterms
from streamd.model.tables import NONE

_NEARBY = 3
"""In the whole window, a word of one long post has as many pairs as a word of several short ones."""


@dataclass(frozen=True)
class Occurrences:
    """The pair occurrences with an η above 0, in the order written."""

    posts: Ints
    pairs: Ints
    """The position of each among the listed pairs, or `NONE` if it is not listed."""
    biterms: Biterms

    @property
    def word_counts(self) -> Ints:
        """For each word, its count in all the slice's occurrences, sampled or not."""
        b = self.biterms
        return b.background + np.bincount(np.r_[b.first, b.second], minlength=len(b.background))

    def only(self, kept: Mask) -> "Occurrences":
        b = self.biterms
        biterms = Biterms(b.first[kept], b.second[kept], b.eta[kept], b.background)
        return Occurrences(self.posts[kept], self.pairs[kept], biterms)

    def without_background(self) -> "Occurrences":
        """As if the slice held no other occurrences."""
        nothing = np.zeros_like(self.biterms.background)
        return replace(self, biterms=replace(self.biterms, background=nothing))

    def certain(self) -> "Occurrences":
        """With η at 1 throughout, which makes the model plain BTM."""
        return replace(self, biterms=replace(self.biterms, eta=np.ones(len(self.posts))))


def bursty_occurrences(rows: Rows, burstiness: Burstiness) -> Occurrences:
    word_eta = np.zeros(len(rows.vocabulary))
    word_eta[burstiness.words.items] = burstiness.words.eta
    index, background = PairIndex(burstiness.pairs.items), np.zeros(len(word_eta), np.int64)
    parts, first_post = [], 0
    for pairs, per_post in chunks(rows, every_word(rows)):
        listed = np.full(len(pairs), NONE)
        positions, indexes = index.find(pairs)
        listed[positions] = indexes
        kept = _split(pairs, listed, word_eta, background)
        posts = first_post + np.searchsorted(np.cumsum(per_post), kept, side="right")
        parts.append((posts, listed[kept], pairs[kept]))
        first_post += len(per_post)
    posts, listed, pairs = map(np.concatenate, zip(*parts, strict=True))
    first, second = unpack(pairs)
    eta = np.maximum(word_eta[first], word_eta[second])
    eta[listed != NONE] = burstiness.pairs.eta[listed[listed != NONE]]
    return Occurrences(posts, listed, Biterms(first, second, eta, background))


def occurrences_in(rows: Rows, post_eta: Floats, word_counts: Ints) -> Occurrences:
    """The pairs of nearby words in the posts whose η is above 0, each with its post's η."""
    posts = np.flatnonzero(post_eta)
    some = rows.take(posts)
    ids = np.searchsorted(rows.vocabulary, some.vocabulary).astype(np.int32)
    pairs, per_post = map(np.concatenate, zip(*chunks(some, ids, _NEARBY), strict=True))
    posts, (first, second) = np.repeat(posts, per_post), unpack(pairs)
    background = word_counts - np.bincount(np.r_[first, second], minlength=len(word_counts))
    return Occurrences(posts, np.full(len(posts), NONE), Biterms(first, second, post_eta[posts], background))


@kernel
def _split(pairs: Pairs, listed: Ints, word_eta: Floats, background: Ints) -> Ints:
    """The positions of the occurrences that have an η. The others are added to `background`."""
    kept = np.empty(len(pairs), np.int64)
    size = 0
    for position, pair in enumerate(pairs):
        first, second = pair >> 32, pair & 0xFFFFFFFF
        if listed[position] != NONE or word_eta[first] or word_eta[second]:
            kept[size] = position
            size += 1
        else:
            background[first] += 1
            background[second] += 1
    return kept[:size]

"""η, the prior probability that an occurrence of a pair belongs to a bursty topic (Eq. 1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamd.arrays import Floats, Ints, Keys, Mask
from streamd.counts.pairs import SKIP, PairIndex, Renumbering, every_word, frequent_pairs, pack, unpack
from streamd.counts.rows import PastSlice, Rows
from streamd.model import thresholds
from streamd.model.baseline import EPSILON, Verdict, equation_1, recent_slices, surprise
from streamd.model.settings import ModelSettings
from streamd.model.words import Words

_RARE_MEAN = 5  # the paper's footnote


@dataclass(frozen=True)
class Bursts:
    """Some words or pairs of today, sorted, and how bursty each is."""

    items: Ints
    eta: Floats
    surprise: Floats


_NO_BURSTS = Bursts(np.empty(0, np.int64), np.empty(0), np.empty(0))


@dataclass(frozen=True)
class Burstiness:
    """A pair that is not listed takes the η of its burstier word, or 0 if neither word is listed."""

    pairs: Bursts
    words: Bursts
    fewest_posts: int = 0
    """No burst is significant in fewer."""

    def eta_of(self, first: int, second: int) -> float:
        listed = self.pairs.eta[self.pairs.items == pack(np.array(first), np.array(second))]
        of_words = self.words.eta[np.isin(self.words.items, (first, second))]
        return float(listed[0] if len(listed) else of_words.max(initial=0))


def burstiness_of(
    today: Rows, history: Sequence[PastSlice], words: Words, settings: ModelSettings
) -> Burstiness:
    return tested_eta(today, words) if settings.method == "tested" else published_eta(today, history)


def published_eta(today: Rows, history: Sequence[PastSlice]) -> Burstiness:
    """Eq. 1 with its footnote, for every pair seen more than once."""
    pairs, counts = frequent_pairs(today, every_word(today), 2)
    index, totals = PairIndex(pairs), np.zeros(len(pairs), np.int64)
    for past in history:
        totals += index.count(past.rows, translate(past.rows, today.vocabulary, np.unique(unpack(pairs))))
    means = totals / max(len(history), 1)
    eta = np.where(means < _RARE_MEAN, EPSILON / counts, equation_1(counts, means))
    return Burstiness(Bursts(pairs, eta, np.zeros(len(pairs))), _NO_BURSTS)


def tested_eta(today: Rows, words: Words) -> Burstiness:
    """Eq. 1 on a baseline scaled to today's volume, for the words and pairs that pass a lenient test."""
    slices, baseline = len(words.history), words.baseline
    # The bar rises with the number of posts, so chance gets about as many past it at any volume.
    bar = math.log(max(baseline.volume, 2))
    fewest = max(thresholds.FEWEST_POSTS, math.ceil(bar / math.log(1 + slices)))
    frequent = np.flatnonzero(words.counts >= fewest)
    pairs, counts = frequent_pairs(today, _only(every_word(today), words.counts >= fewest), fewest)

    past_pairs = np.zeros((len(pairs), slices), np.int32)
    older = np.zeros(len(pairs), np.int64)
    live, exposure = np.arange(len(pairs)), baseline.volumes.sum() / baseline.volume
    for column in reversed(range(slices)):
        past = words.history[column]
        ids = translate(past.rows, today.vocabulary, frequent)
        is_live = np.zeros(len(today.vocabulary) + 1, np.bool_)  # the last entry stands for what is skipped
        is_live[np.concatenate(unpack(pairs[live]))] = True
        found = PairIndex(pairs[live]).count(past.rows, _only(ids, is_live[ids]))
        past_pairs[live, column] = found
        if column >= recent_slices(slices):
            # Drop a pair that would fail even if it were far rarer in the slices still to come.
            older[live] += found
            seen, to_come = baseline.volumes[column:].sum(), baseline.volumes[:column].sum()
            least = older[live] * (1 + thresholds.RARER * to_come / seen)
            has_risen = counts[live] * exposure >= thresholds.RISE * least
            live = live[has_risen & (surprise(counts[live], least, exposure) >= bar)]

    def passing(items: Ints, counts: Ints, verdict: Verdict) -> Bursts:
        passed = verdict.surprise >= bar
        eta = equation_1(counts, verdict.expected)
        return Bursts(items[passed], eta[passed], verdict.surprise[passed])

    word_verdict = Verdict(words.expected[frequent], words.surprise[frequent])
    return Burstiness(
        passing(pairs[live], counts[live], baseline.judge(counts[live], past_pairs[live].astype(np.int64))),
        passing(frequent, words.counts[frequent], word_verdict),
        fewest,
    )


def translate(past: Rows, vocabulary: Keys, words: Ints) -> Renumbering:
    """Give these words of today's vocabulary their ids of today in a past slice, and skip all others."""
    places = np.searchsorted(past.vocabulary, vocabulary[words])
    shared = places < len(past.vocabulary)
    shared[shared] = past.vocabulary[places[shared]] == vocabulary[words[shared]]
    ids = np.full(len(past.vocabulary), SKIP, np.int32)
    ids[places[shared]] = words[shared]
    return ids


def _only(ids: Renumbering, wanted: Mask) -> Renumbering:
    return np.where(wanted, ids, np.int32(SKIP))

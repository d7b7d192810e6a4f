"""Each of today's words beside its past."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from streamd.arrays import Floats, Ints, Keys
from streamd.counts.rows import PastSlice, Rows
from streamd.keys import among
from streamd.lazy import Lazy
from streamd.model import thresholds
from streamd.model.baseline import Baseline, equation_1
from streamd.model.ordinary import WordCounts, common_words, is_loud, ordinary_volumes


@dataclass(frozen=True)
class Words:
    """Every array has an entry for each word of today's vocabulary."""

    history: Sequence[PastSlice]
    """The slices that the baseline rests on."""
    baseline: Baseline
    counts: Ints
    """0 for a word that is no evidence."""
    past: Ints
    """A column for each slice of the history."""
    expected: Floats
    surprise: Floats
    rates: Floats
    """The chance that a word of ordinary talk is this one."""

    @cached_property
    def eta(self) -> Floats:
        """Eq. 1, significant or not."""
        return np.where(self.counts, equation_1(np.maximum(self.counts, 1), self.expected), 0.0)


def weigh_words(today: Rows, history: Sequence[PastSlice], ignored: Keys) -> Words:
    """`ignored` is sorted."""
    now = WordCounts.of(today)
    before, days_ago = zip(*((WordCounts.of(past.rows), past.days_ago) for past in history), strict=True)
    kept = np.flatnonzero(~is_loud(before)).tolist()
    slices = [now, *(before[place] for place in kept)]

    common = common_words(slices[1:])
    table = np.column_stack([each.at(common) for each in slices])
    volumes = ordinary_volumes(table, np.array([each.posts for each in slices]))
    baseline = Baseline(volumes[0], volumes[1:], np.array(days_ago)[kept]).calibrated(table[:, 1:])

    counts = np.where(among(today.vocabulary, ignored), 0, now.counts)
    past = np.column_stack([each.at(today.vocabulary) for each in slices[1:]])
    expected, surprise = past.sum(axis=1) * volumes[0] / volumes[1:].sum(), np.zeros(len(counts))
    judged = counts >= thresholds.FEWEST_POSTS
    verdict = baseline.judge(counts[judged], past[judged])
    expected[judged], surprise[judged] = verdict.expected, verdict.surprise
    ordinary_words = max(len(today.words), 1) * volumes[0] / now.posts
    rates = (expected + thresholds.UNSEEN) / ordinary_words
    return Words(Lazy(history.__getitem__, kept), baseline, counts, past, expected, surprise, rates)

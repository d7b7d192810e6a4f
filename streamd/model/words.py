"""Each of today's words beside its past."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from streamd.arrays import Floats, Ints, Keys
from streamd.counts.rows import PastSlice, Rows
from streamd.keys import among
from streamd.lazy import Lazy
from streamd.model import thresholds
from streamd.model.baseline import Baseline, equation_1
from streamd.model.ordinary import WordCounts, busy_volume, common_words, ordinary_volumes, share_without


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
    """The chance that a word of ordinary talk, outside any theme that has burst, is this one."""

    @cached_property
    def eta(self) -> Floats:
        """Eq. 1, significant or not."""
        return np.where(self.counts, equation_1(np.maximum(self.counts, 1), self.expected), 0.0)


def weigh_words(today: Rows, history: Sequence[PastSlice], ignored: Keys) -> Words:
    """`ignored` is sorted."""
    now = WordCounts.of(today)
    before, days_ago = zip(*((WordCounts.of(past.rows), past.days_ago) for past in history), strict=True)
    busy = busy_volume(before)
    kept = [place for place, each in enumerate(before) if each.posts <= thresholds.LOUD * busy]
    history, slices = Lazy(history.__getitem__, kept), [now, *(before[place] for place in kept)]

    common = common_words(slices[1:])
    table = np.column_stack([each.at(common) for each in slices])
    volumes = ordinary_volumes(table, np.array([each.posts for each in slices]))
    baseline = Baseline(volumes[0], volumes[1:], np.array(days_ago)[kept]).calibrated(table[:, 1:])

    counts = np.where(among(today.vocabulary, ignored), 0, now.counts)
    past = np.column_stack([each.at(today.vocabulary) for each in slices[1:]])
    judged = counts >= thresholds.FEWEST_POSTS
    if baseline.volume > thresholds.SWOLLEN * busy:
        gained = baseline.judge(counts[judged], past[judged], rise=1).surprise > np.log(now.posts)
        untouched = _volume_without(today.vocabulary[judged][gained], today, history)
        baseline = replace(baseline, volume=float(np.clip(untouched, busy, baseline.volume)))

    expected, surprise = past.sum(axis=1) * baseline.volume / baseline.volumes.sum(), np.zeros(len(counts))
    verdict = baseline.judge(counts[judged], past[judged])
    expected[judged], surprise[judged] = verdict.expected, verdict.surprise
    most = np.where(surprise > np.log(now.posts), thresholds.STANDING_THEME * baseline.volume, np.inf)
    rates = (np.minimum(expected, most) + thresholds.UNSEEN) / (
        max(len(today.words), 1) * baseline.volume / now.posts
    )
    return Words(history, baseline, counts, past, expected, surprise, rates)


def _volume_without(gained: Keys, today: Rows, history: Sequence[PastSlice]) -> float:
    """The volume as told by the posts that hold none of these words. The others bring everyday words too."""
    usual_share = np.median([share_without(gained, past.rows) for past in history])
    return len(today) * share_without(gained, today) / usual_share if usual_share else len(today)

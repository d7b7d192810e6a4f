"""What is usual, and how surprising a count is beside it. One test serves words, pairs and topics."""

from dataclasses import dataclass, replace

import numpy as np

from streamd.arrays import Floats, Ints, Mask
from streamd.model import thresholds

Counts = Ints | Floats

EPSILON = 0.01
_WEEK = 7


def surprise(count: Counts | float, past: Counts | float, exposure: Floats | float) -> Floats:
    """-ln of Chernoff's bound on the chance of so high a count, if the rate has not changed.

    `past` was counted over `exposure` times as many posts as `count`. At one rate, each of
    the `count + past` falls today with probability 1 / (1 + exposure).
    """
    total = np.maximum(count + past, 1e-9)
    today = count * np.log(np.maximum(count / total * (1 + exposure), 1e-9))
    before = past * np.log(np.maximum(past / total * (1 + exposure) / exposure, 1e-9))
    return np.where(count * exposure > past, today + before, 0.0)


def equation_1(count: Counts | float, baseline: Floats | float) -> Floats:
    """η: the share of a count that is due to a burst."""
    return np.maximum(count - baseline, EPSILON) / count


def recent_slices(slices: int) -> int:
    """How many of the newest slices may hold the beginning of today's burst."""
    return slices // 3


@dataclass(frozen=True)
class Verdict:
    expected: Floats
    """The count that history predicts at today's volume."""
    surprise: Floats
    """In nats. Zero for less than `RISE` times the expected count."""


@dataclass(frozen=True)
class Baseline:
    """A slice's history. Tables of past counts have a row for each thing and a column for each slice."""

    volume: float
    volumes: Floats
    """The ordinary posts of each past slice, newest first. `volume` is today's."""
    days_ago: Ints
    clumping: float = 0.0
    """A count with mean μ has variance μ (1 + clumping √μ) in this stream."""

    def calibrated(self, past_words: Ints) -> "Baseline":
        """Learn how much this stream varies from its median word, which real bursts do not move."""
        slices = len(self.volumes)
        counts = past_words[past_words.sum(axis=1) >= slices]
        if slices < 2 or not len(counts):
            return self
        median_chi_square = (slices - 1) * (1 - 2 / (9 * (slices - 1))) ** 3
        dispersion = self._chi_square(counts) / median_chi_square
        return replace(
            self, clumping=max(0.0, float(np.median((dispersion - 1) / np.sqrt(counts.mean(axis=1)))))
        )

    def judge(
        self, counts: Counts, past: Ints, known_weekly: Mask | bool = False, rise: float | None = None
    ) -> Verdict:
        usual = self._usual_slices(past, self.weekly(counts, past) | known_weekly)
        total, posts = (past * usual).sum(axis=1), usual @ self.volumes
        # A steady trickle is a larger share of a quiet day, and no burst: so a low volume earns no credit.
        exposure = posts / max(self.volume, self.volumes.mean())
        # For a slice of the usual size, which is what the clumping was measured on.
        dispersion = self._dispersion((counts + total) * self.volumes.mean() / (posts + posts / exposure))
        nats = surprise(counts, total, exposure) / dispersion
        has_risen = counts * exposure >= (rise or thresholds.RISE) * total
        return Verdict(total * self.volume / posts, np.where(has_risen, nats, 0.0))

    def surprise_if_new(self, count: float) -> float:
        """The surprise of something that history does not hold at all."""
        return float(self.judge(np.array([count]), np.zeros((1, len(self.volumes)), np.int64)).surprise[0])

    def weekly(self, counts: Counts, past: Ints) -> Mask:
        """Which things peaked on today's weekday, and are not now clearly more than twice that peak."""
        same_weekday = self.days_ago % _WEEK == 0
        other_days = self._is_older & ~same_weekday
        if not (same_weekday.any() and other_days.any()):
            return np.zeros(len(past), np.bool_)
        peaks = past[:, same_weekday].sum(axis=1)
        # A few posts on a near-empty day predict no flood, however large a share of that day they were.
        exposure = max(self.volumes[same_weekday].sum() / max(self.volume, 1), same_weekday.sum() / 2)
        outgrown: Mask = self._is_unusual(counts, peaks, exposure) & (
            counts * exposure > thresholds.RISE * peaks
        )
        return self._stands_out(past, same_weekday, other_days) & ~outgrown

    def _usual_slices(self, past: Ints, weekly: Mask) -> Mask:
        """Leave out recent slices that were already bursting, and the one older slice that burst most.

        A weekly peak is compared only with itself.
        """
        slices, is_older = np.arange(len(self.volumes)), self._is_older
        usual = np.broadcast_to(is_older, past.shape).copy()
        if is_older.sum() > 2:
            is_peak = slices == np.where(is_older, past / self.volumes, -1).argmax(axis=1, keepdims=True)
            usual &= ~(is_peak & self._stands_out(past, is_peak, usual & ~is_peak)[:, None])
        older = usual.copy()
        for newer in slices[~is_older]:
            usual[:, newer] = ~self._stands_out(past, slices == newer, older)
        usual[weekly] = self.days_ago % _WEEK == 0
        return usual

    @property
    def _is_older(self) -> Mask:
        return np.arange(len(self.volumes)) >= recent_slices(len(self.volumes))

    def _stands_out(self, past: Ints, these: Mask, others: Mask) -> Mask:
        exposure = (others @ self.volumes) / (these @ self.volumes)
        count, rest = (past * these).sum(axis=1), (past * others).sum(axis=1)
        return self._is_unusual(count, rest, exposure)

    def _is_unusual(self, count: Counts, past: Counts, exposure: Floats | float) -> Mask:
        is_unusual: Mask = surprise(count, past, exposure) > thresholds.UNUSUAL * self._dispersion(
            past / exposure
        )
        return is_unusual

    def _dispersion(self, mean: Floats) -> Floats:
        return 1 + self.clumping * np.sqrt(mean)

    def _chi_square(self, past: Ints) -> Floats:
        expected = past.sum(axis=1, keepdims=True) * self.volumes / self.volumes.sum()
        chi_square: Floats = ((past - expected) ** 2 / expected).sum(axis=1)
        return chi_square

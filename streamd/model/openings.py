"""The model reads only a post's opening: a few whole articles would make every word seem to burst."""

from collections.abc import Sequence

import numpy as np

from streamd.counts.rows import PastSlice, Rows, starts_of
from streamd.lazy import Lazy
from streamd.model import thresholds

_HARMLESS = 0.001  # so small a share of the words is not worth copying a slice for


def openings(today: Rows, history: Sequence[PastSlice]) -> tuple[Rows, Sequence[PastSlice]]:
    """Every post cut to one length, which follows the usual length of today's."""
    usual = np.median(today.lengths) if len(today) else 0
    words = int(np.clip(thresholds.OPENING * usual, thresholds.SHORTEST_OPENING, thresholds.LONGEST_OPENING))
    return _cut(today, words), Lazy(lambda past: PastSlice(_cut(past.rows, words), past.days_ago), history)


def _cut(rows: Rows, words: int) -> Rows:
    lengths = rows.lengths
    long = np.flatnonzero(lengths > words)
    excess = lengths[long] - words
    if excess.sum() <= _HARMLESS * len(rows.words):
        return rows
    dropped = np.repeat(rows.starts[long] + words - starts_of(excess)[:-1], excess) + np.arange(excess.sum())
    return Rows(rows.vocabulary, np.delete(rows.words, dropped), starts_of(np.minimum(lengths, words)))

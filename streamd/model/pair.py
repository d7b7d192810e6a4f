"""One pair's count, baseline and η, as the model sees them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamd.arrays import Keys
from streamd.counts.pairs import PairIndex, pack
from streamd.counts.rows import PastSlice, Rows
from streamd.model.burstiness import burstiness_of, translate
from streamd.model.openings import openings
from streamd.model.settings import ModelSettings
from streamd.model.words import weigh_words


@dataclass(frozen=True)
class PairEvidence:
    count: int
    baseline: float
    eta: float


def pair_evidence(
    today: Rows, history: Sequence[PastSlice], settings: ModelSettings, pair: Keys, ignored: Keys
) -> PairEvidence:
    first, second = np.arange(2).reshape(2, 1)
    index = PairIndex(pack(first, second))

    def count(rows: Rows) -> int:
        return int(index.count(rows, translate(rows, pair, np.arange(2)))[0])

    now = count(today)
    if not len(history):
        return PairEvidence(now, 0.0, 0.0)
    today, history = openings(today, history)
    words = weigh_words(today, history, ignored)
    if settings.method == "tested":
        past = np.array([[count(each.rows) for each in words.history]])
        baseline = words.baseline.judge(np.array([now]), past).expected[0]
    else:
        baseline = np.mean([count(each.rows) for each in history])
    burstiness = burstiness_of(today, history, words, settings)
    eta = burstiness.eta_of(*np.searchsorted(today.vocabulary, pair).tolist()) if now else 0.0
    return PairEvidence(now, float(baseline), eta)

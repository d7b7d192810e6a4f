"""How far a topic stands out from history. One rule counts its posts, today and in the past."""

from dataclasses import dataclass

import numpy as np

from streamd.arrays import Floats, Ints, Mask
from streamd.counts.rows import Rows
from streamd.model import thresholds
from streamd.model.groups import Groups
from streamd.model.placing import Placement, Profiles
from streamd.model.tables import NONE, largest, posts_by_topic, row_of_entries, with_values
from streamd.model.words import Words
from streamd.threads import in_parallel

_CUTS = np.array(thresholds.CUTS)
_NEVER = 1e-9  # stands in for a share of 0, whose odds have no bound


@dataclass(frozen=True)
class Candidate:
    """A topic, judged by its posts."""

    posts: Ints
    """The most typical first."""
    probabilities: Floats
    voices: Ints
    """Those of its posts that may speak for it, in the same order."""
    expected: float
    surprise: float


def candidates(today: Rows, words: Words, topic_of: Ints, allowed: Mask) -> list[Candidate]:
    """Place the allowed posts a last time, and judge each topic at the cut where today stands out most."""
    groups = Groups.of(today, words, topic_of)
    if not len(groups):
        return []
    profiles, history, baseline = Profiles.of(today, words, groups), words.history, words.baseline

    def count(placement: Placement, counted: Mask | bool = True) -> Ints:
        """How many posts reach each cut: a row for each topic."""
        placed = (placement.topics != NONE) & counted
        cuts = _highest_cuts(placement.word_scores[placed])
        cells = np.bincount(placement.topics[placed] * len(_CUTS) + cuts, minlength=len(groups) * len(_CUTS))
        return cells.reshape(len(groups), -1)[:, ::-1].cumsum(axis=1)[:, ::-1]

    now = count(profiles.match(today, topic_of), allowed)
    past = np.stack(in_parallel(lambda at: count(profiles.match(history[at].rows)), range(len(history))), -1)
    # A sharp cut may by chance miss last week's posts, so the loosest says whether a topic is a weekly habit.
    weekly = baseline.weekly(now[:, 0], past[:, 0])
    verdict = baseline.judge(now.ravel(), past.reshape(now.size, -1), weekly.repeat(len(_CUTS)))
    expected, surprise = verdict.expected.reshape(now.shape), verdict.surprise.reshape(now.shape)
    strengths = np.maximum(surprise.max(axis=1), _best_word(groups, words, weekly))

    # Of today's posts between one cut and the next, the share that would have been written anyway.
    usual = np.clip(np.diff(expected, append=0) / (np.diff(now, append=0) - 1), _NEVER, 1 - _NEVER)
    placed = profiles.place(today, topic_of, np.flatnonzero(allowed))
    return [
        _candidate(today, placed, posts, usual[topic], float(strengths[topic]))
        for topic, posts in enumerate(posts_by_topic(placed.topics, len(groups)))
    ]


def _candidate(
    today: Rows, placed: Placement, posts: Ints, usual_by_cut: Floats, surprise: float
) -> Candidate:
    """Words overrate a post that uses a set phrase, so its odds are no better than history found them."""
    typicality = placed.word_scores[posts] / np.sqrt(today.starts[posts + 1] - today.starts[posts])
    posts = posts[np.argsort(-typicality, kind="stable")]
    usual = usual_by_cut[_highest_cuts(placed.word_scores[posts])]
    log_odds = np.minimum(np.log(1 / usual - 1) + placed.time_scores[posts], placed.leads[posts])
    kept = log_odds > 0
    probabilities = 1 / (1 + np.exp(-log_odds[kept]))
    return Candidate(posts[kept], probabilities, posts[kept], float(usual[kept].sum()), surprise)


def _highest_cuts(word_scores: Floats) -> Ints:
    """The highest cut that each score reaches, or else the lowest."""
    return np.maximum(np.searchsorted(_CUTS, word_scores, side="right") - 1, 0)


def _best_word(groups: Groups, words: Words, weekly: Mask) -> Floats:
    """The greatest surprise of a topic's own uses of one word. That involves no fitting."""
    held = groups.repeated
    best = largest(
        with_values(held, held.data * words.surprise[held.indices] / words.counts[held.indices]), 1
    )
    topics, surprise = row_of_entries(best), np.zeros(len(groups))
    counts = (held * best.sign()).data
    surprise[topics] = words.baseline.judge(counts, words.past[best.indices], weekly[topics]).surprise
    return surprise

"""Runs the sampler, and reads φ and θ off its last state (Eqs. 5 and 6)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints
from streamd.model.occurrences import Occurrences
from streamd.model.sampler import Sampler
from streamd.model.settings import ModelSettings
from streamd.model.tables import NONE, largest, row_of_entries, tally

_SWEEPS_FROM_SEEDS, _SWEEPS_FROM_RANDOM = 20, 200


@dataclass(frozen=True)
class Fit:
    """The sampler's last state."""

    occurrences: Occurrences
    assigned: Ints
    """The topic of each occurrence, from 0, or `NONE` for the background."""
    topics: int
    alpha: float
    beta: float

    def topic_of_posts(self, posts: int) -> Ints:
        """The topic that has most of each post's occurrences, which is the likeliest by BTM's P(z|d)."""
        most = largest(tally(self.occurrences.posts, self.assigned, (posts, self.topics)), 1)
        topic_of = np.full(posts, NONE)
        topic_of[row_of_entries(most)] = most.indices
        return topic_of

    def within(self, topic_of_post: Ints) -> "Fit":
        """Without the occurrences that went to another topic than their post's, and would lend it words."""
        at_home = self.assigned == topic_of_post[self.occurrences.posts]
        return replace(self, assigned=np.where(at_home, self.assigned, NONE))

    def phi(self) -> csr_array:
        """Eq. 5, a row for each topic. A word with no occurrence in a topic is left out."""
        biterms = self.occurrences.biterms
        words = len(biterms.background)
        phi = tally(np.tile(self.assigned, 2), np.r_[biterms.first, biterms.second], (self.topics, words))
        phi.data = (phi.data + self.beta) / (phi.sum(axis=1) + words * self.beta)[row_of_entries(phi)]
        return phi

    def theta(self) -> Floats:
        """Eq. 6."""
        sizes = np.bincount(self.assigned[self.assigned != NONE], minlength=self.topics)
        theta: Floats = (sizes + self.alpha) / (sizes.sum() + self.topics * self.alpha)
        return theta


def fit_from_seeds(
    occurrences: Occurrences, topic_of_post: Ints, topics: int, settings: ModelSettings
) -> Fit:
    """Start each occurrence in its post's topic, and leave out the posts that have none."""
    start = topic_of_post[occurrences.posts]
    seeded = start != NONE
    return _fit(occurrences.only(seeded), start[seeded], topics, _SWEEPS_FROM_SEEDS, settings)


def fit_from_random(occurrences: Occurrences, topics: int, settings: ModelSettings) -> Fit:
    """Start anywhere, as the paper does."""
    start = np.random.default_rng([settings.seed, 1]).integers(topics, size=len(occurrences.posts))
    return _fit(occurrences, start, topics, _SWEEPS_FROM_RANDOM, settings)


def _fit(occurrences: Occurrences, start: Ints, topics: int, sweeps: int, settings: ModelSettings) -> Fit:
    alpha = settings.alpha or 50 / topics
    if not len(start):
        return Fit(occurrences, start, topics, alpha, settings.beta)
    rng = np.random.default_rng(settings.seed)
    sampler = Sampler(occurrences.biterms, start + 1, topics, alpha, settings.beta, rng)
    sampler.sweep(sweeps if settings.sweeps is None else settings.sweeps)
    return Fit(occurrences, sampler.topics - 1, topics, alpha, settings.beta)

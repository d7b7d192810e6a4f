"""Where the sampler starts, and so how many topics it has."""

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Ints
from streamd.model import thresholds
from streamd.model.burstiness import Burstiness
from streamd.model.occurrences import Occurrences
from streamd.model.tables import NONE, row, tally, topics_of_at_least


def seeds(occurrences: Occurrences, burstiness: Burstiness, posts: int) -> Ints:
    """A first topic for each post, or `NONE`. Too many seeds are merged later, but too few stay too few.

    Each burst, pairs before words and then the most surprising first, founds a seed if most of its posts
    have none, or if they are a distinct part of one.
    """
    holders = _holders(occurrences, burstiness, posts)
    pairs, words = burstiness.pairs, burstiness.words
    order = np.r_[
        np.argsort(-pairs.surprise, kind="stable"),
        len(pairs.items) + np.argsort(-words.surprise, kind="stable"),
    ]
    least, most = thresholds.SPLIT
    seed_of, sizes = np.full(posts, NONE), list[int]()
    for burst in order[np.diff(holders.indptr)[order] >= burstiness.fewest_posts]:
        held, _ = row(holders, burst)
        known = seed_of[held]
        founders = held[known == NONE]
        if 2 * len(founders) <= len(held):
            shared = np.bincount(known[known != NONE])
            host = shared.argmax()
            founders = held[(known == NONE) | (known == host)]
            is_part = least * sizes[host] <= shared[host] <= most * sizes[host]
            if not is_part or len(founders) < max(2 * thresholds.FEWEST_POSTS, len(held) // 2 + 1):
                continue
            sizes[host] -= shared[host]
        seed_of[founders] = len(sizes)
        sizes.append(len(founders))
    too_small = max(sorted(sizes, reverse=True)[thresholds.MOST_SEEDS :], default=0)
    return topics_of_at_least(max(thresholds.FEWEST_POSTS, too_small + 1), seed_of)


def _holders(occurrences: Occurrences, burstiness: Burstiness, posts: int) -> csr_array:
    """A row of posts for each burst: the bursty pairs, and then the bursty words."""
    pairs, words, biterms = burstiness.pairs.items, burstiness.words.items, occurrences.biterms
    burst_of_word = np.full(len(biterms.background), NONE)
    burst_of_word[words] = len(pairs) + np.arange(len(words))
    bursts = np.r_[occurrences.pairs, burst_of_word[biterms.first], burst_of_word[biterms.second]]
    return tally(bursts, np.tile(occurrences.posts, 3), (len(pairs) + len(words), posts))

"""Topics that are told in the same words, at the same time, are one story."""

import numpy as np

from streamd.arrays import Floats, Ints
from streamd.model import thresholds
from streamd.model.groups import BLUR, Groups
from streamd.model.tables import row_of_entries, unit_rows, with_values
from streamd.model.words import Words


def merge(groups: Groups, words: Words) -> Ints:
    """A new number for each topic. Only mutual nearest neighbours join, so that no chain forms unchecked."""
    numbers = np.arange(len(groups))
    while len(groups) > 1:
        alike, topics = likeness(groups, words), np.arange(len(groups))
        nearest = alike.argmax(axis=1)
        joins = (
            (nearest < topics) & (nearest[nearest] == topics) & (alike.max(axis=1) >= thresholds.ONE_STORY)
        )
        if not joins.any():
            break
        _, hosts = np.unique(np.where(joins, nearest, topics), return_inverse=True)
        groups, numbers = groups.pooled(hosts), hosts[numbers]
    return numbers


def likeness(groups: Groups, words: Words) -> Floats:
    """For each two topics, the cosine of their words' lift over history, less what speaks against it."""
    sizes = groups.sizes
    vectors = unit_rows(with_values(groups.repeated, np.sqrt(groups.shares) * groups.lift(words)))
    cosines, smaller = (vectors @ vectors.T).toarray(), np.minimum(sizes[:, None], sizes)
    lead = (_shared_lead(groups, words) + thresholds.LEADING_POSTS / smaller) / thresholds.LEADING_SHARE
    alike: Floats = (
        cosines
        * (1 + thresholds.SMALL_TOPIC / smaller)
        * np.minimum(lead, 1)
        * np.where(cosines >= thresholds.SAME_WORDS, 1, _shared_time(groups))
        * (1 - _development(groups, words))
    )
    np.fill_diagonal(alike, 0)
    return alike


def _shared_lead(groups: Groups, words: Words) -> Floats:
    """How much either topic uses the other's leading words, for each time that the other does."""
    leading = groups.leading(words, thresholds.LEADING_WORDS)
    use = (leading @ groups.holders.T).toarray() / groups.sizes
    use /= np.maximum(use.diagonal(), 1e-9)[:, None]
    shared: Floats = np.maximum(use, use.T)
    return shared


def _shared_time(groups: Groups) -> Floats:
    """1 for topics that rise and fall together, and 0 if they never meet.

    That is Bhattacharyya's coefficient, to a power that grows as the larger topic is more sudden. A story
    that runs all day may have its parts at any hour.
    """
    sizes, roots = groups.sizes, np.sqrt(groups.times @ BLUR / groups.sizes[:, None])
    suddenness = 1 - roots.sum(axis=1) / np.sqrt(thresholds.PARTS)
    of_larger = np.where(sizes[:, None] >= sizes, suddenness[:, None], 0)
    shared: Floats = (roots @ roots.T) ** (thresholds.TIME_POWER * np.maximum(of_larger, of_larger.T))
    return shared


def _development(groups: Groups, words: Words) -> Floats:
    """How much more the smaller topic rests on a new word, as a turn in a running story does."""
    held, sizes = groups.repeated, groups.sizes
    is_new = words.past[held.indices, 0] <= thresholds.NEW_WORD * held.data
    newness = np.zeros(len(groups))
    np.maximum.at(newness, row_of_entries(held), is_new * held.data)
    newness /= sizes + thresholds.NEW_WORD_POSTS
    development: Floats = np.maximum((newness[:, None] - newness) * np.sign(sizes - sizes[:, None]), 0)
    return development

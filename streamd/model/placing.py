"""Gives each whole post to its likeliest topic, or to ordinary talk.

A topic's posts mix its own words with ordinary ones. A post's score is the logarithm of the odds that the
topic wrote it, and not ordinary talk. No post vouches for itself: it is left out of its own topic's counts.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from streamd.arrays import Floats, Ints, Keys, WordIds
from streamd.compiled import kernel
from streamd.counts.pairs import SKIP, Renumbering
from streamd.counts.rows import Rows, starts_of
from streamd.model import thresholds
from streamd.model.burstiness import translate
from streamd.model.groups import BLUR, Groups, parts_of
from streamd.model.tables import NONE, row_of_entries
from streamd.model.words import Words


class _Weights(NamedTuple):
    """The last axis of `of_words` and `of_parts` is 1 for a post that the topic already has."""

    starts: Ints
    """Word `w` has the entries from `starts[w]` to `starts[w + 1]`."""
    topics: Ints
    of_words: Floats
    of_topics: Floats
    of_length: Floats
    """For each word of a post, since ordinary talk is better at ordinary words."""
    of_parts: Floats


class Placement(NamedTuple):
    """For each post. One that no topic scores above 0 has the topic `NONE`."""

    topics: Ints
    word_scores: Floats
    time_scores: Floats
    leads: Floats
    """How far its whole score is ahead of the next topic's, or of ordinary talk."""


@dataclass(frozen=True)
class Profiles:
    """What each topic's posts are known by."""

    vocabulary: Keys
    weights: _Weights

    @staticmethod
    def of(today: Rows, words: Words, groups: Groups) -> "Profiles":
        held, sizes = groups.repeated, groups.sizes
        topics, holders = row_of_entries(held), held.data
        novelty = thresholds.FAINTEST + (1 - thresholds.FAINTEST) * words.eta[held.indices]
        own = holders * novelty * thresholds.OWN_WORDS / groups.lengths[topics]
        ordinary = 1 - np.bincount(topics, own, len(sizes))
        odds = own / (ordinary[topics] * words.rates[held.indices])
        without_one = (1 - thresholds.OWN_VOTE / holders) / (1 - 1 / sizes[topics])

        # A word that nearly all of a topic's posts hold also counts when it is missing.
        shares = holders / (sizes[topics] + thresholds.SURE_POSTS)
        missing = np.log1p(-shares) + shares

        used, columns = np.unique(held.indices, return_inverse=True)
        by_word = np.argsort(columns, kind="stable")
        others = max(len(today) - sizes.sum(), words.baseline.volumes.mean() / 2)
        weights = _Weights(
            starts=starts_of(np.bincount(columns)),
            topics=topics[by_word],
            of_words=np.log1p(np.column_stack([odds, odds * without_one]))[by_word] - missing[by_word, None],
            of_topics=np.log(sizes / others) - thresholds.DOUBT + np.bincount(topics, missing, len(sizes)),
            of_length=np.log(ordinary),
            of_parts=_time_weights(groups, len(today)),
        )
        return Profiles(today.vocabulary[used], weights)

    def place(self, today: Rows, topic_of: Ints, posts: Ints) -> Placement:
        """These posts of today, by their words and their time. `topic_of` is what the profiles came from."""
        return self._place(today, posts, topic_of, parts_of(len(today)), self.weights)

    def match(self, rows: Rows, topic_of: Ints | None = None) -> Placement:
        """The posts of any slice, by their words alone."""
        timeless = self.weights._replace(of_parts=np.zeros_like(self.weights.of_parts))
        topic_of = np.full(len(rows), NONE) if topic_of is None else topic_of
        return self._place(rows, np.arange(len(rows)), topic_of, np.zeros(len(rows), np.int64), timeless)

    def _place(self, rows: Rows, posts: Ints, topic_of: Ints, parts: Ints, weights: _Weights) -> Placement:
        ids = translate(rows, self.vocabulary, np.arange(len(self.vocabulary)))
        placement = Placement(np.full(len(rows), NONE), *np.zeros((3, len(rows))))
        _place(rows.words, rows.starts, ids, posts, topic_of, parts, weights, placement)
        return placement


def _time_weights(groups: Groups, posts: int) -> Floats:
    """How much more active each topic is in each part than ordinary talk. One added post keeps it above 0."""
    others = np.bincount(parts_of(posts), minlength=thresholds.PARTS) - groups.times.sum(axis=0) + 1

    def weights(times: Floats, sizes: Floats) -> Floats:
        by_part: Floats = np.log((np.maximum(times, 0) * others.sum() / others + 1) / (sizes[:, None] + 1))
        return by_part

    times, sizes = groups.times @ BLUR, groups.sizes
    return np.stack([weights(times, sizes), weights(times - BLUR.diagonal(), sizes - 1)], axis=-1)


@kernel
def _place(
    words: WordIds,
    starts: Ints,
    ids: Renumbering,
    posts: Ints,
    topic_of: Ints,
    parts: Ints,
    weights: _Weights,
    placement: Placement,
) -> None:
    sums, touched = np.zeros(len(weights.of_topics)), np.empty(len(weights.of_topics) + 1, np.int64)
    last_held_by = np.full(len(weights.starts), NONE)
    for post in posts:
        own, size = topic_of[post], 0
        for place in range(starts[post], starts[post + 1]):
            word = ids[words[place]]
            if word == SKIP or last_held_by[word] == post:
                continue
            last_held_by[word] = post
            for entry in range(weights.starts[word], weights.starts[word + 1]):
                topic = weights.topics[entry]
                touched[size] = topic
                size += sums[topic] == 0
                sums[topic] += weights.of_words[entry, int(topic == own)]
        best, runner_up = 0.0, 0.0
        for topic in touched[:size]:
            length = starts[post + 1] - starts[post]
            word_score = sums[topic] + weights.of_topics[topic] + length * weights.of_length[topic]
            score = word_score + weights.of_parts[topic, parts[post], int(topic == own)]
            sums[topic] = 0
            runner_up = max(runner_up, min(score, best))
            if score > best:
                best, placement.topics[post], placement.word_scores[post] = score, topic, word_score
                placement.time_scores[post] = score - word_score
        placement.leads[post] = best - runner_up

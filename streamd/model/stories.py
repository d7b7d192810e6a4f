"""Follows stories from slice to slice. An earlier story is known by its published words alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints, Keys, Mask
from streamd.counts.rows import Rows
from streamd.keys import among
from streamd.model import thresholds
from streamd.model.burstiness import translate
from streamd.model.ordinary import WordCounts
from streamd.model.tables import NONE, largest, row_of_entries, unit_rows, with_values, words_held

_POSTS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Tellings:
    """The words of some topics, end to end, each with its weight and the number of its topic or story."""

    words: Keys
    weights: Floats
    rows: Ints
    count: int


class _Vocabulary:
    """Puts tellings into tables with the same columns, and knows how rare each word is."""

    def __init__(self, tellings: Sequence[Tellings], ordinary: Rows | None, ignored: Keys) -> None:
        self._words = np.unique(np.concatenate([each.words for each in tellings]))
        self._rarity = (~among(self._words, ignored)).astype(np.float64)
        if ordinary is not None:
            self._rarity *= np.log1p((len(ordinary) + 1) / (WordCounts.of(ordinary).at(self._words) + 1))

    def table(self, tellings: Tellings) -> csr_array:
        """A row of leading words for each topic or story."""
        cells = tellings.rows, np.searchsorted(self._words, tellings.words)
        return largest(
            csr_array((tellings.weights, cells), (tellings.count, len(self._words))), thresholds.STORY_WORDS
        )

    def cosines(self, these: csr_array, those: csr_array) -> Floats:
        first, second = (unit_rows(self._weighted(table.sqrt())) for table in (these, those))
        products: Floats = (first @ second.T).toarray()
        return products

    def matches(self, stories: csr_array, today: Rows, topic_of: Ints, topics: int) -> Floats:
        """How many posts of each topic, a row, match each story. The last row is for those in no topic."""
        weights = self._weighted(stories)
        weights.data /= weights.sum(axis=1)[row_of_entries(weights)]
        by_word, matches = csr_array(weights.T), np.zeros((topics + 1, stories.shape[0]))
        ids = translate(today, self._words, np.unique(weights.indices).astype(np.int64))
        for first in range(0, len(today), _POSTS_AT_ONCE):
            posts = today.between(first, min(first + _POSTS_AT_ONCE, len(today)))
            shares = words_held(posts, ids, len(self._words)) @ by_word
            enough = shares.data >= thresholds.MATCH
            np.add.at(matches, (topic_of[first + row_of_entries(shares)[enough]], shares.indices[enough]), 1)
        return matches

    def leading(self, stories: csr_array) -> csr_array:
        """Only each story's most telling word. Two storms share all their words but that."""
        return largest(self._weighted(stories), 1)

    def _weighted(self, table: csr_array) -> csr_array:
        return with_values(table, table.data * self._rarity[table.indices])


@dataclass(frozen=True)
class Comparison:
    """A slice's topics, in rows, beside each other and beside earlier stories."""

    to_topics: Floats
    to_stories: Floats
    names_story: Mask
    """Whether the topic goes by the story's leading word."""
    other_posts: Ints
    """For each story, its matching posts that are in no topic."""

    def continued(self, is_recent: Mask) -> list[int | None]:
        """For each topic, the story that it continues. A story goes on in one topic at most."""
        likeness = self.to_stories * self.names_story * is_recent
        stories: list[int | None] = [None] * len(likeness)
        while likeness.max(initial=0) >= thresholds.SAME_STORY:
            topic, story = divmod(int(likeness.argmax()), likeness.shape[1])
            stories[topic] = story
            likeness[topic, :] = likeness[:, story] = 0
        return stories

    def related(self, continued: Sequence[int | None], is_recent: Mask) -> list[Ints]:
        """For each topic, the nearest others. The stories are numbered after the topics."""
        topics = len(continued)
        # A story that has a topic now is compared by that topic, so that the two name each other.
        is_resting = is_recent & ~np.isin(
            np.arange(len(is_recent)), [at for at in continued if at is not None]
        )
        likeness = np.hstack([self.to_topics * (1 - np.eye(topics)), self.to_stories * is_resting])
        is_near = np.argsort(np.argsort(-likeness, axis=1, kind="stable"), axis=1) < thresholds.MOST_RELATED
        is_near[:, :topics] &= is_near[:, :topics].T.copy()
        return [np.flatnonzero(row) for row in is_near & (likeness >= thresholds.RELATED_STORY)]


def compare(
    topics: Tellings, stories: Tellings, posts: Sequence[Ints], today: Rows, ordinary: Rows, ignored: Keys
) -> Comparison:
    """`posts` has each topic's rows of `today`. Words that are common in `ordinary` count for little."""
    vocabulary = _Vocabulary([topics, stories], ordinary, ignored)
    now, before = vocabulary.table(topics), vocabulary.table(stories)
    topic_of, leading = np.full(len(today), NONE), vocabulary.leading(before)
    for topic, own in enumerate(posts):
        topic_of[own] = topic
    matches = vocabulary.matches(before, today, topic_of, len(posts))
    # A turn in a story may have none of its words among its own ten, though most of its posts are about it.
    members = np.flatnonzero(topic_of != NONE)
    naming = vocabulary.matches(leading, today.take(members), topic_of[members], len(posts))
    is_about = 2 * np.minimum(matches, naming)[:-1] > np.array([len(own) for own in posts])[:, None]
    return Comparison(
        to_topics=vocabulary.cosines(now, now),
        to_stories=np.maximum(vocabulary.cosines(now, before), thresholds.SAME_STORY * is_about),
        names_story=is_about | ((now @ leading.T).toarray() > 0),
        other_posts=matches[NONE].astype(np.int64),
    )


def counterparts(topics: Tellings, others: Tellings) -> list[int | None]:
    """For each topic, the one of `others` that is most like it, if that tells the same story."""
    vocabulary = _Vocabulary([topics, others], None, np.empty(0, np.uint64))
    likeness = vocabulary.cosines(vocabulary.table(topics), vocabulary.table(others))
    return [int(row.argmax()) if row.max(initial=0) >= thresholds.SAME_STORY else None for row in likeness]

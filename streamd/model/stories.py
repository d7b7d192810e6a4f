"""Follows stories from slice to slice, by their published words alone."""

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
from streamd.model.tables import largest, row_of_entries, unit_rows, with_values, words_held

_POSTS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Tellings:
    """The words of some topics, end to end, each with its weight and the number of its topic or story."""

    words: Keys
    weights: Floats
    rows: Ints
    count: int


class Vocabulary:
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

    def names(self, topics: csr_array, stories: csr_array) -> Mask:
        """Whether each topic has each story's leading word. Two storms share all their words but that."""
        named: Mask = (topics @ largest(self._weighted(stories), 1).T).toarray() > 0
        return named

    def matches(self, stories: csr_array, today: Rows, counted: Mask) -> Ints:
        """For each story, how many of the counted posts hold enough of its words."""
        weights = self._weighted(stories)
        weights.data /= weights.sum(axis=1)[row_of_entries(weights)]
        by_word, matches = csr_array(weights.T), np.zeros(stories.shape[0], np.int64)
        ids = translate(today, self._words, np.unique(weights.indices).astype(np.int64))
        for first in range(0, len(today), _POSTS_AT_ONCE):
            end = min(first + _POSTS_AT_ONCE, len(today))
            shares = words_held(today.between(first, end), ids, len(self._words)) @ by_word
            is_match = (shares.data >= thresholds.MATCH) & counted[first + row_of_entries(shares)]
            matches += np.bincount(shares.indices[is_match], minlength=len(matches))
        return matches

    def _weighted(self, table: csr_array) -> csr_array:
        return with_values(table, table.data * self._rarity[table.indices])


def continuations(likeness: Floats) -> list[int | None]:
    """For each topic, a row, the story that it continues. A story goes on in one topic at most."""
    likeness, stories = likeness.copy(), list[int | None]([None] * len(likeness))
    while likeness.max(initial=0) >= thresholds.SAME_STORY:
        topic, story = divmod(int(likeness.argmax()), likeness.shape[1])
        stories[topic] = story
        likeness[topic, :] = likeness[:, story] = 0
    return stories


def counterparts(likeness: Floats) -> list[int | None]:
    """For each row, the column that is most like it, if that tells the same story."""
    return [int(row.argmax()) if row.max(initial=0) >= thresholds.SAME_STORY else None for row in likeness]

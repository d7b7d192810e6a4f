"""Sparse tables of posts, words and topics."""

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints, WordIds
from streamd.compiled import kernel
from streamd.counts.pairs import SKIP, Renumbering
from streamd.counts.rows import Rows

NONE = -1
"""No topic, or no pair."""


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """How often each (row, column) comes up, leaving out any with `NONE`."""
    known = (rows != NONE) & (columns != NONE)
    return csr_array((np.ones(np.count_nonzero(known)), (rows[known], columns[known])), shape=shape)


def words_held(rows: Rows, ids: Renumbering, width: int) -> csr_array:
    """A row for each post, with a 1 at the new id of each word that it holds."""
    columns, starts = _held(rows.words, rows.starts, ids, width)
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))


@kernel
def _held(words: WordIds, starts: Ints, ids: Renumbering, width: int) -> tuple[Ints, Ints]:
    columns, held_starts = np.empty(len(words), np.int64), np.zeros(len(starts), np.int64)
    last_held_by, size = np.full(width, NONE), 0
    for post in range(len(starts) - 1):
        for place in range(starts[post], starts[post + 1]):
            column = ids[words[place]]
            if column != SKIP and last_held_by[column] != post:
                last_held_by[column], columns[size] = post, column
                size += 1
        held_starts[post + 1] = size
    return columns[:size], held_starts


def words_of(rows: Rows, posts: Ints) -> csr_array:
    """`words_held` for some posts and all words."""
    some = rows.take(posts)
    ids = np.searchsorted(rows.vocabulary, some.vocabulary).astype(np.int32)
    return words_held(some, ids, len(rows.vocabulary))


def row(table: csr_array, index: int) -> tuple[Ints, Floats]:
    """The columns and values of one row's entries."""
    entries = slice(table.indptr[index], table.indptr[index + 1])
    return table.indices[entries].astype(np.int64), table.data[entries]


def row_of_entries(table: csr_array) -> Ints:
    return np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))


def largest(table: csr_array, count: int) -> csr_array:
    """Only the `count` largest entries of each row. Ties go to the lower column."""
    rows = row_of_entries(table)
    order = np.lexsort((table.indices, -table.data, rows))
    kept = order[np.arange(len(order)) - table.indptr[rows] < count]
    return csr_array((table.data[kept], (rows[kept], table.indices[kept])), shape=table.shape)


def posts_by_topic(topic_of: Ints, topics: int) -> list[Ints]:
    """Each topic's posts, in order."""
    posts = np.flatnonzero(topic_of != NONE)
    posts = posts[np.argsort(topic_of[posts], kind="stable")]
    return np.split(posts, np.cumsum(np.bincount(topic_of[posts], minlength=topics)))[:-1]


def topics_of_at_least(posts: int, topic_of: Ints) -> Ints:
    """Dissolve the smaller topics, and number the others from 0."""
    kept = np.bincount(topic_of[topic_of != NONE]) >= posts
    return np.append(np.where(kept, np.cumsum(kept) - 1, NONE), NONE)[topic_of]


def with_values(table: csr_array, values: Floats) -> csr_array:
    """The same entries with other values, less those that are 0."""
    changed = csr_array((values, table.indices, table.indptr), table.shape, copy=True)
    changed.eliminate_zeros()
    return changed


def unit_rows(table: csr_array) -> csr_array:
    lengths = np.sqrt(np.bincount(row_of_entries(table), table.data**2, table.shape[0]))
    return with_values(table, table.data / np.maximum(lengths, 1e-12)[row_of_entries(table)])

"""From bursts to the topics that are news. docs/model.md walks through the steps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from streamd.arrays import Ints, Keys, Mask
from streamd.counts.rows import DistinctPosts, PastSlice, Rows
from streamd.model import thresholds
from streamd.model.burstiness import Burstiness, tested_eta
from streamd.model.fitting import fit_from_seeds
from streamd.model.groups import Groups
from streamd.model.merging import merge
from streamd.model.occurrences import Occurrences, bursty_occurrences
from streamd.model.openings import openings
from streamd.model.placing import Profiles
from streamd.model.rituals import is_ritual
from streamd.model.seeding import seeds
from streamd.model.settings import ModelSettings
from streamd.model.significance import Candidate, candidates
from streamd.model.tables import NONE, posts_by_topic, topics_of_at_least, words_of
from streamd.model.voices import Voices, flooding_accounts
from streamd.model.words import Words, weigh_words


@dataclass(frozen=True)
class News:
    topics: list[Candidate]
    """Strongest first, after any that has most of the slice's posts."""
    rows: Rows
    """Today's posts, as far as they were read."""
    word_counts: Ints
    """Each word's count in all their pairs."""


def find_news(
    today: DistinctPosts, history: Sequence[PastSlice], ignored: Keys, settings: ModelSettings, looks: int
) -> News:
    """A flood distorts every figure of its slice, so the other topics are sought without it."""
    rows, past = openings(today.rows, history)
    words = weigh_words(rows, past, ignored)
    burstiness = tested_eta(rows, words)
    occurrences, usual_volume = bursty_occurrences(rows, burstiness), words.baseline.volumes.mean()
    topics, spam = list[Candidate](), flooding_accounts(today.authors, usual_volume)
    if not spam.any():
        topics, spam = _topics(replace(today, rows=rows), words, burstiness, occurrences, settings, looks)

    floods, is_flood = [topic for topic in topics if len(topic.posts) > usual_volume], spam.copy()
    for flood in floods:
        is_flood[flood.posts] = True
    if is_flood.sum() > usual_volume and len(rest := np.flatnonzero(~is_flood)):
        others = find_news(today.take(rest), history, ignored, settings, looks).topics
        topics = floods + [replace(t, posts=rest[t.posts], voices=rest[t.voices]) for t in others]

    def rank(topic: Candidate) -> tuple[bool, float]:
        """Copies add no strength, but what most of the slice's posts are about comes first."""
        return 2 * (today.copies[topic.posts] + 1).sum() <= posts, -topic.surprise

    posts = len(rows) + today.copies.sum()
    return News(sorted(topics, key=rank), rows, occurrences.word_counts)


def _topics(
    today: DistinctPosts,
    words: Words,
    burstiness: Burstiness,
    occurrences: Occurrences,
    settings: ModelSettings,
    looks: int,
) -> tuple[list[Candidate], Mask]:
    """The topics that are news, and the posts that are spam."""
    rows = today.rows
    topic_of = seeds(occurrences, burstiness, len(rows))
    if (topic_of == NONE).all():
        return [], np.zeros(len(rows), np.bool_)
    fit = fit_from_seeds(occurrences, topic_of, topic_of.max() + 1, settings)

    # While the topics are many, only the posts that hold a burst are placed.
    has_burst = np.bincount(occurrences.posts, minlength=len(rows)) > 0
    topic_of = _placed(rows, words, fit.topic_of_posts(len(rows)), has_burst)
    voices = Voices(today, is_ordinary=topic_of == NONE)
    spam = voices.spam(posts_by_topic(topic_of, topic_of.max() + 1))
    topic_of = _merged(rows, words, np.where(spam, NONE, topic_of))
    topic_of = _merged(rows, words, _placed(rows, words, _cores(rows, words, topic_of), ~spam))
    is_small = np.append(np.bincount(topic_of[topic_of != NONE]) <= thresholds.CORE_ONLY, False)[topic_of]
    topic_of = np.where(is_small, _cores(rows, words, topic_of), topic_of)

    # The posts of a crowded day's topics are no ordinary talk, however ordinary their words.
    in_no_topic = max(float(np.count_nonzero(~spam & (topic_of == NONE))), words.baseline.volumes.mean())
    words = replace(words, baseline=replace(words.baseline, volume=min(words.baseline.volume, in_no_topic)))
    # Any word written could have started a topic, so each is one of the tests that share the false alarms.
    bar = math.log(len(rows.words) * looks / settings.false_alarms)
    significant = [
        replace(topic, voices=voices.among(topic.posts))
        for topic in candidates(rows, words, topics_of_at_least(thresholds.FEWEST_POSTS, topic_of), ~spam)
        if topic.surprise >= bar and len(topic.posts)
    ]
    # Ordinary posts that happen to match must not lend their voices to spam.
    return [
        topic
        for topic in significant
        if words.baseline.surprise_if_new(max(len(topic.voices) - topic.expected, 0))
        >= thresholds.VOICES * bar
        and not is_ritual(rows, topic.posts, words, burstiness.words.items)
    ], spam


def _placed(rows: Rows, words: Words, topic_of: Ints, allowed: Mask) -> Ints:
    for _ in range(thresholds.ROUNDS):
        topic_of = topics_of_at_least(thresholds.FEWEST_POSTS, topic_of)
        profiles = Profiles.of(rows, words, Groups.of(rows, words, topic_of))
        topic_of = profiles.place(rows, topic_of, np.flatnonzero(allowed)).topics
    return topic_of


def _merged(rows: Rows, words: Words, topic_of: Ints) -> Ints:
    topic_of = topics_of_at_least(thresholds.FEWEST_POSTS, topic_of)
    return np.append(merge(Groups.of(rows, words, topic_of), words), NONE)[topic_of]


def _cores(rows: Rows, words: Words, topic_of: Ints) -> Ints:
    """Each topic's posts with its leading word. Grown anew from those, it sheds what it met by chance."""
    posts, leading = np.flatnonzero(topic_of != NONE), Groups.of(rows, words, topic_of).leading(words, 1)
    cores = topic_of.copy()
    cores[posts[(leading[topic_of[posts]] * words_of(rows, posts)).sum(axis=1) == 0]] = NONE
    return cores

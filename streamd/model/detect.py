"""Finds a slice's bursty topics, and describes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints, Keys
from streamd.counts.rows import DistinctPosts, PastSlice, Rows
from streamd.model.baseline import equation_1
from streamd.model.burstiness import burstiness_of
from streamd.model.fitting import Fit, fit_from_random, fit_from_seeds
from streamd.model.measures import coherences
from streamd.model.news import find_news
from streamd.model.occurrences import bursty_occurrences, occurrences_in
from streamd.model.openings import openings
from streamd.model.settings import ModelSettings
from streamd.model.significance import Candidate, candidates
from streamd.model.tables import NONE, row, topics_of_at_least
from streamd.model.words import weigh_words

_PAPER_TOPICS = 10


@dataclass(frozen=True)
class Topic:
    words: Keys
    word_weights: Floats
    """φ, highest first."""
    weight: float
    """θ."""
    posts: Ints
    """Rows of the slice. A row is in one topic at most."""
    scores: Floats
    """For each of them, the probability that it belongs here."""
    typical: Ints
    """Those of them that are not spam or echoes, the most typical first."""
    expected_posts: float
    strength: float
    coherence: float


def detect(
    today: DistinctPosts, history: Sequence[PastSlice], ignored: Keys, settings: ModelSettings, looks: int = 1
) -> list[Topic]:
    """The slice's topics, in the order in which they are published.

    The `ignored` words, sorted, are no evidence. `looks` is how many chances it has to raise a false alarm.
    """
    if settings.method != "tested" or settings.topics is not None:
        return _fixed_topics(*openings(today.rows, history), ignored, settings)
    news = find_news(today, history, ignored, settings, looks)
    rows, topics = news.rows, dict(enumerate(news.topics))
    if not topics:
        return []

    # Fit again, on these topics' whole posts: Eq. 1 now says how bursty each post is.
    topic_of, post_eta = np.full(len(rows), NONE), np.zeros(len(rows))
    for number, topic in topics.items():
        topic_of[topic.voices] = number
        post_eta[topic.voices] = equation_1(len(topic.posts), topic.expected)
    fit = fit_from_seeds(occurrences_in(rows, post_eta, news.word_counts), topic_of, len(topics), settings)
    return _describe(rows, topics, fit.within(topic_of), settings)


def _fixed_topics(
    today: Rows, history: Sequence[PastSlice], ignored: Keys, settings: ModelSettings
) -> list[Topic]:
    words = weigh_words(today, history, ignored)
    occurrences = bursty_occurrences(today, burstiness_of(today, history, words, settings))
    if settings.method != "tested":
        occurrences = occurrences.without_background()  # the paper drops the pairs that it does not sample
    if settings.method == "bbtm-s":
        chances = np.random.default_rng([settings.seed, 2]).random(len(occurrences.posts))
        occurrences = occurrences.only(chances < occurrences.biterms.eta)
    if settings.method in ("bbtm-s", "btm"):
        occurrences = occurrences.certain()
    fit = fit_from_random(occurrences, settings.topics or _PAPER_TOPICS, settings)
    topic_of = fit.topic_of_posts(len(today))
    numbers = np.unique(topic_of[topic_of != NONE]).tolist()
    everyone = np.ones(len(today), np.bool_)
    found = candidates(today, words, topics_of_at_least(1, topic_of), everyone)
    topics = _describe(today, dict(zip(numbers, found, strict=True)), fit, settings)
    return sorted(topics, key=lambda topic: (-topic.strength, -topic.weight))


def _describe(today: Rows, found: dict[int, Candidate], fit: Fit, settings: ModelSettings) -> list[Topic]:
    """`found` has each topic under its number in the fit."""
    if not found:
        return []
    phi, theta = fit.phi(), fit.theta()
    tops = [_top_words(phi, number, settings.words) for number in found]
    return [
        Topic(
            words=today.vocabulary[words],
            word_weights=weights,
            weight=float(theta[number]),
            posts=topic.posts,
            scores=topic.probabilities,
            typical=topic.voices,
            expected_posts=topic.expected,
            strength=topic.surprise,
            coherence=coherence,
        )
        for (number, topic), (words, weights), coherence in zip(
            found.items(), tops, coherences(today, [words for words, _ in tops]), strict=True
        )
        if len(words) and len(topic.posts)
    ]


def _top_words(phi: csr_array, topic: int, count: int) -> tuple[Ints, Floats]:
    words, weights = row(phi, topic)
    top = np.lexsort((words, -weights))[:count]
    return words[top], weights[top]

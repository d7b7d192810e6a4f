"""Finds a slice's bursty topics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from streamd.arrays import Floats, Ints, Keys
from streamd.counts.rows import DistinctPosts, PastSlice
from streamd.model.burstiness import Burstiness, burstiness_of, equation_1
from streamd.model.fitting import Fit, fit_from_random, fit_from_seeds
from streamd.model.matching import Candidate, candidates
from streamd.model.measures import coherences
from streamd.model.merging import merge
from streamd.model.occurrences import bursty_occurrences, occurrences_in
from streamd.model.openings import openings
from streamd.model.seeding import BurstHolders
from streamd.model.settings import ModelSettings
from streamd.model.tables import NONE, row, tally
from streamd.model.vetting import significant, voiced, without_repeats
from streamd.model.voices import Voices

_PAPER_TOPICS = 10
_TOO_FEW_TO_HIDE_SPAM = 15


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
    authors: int
    copies: int
    strength: float
    coherence: float


def detect(
    today: DistinctPosts, history: Sequence[PastSlice], settings: ModelSettings, *, looks: int = 1
) -> list[Topic]:
    """The slice's topics, strongest first. `looks` is how many chances it has to raise a false alarm."""
    rows, history = openings(today.rows, history)
    today = replace(today, rows=rows)
    burstiness = burstiness_of(today.rows, history, settings)
    if settings.method == "tested" and settings.topics is None:
        return _significant_topics(today, history, burstiness, settings, looks)
    return _fixed_topics(today, history, burstiness, settings)


def _significant_topics(
    today: DistinctPosts,
    history: Sequence[PastSlice],
    burstiness: Burstiness,
    settings: ModelSettings,
    looks: int,
) -> list[Topic]:
    rows = today.rows
    occurrences = bursty_occurrences(rows, burstiness)
    holders = BurstHolders(occurrences, burstiness, len(rows))
    seeds = holders.seeds()
    if (seeds == NONE).all():
        return []
    draft = fit_from_seeds(
        occurrences.partners_pooled(burstiness.words.items), seeds, int(seeds.max()) + 1, settings
    )
    voices = Voices(today)
    members = merge(rows, draft.members(len(rows)), burstiness.every_word_eta)
    members = _voices_only(members, voices)
    # Any word written could have started a topic, so each is one of the tests that share the false alarms.
    bar = math.log(len(rows.words) * looks / settings.false_alarms)
    found = significant(candidates(rows, history, members, burstiness), holders.anchor, bar)
    news = without_repeats(voiced(found, voices, burstiness.baseline, bar), rows, history)
    if not news:
        return []

    # Fit again, on these topics' whole posts: Eq. 1 now says how bursty each post is.
    topic_of, post_eta = np.full(len(rows), NONE), np.zeros(len(rows))
    for number, topic in reversed(list(enumerate(news))):
        topic_of[topic.voices] = number
        post_eta[topic.voices] = equation_1(len(topic.posts), topic.expected)
    final = fit_from_seeds(
        occurrences_in(rows, post_eta, occurrences.word_counts), topic_of, len(news), settings
    )
    return _describe(today, news, final.within(topic_of), settings)


def _voices_only(members: csr_array, voices: Voices) -> csr_array:
    """Spam that rides on an event must not decide which words the event is known by."""
    kept = [row(members, topic)[0] for topic in range(members.shape[0])]
    kept = [voices.among(posts) if len(posts) > _TOO_FEW_TO_HIDE_SPAM else posts for posts in kept]
    topics = np.repeat(np.arange(len(kept)), [len(posts) for posts in kept])
    return tally(topics, np.concatenate(kept), members.shape)


def _fixed_topics(
    today: DistinctPosts, history: Sequence[PastSlice], burstiness: Burstiness, settings: ModelSettings
) -> list[Topic]:
    occurrences = bursty_occurrences(today.rows, burstiness)
    if settings.method != "tested":
        occurrences = occurrences.without_background()  # the paper drops the pairs that it does not sample
    if settings.method == "bbtm-s":
        chances = np.random.default_rng([settings.seed, 2]).random(len(occurrences.posts))
        occurrences = occurrences.only(chances < occurrences.biterms.eta)
    if settings.method in ("bbtm-s", "btm"):
        occurrences = occurrences.certain()
    fit = fit_from_random(occurrences, settings.topics or _PAPER_TOPICS, settings)
    found = candidates(today.rows, history, fit.members(len(today.rows)), burstiness)
    topics = _describe(today, found, fit, settings)
    return sorted(topics, key=lambda topic: (-topic.strength, -topic.weight))


def _describe(today: DistinctPosts, found: list[Candidate], fit: Fit, settings: ModelSettings) -> list[Topic]:
    phi, theta = fit.phi(), fit.theta()
    taken = np.zeros(len(today.rows), np.bool_)
    for number, candidate in enumerate(found):
        found[number] = replace(candidate, posts=candidate.posts[~taken[candidate.posts]])
        taken[candidate.posts] = True
    tops = [_top_words(phi, number, settings.words) for number in range(len(found))]
    return [
        Topic(
            words=today.rows.vocabulary[words],
            word_weights=weights,
            weight=float(weight),
            posts=topic.posts,
            scores=np.ones(len(topic.posts)),
            typical=topic.voices,
            expected_posts=topic.expected,
            authors=int(np.count_nonzero(np.unique(today.authors[topic.posts]))),
            copies=int(today.copies[topic.posts].sum()),
            strength=topic.surprise,
            coherence=coherence,
        )
        for topic, (words, weights), weight, coherence in zip(
            found, tops, theta, coherences(today.rows, [words for words, _ in tops]), strict=True
        )
        if len(words) and len(topic.posts)
    ]


def _top_words(phi: csr_array, topic: int, count: int) -> tuple[Ints, Floats]:
    words, weights = row(phi, topic)
    top = np.lexsort((words, -weights))[:count]
    return words[top], weights[top]

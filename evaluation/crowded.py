"""A stream with dozens of stories on one day, and a score for the posts of its topics."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import mean

from evaluation.streams import WARM_UP_DAYS, Draft, Events, burst, day_at, event_by_post, ordinary, shuffled

Sources = Mapping[str, Mapping[str, Sequence[str]]]
"""For each source, each story's texts."""

HALVES = ("tuning", "unseen")
MOST, A_SECOND_STORY = 0.5, 0.2
"""Shares of a topic's posts."""

_FEWEST_POSTS = 10
_FOUND_F1 = 0.5
_NOT_WORDS = re.compile(r"https?://\S+|@\w+|[\W\d_]+")


def half_of(sources: Sources, half: str) -> Sources:
    """A story's name alone decides its half, so no seed and no new story moves it."""
    return {
        source: {
            name: texts for name, texts in stories.items() if HALVES[zlib.crc32(name.encode()) % 2] == half
        }
        for source, stories in sources.items()
    }


def crowded_days(sources: Sources) -> dict[str, date]:
    """Each source has one day, and a quiet day follows it."""
    return {source: day_at(WARM_UP_DAYS + 2 * place) for place, source in enumerate(sources)}


def generate(background: Sequence[str], sources: Sources, per_day: int, seed: int) -> Iterator[list[Draft]]:
    rng = random.Random(seed)
    # The stories come in lower case and without punctuation, so the background does too.
    texts = (_NOT_WORDS.sub(" ", text).lower().strip() for text in shuffled(background, rng))
    stories_by_day = {day: sources[source] for source, day in crowded_days(sources).items()}
    for number in range(WARM_UP_DAYS + 2 * len(sources)):
        drafts = ordinary(texts, per_day, rng)
        for name, story in stories_by_day.get(day_at(number), {}).items():
            if len(story) >= _FEWEST_POSTS:
                drafts += burst(rng.sample(story, len(story)), name, rng)
        yield drafts


@dataclass(frozen=True)
class Score:
    stories: int
    topics: int
    story_f1: float
    """The mean over stories of the best F1 between the story's posts and one topic's."""
    found: float
    """The share of stories for which that F1 is 0.5 or more."""
    pure: float
    """The share of topics in which one story holds half of the posts or more."""
    fused: float
    """The share of topics in which a second story holds a fifth of the posts or more."""
    split: float
    """How many pure topics there are for each story that has one."""


def score(stories: Events, topics: Iterable[Collection[str]]) -> Score:
    """`topics` has the ids of the posts in each topic of the stories' day."""
    story_by_post, members = event_by_post(stories), [ids for ids in topics if ids]
    best = [best_f1(ids, members) for ids in stories.values()]
    pure, fused = [], 0
    for ids in members:
        counts = Counter(filter(None, map(story_by_post.get, ids)))
        shares = sorted(((posts / len(ids), name) for name, posts in counts.items()), reverse=True)
        pure += [name for share, name in shares[:1] if share >= MOST]
        fused += any(share >= A_SECOND_STORY for share, _ in shares[1:])
    return Score(
        stories=len(stories),
        topics=len(members),
        story_f1=mean(best),
        found=mean(f1 >= _FOUND_F1 for f1 in best),
        pure=len(pure) / max(len(members), 1),
        fused=fused / max(len(members), 1),
        split=len(pure) / max(len(set(pure)), 1),
    )


def best_f1(posts: Collection[str], topics: Iterable[Collection[str]]) -> float:
    wanted = set(posts)
    return max((2 * len(wanted.intersection(ids)) / (len(wanted) + len(ids)) for ids in topics), default=0)


def is_found(posts: Collection[str], topics: Iterable[Collection[str]]) -> bool:
    return best_f1(posts, topics) >= _FOUND_F1

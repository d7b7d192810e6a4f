"""A random draw of the real streams' topics, for a reader to judge."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain

from evaluation.data import STREAMS
from evaluation.replaying import replay_days, top_words
from evaluation.run import Run
from streamd.message import Topic

_TOPICS, _POSTS, _CHARACTERS = 100, 8, 200


def draw(run: Run, pool: Executor) -> Iterator[str]:
    seed = run.seeds_or_first(1)[0]
    entries = list(chain.from_iterable(pool.map(partial(_entries, run, seed), STREAMS)))
    drawn = random.Random(seed).sample(entries, min(_TOPICS, len(entries)))
    yield f"{len(drawn)} of {len(entries)} topics, drawn at random"
    for number, entry in enumerate(drawn, 1):
        yield f"\n{number}. {entry}"


def _entries(run: Run, seed: int, stream: str) -> list[str]:
    posts, rng = run.data.posts(stream), random.Random(seed)
    texts = {post["id"]: " ".join(post["text"].split()) for post in posts}
    entries = []
    for day in replay_days(posts, run.settings).values():
        for topic, ids in zip(day.result.topics, day.members, strict=True):
            distinct = sorted({texts[post_id] for post_id in ids})
            sample = rng.sample(distinct, min(_POSTS, len(distinct)))
            entries.append("\n".join(_lines(stream, topic, sample, day.result.topics)))
    return entries


def _lines(stream: str, topic: Topic, sample: Sequence[str], same_day: Sequence[Topic]) -> Iterator[str]:
    yield f"{stream} {topic.id}  {topic.posts} posts, {topic.story_status} since {topic.story_start:%F}"
    yield "  " + " ".join(top_words(topic))
    for text in sample:
        yield f"  > {text[:_CHARACTERS]!r}"
    yield "  beside: " + " | ".join(
        " ".join(top_words(other)[:4]) for other in same_day if other is not topic
    )

"""Memory over months of event time, on a stream whose words, ids and authors never come back.

python -m benchmarks.memory [DAYS] [POSTS_A_DAY]
"""

import random
import statistics
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import NamedTuple

import redis

from scripts.services import Kafka, Redis
from streamd.posts.post import Post
from tests.deployment import Deployment, eventually

START = datetime(2025, 1, 1, tzinfo=UTC)
FLAT = 0.05
"""The most that memory may grow between the first and the last days after the history has filled."""
_EVERYDAY_WORDS = 2000
_EVENT_SHARE = 0.02


class Sample(NamedTuple):
    day: int
    counts_bytes: int
    """All of the deployment's keys but the results, which have a retention of their own."""
    results_bytes: int
    redis_bytes: int
    daemon_bytes: int
    topics: int


def ever_new_days(per_day: int) -> Iterator[list[Post]]:
    """Half of a post's words are everyday ones, and half are new. Each day has an event in new words too."""
    rng = random.Random(1)

    def new_words(count: int) -> list[str]:
        return ["".join(rng.choices(ascii_lowercase, k=9)) for _ in range(count)]

    everyday = new_words(_EVERYDAY_WORDS)
    for first in range(0, sys.maxsize, per_day):
        event, posts = new_words(6), []
        for number in range(first, first + per_day):
            words = rng.sample(event if rng.random() < _EVENT_SHARE else everyday, 5) + new_words(5)
            moment = START + timedelta(days=number / per_day)
            posts.append(Post(str(number), moment, " ".join(words), f"user{number}"))
        yield posts


def measure(deployment: Deployment, days: int, per_day: int) -> Iterator[Sample]:
    """A sample after each day has closed, while the next is open and whole."""
    daemon, stream = deployment.start(), ever_new_days(per_day)
    deployment.send(next(stream))
    with redis.from_url(deployment.flags["redis.url"]) as client:

        def size(pattern: str) -> int:
            keys = client.keys(f"{deployment.flags['redis.prefix']}:{pattern}")
            return sum(client.memory_usage(key, samples=0) or 0 for key in keys)

        for day in range(1, days + 1):
            deployment.send(next(stream))
            eventually(lambda day=day: _has_settled(deployment, day), every_s=0.1)
            results_bytes = sum(size(f"*:{kind}:*") for kind in ("result", "posts", "fingerprints"))
            yield Sample(
                day,
                size("*") - results_bytes,
                results_bytes,
                client.info("memory")["used_memory"],
                int(daemon.metric("process_resident_memory_bytes")),
                int(daemon.metric("streamd_topics_published_total")),
            )


def _has_settled(deployment: Deployment, day: int) -> bool:
    """Whether the day has closed, all is read, and the slice that left the revision window is gone."""
    status, window = deployment.status(), deployment.settings.slice.revision_window
    revisable = [closed.start for closed in status.closed_slices if closed.revisable]
    return not status.lag and revisable == [START + timedelta(n) for n in range(max(0, day - window), day)]


def growth(values: Sequence[int]) -> float:
    """From the median of the first third to that of the last."""
    third = len(values) // 3
    return statistics.median(values[-third:]) / statistics.median(values[:third]) - 1


def main(days: int = 60, per_day: int = 20_000) -> None:
    with (
        TemporaryDirectory() as folder,
        Kafka(Path(folder, "kafka")) as kafka,
        Redis(Path(folder, "redis")) as server,
        Deployment(kafka.address, server.url, Path(folder), {"slice.idle": "5m"}, False) as deployment,
    ):
        full = deployment.settings.slice.history + deployment.settings.slice.revision_window
        if days < full + 3:
            sys.exit(f"Give at least {full + 3} days: the history takes {full} to fill.")
        print(f"{per_day:,} posts a day. Sizes in MB.\nDay   Counts  Results    Redis   Daemon   Topics")
        samples = []
        for sample in measure(deployment, days, per_day):
            samples.append(sample)
            print(f"{sample.day:3}{''.join(f'{size / 1e6:9.2f}' for size in sample[1:5])}{sample.topics:9}")
    grown = {
        name: growth([getattr(sample, f"{name}_bytes") for sample in samples[full:]])
        for name in ("counts", "redis", "daemon")
    }
    print(f"Growth after day {full}: " + ", ".join(f"{name} {share:+.1%}" for name, share in grown.items()))
    sys.exit(max(grown.values()) > FLAT)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

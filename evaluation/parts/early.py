"""Provisional topics: how many of an event's posts are written before it is first reported?"""

import json
import subprocess
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from datetime import date, datetime
from functools import partial
from math import inf
from statistics import median

from evaluation import planted
from evaluation.figures import Figure
from evaluation.parts.planted import stream_of
from evaluation.replaying import top_words
from evaluation.run import Run
from evaluation.streams import Stream, event_by_post
from streamd.pipeline.provisional import LiveUpdate

_PER_DAY = 30_000


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    trials = list(pool.map(partial(_try_seed, run), run.seeds_or_first(3)))
    posts = [each for posts_by_then, _ in trials for each in posts_by_then]
    false_stories = [each for _, by_quiet_day in trials for each in by_quiet_day]
    yield Figure("posts of the median event when first reported", median(posts))
    yield Figure("events never reported", posts.count(inf), note=f"of {len(posts)}")
    yield Figure("stories on quiet days", sum(false_stories), note=f"on {len(false_stories)} days")


def _try_seed(run: Run, seed: int) -> tuple[list[float], list[int]]:
    stream = stream_of(run, _PER_DAY, seed)
    looks = _looks(run, stream)
    false_stories = [
        {topic.story for look in looks[day] for topic in look.topics} for day in stream.quiet_days
    ]
    return list(_posts_by_first_report(stream, looks)), list(map(len, false_stories))


def _looks(run: Run, stream: Stream) -> dict[date, list[LiveUpdate]]:
    """The library gives no provisional topics, so this runs the command."""
    flags = [f"--set={name}={value}" for name, value in run.flags.items()]
    command = [sys.executable, "-m", "streamd", "replay", "--json", "--early", *flags, str(stream.file)]
    looks = defaultdict(list)
    for message in map(json.loads, subprocess.check_output(command).splitlines()):
        if message["status"] == "provisional":
            look = LiveUpdate.model_validate(message)
            looks[look.slice.start.date()].append(look)
    return looks


def _posts_by_first_report(stream: Stream, looks: dict[date, list[LiveUpdate]]) -> Iterator[float]:
    in_events = {post_id for events in stream.truth.values() for post_id in event_by_post(events)}
    written = {post["id"]: post["created_at"] for post in stream.posts() if post["id"] in in_events}
    for day, judge in planted.judges(stream).items():
        reported_at: dict[str | None, datetime] = {}
        for look in looks[day]:
            for topic in look.topics:
                reported_at.setdefault(judge.event_of(top_words(topic)), look.as_of)
        for name, ids in stream.truth[day].items():
            times = [datetime.fromisoformat(written[post_id]) for post_id in ids]
            yield bisect_right(times, reported_at[name]) if name in reported_at else inf

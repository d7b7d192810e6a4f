"""A loud day: does a flood leave the other topics alone?"""

from collections.abc import Iterator
from concurrent.futures import Executor
from datetime import date, timedelta

from evaluation import floods
from evaluation.figures import NONE, ONE, Figure, Target
from evaluation.replaying import Day, replay_days
from evaluation.run import Run
from evaluation.streams import Record, day_of

_STREAM, _DAY, _POSTS = "congress-2020", date(2020, 10, 14), 30_000


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    undisturbed = pool.submit(_replay_undisturbed, run)
    flooded = {
        (flood, seed): pool.submit(_replay_flooded, run, flood, seed)
        for flood in floods.FLOODS
        for seed in run.seeds_or_first(1)
    }
    for (flood, seed), future in flooded.items():
        days, added = future.result()
        yield from figures(floods.score(undisturbed.result(), days, _DAY, added), flood, seed)


def _posts(run: Run) -> list[Record]:
    last_day = _DAY + timedelta(days=floods.DAYS_AFTER)
    return [post for post in run.data.posts(_STREAM) if day_of(post) <= last_day]


def _replay_undisturbed(run: Run) -> dict[date, Day]:
    return replay_days(_posts(run), run.settings)


def _replay_flooded(run: Run, flood: str, seed: int) -> tuple[dict[date, Day], list[str]]:
    posts = _posts(run)
    added = floods.generate(flood, posts, _DAY, _POSTS, seed)
    return replay_days(posts + added, run.settings), [post["id"] for post in added]


def figures(score: floods.Score, flood: str, seed: int) -> Iterator[Figure]:
    name = f"{flood}, seed {seed}"
    yield Figure(f"{name}: its own topics", score.flood_topics, NONE if flood == "bot" else ONE)
    if flood == "event":
        yield Figure(f"{name}: its posts in the first topic", float(score.in_first_topic), Target(least=0.5))
    yield Figure(f"{name}: other topics lost that day", score.lost_that_day, NONE)
    yield Figure(f"{name}: other topics gained that day", score.gained_that_day, NONE)
    yield Figure(f"{name}: later topics, of the undisturbed number", score.later_topics, Target(0.9, 1.1))
    yield Figure(f"{name}: later topics that are the same", score.later_kept)

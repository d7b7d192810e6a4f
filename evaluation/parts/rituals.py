"""Rituals: is a daily habit kept out of the news?"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial

from evaluation import rituals
from evaluation.figures import NONE, Figure
from evaluation.run import Run
from streamd import replay


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    for ritual in rituals.RITUALS:
        topics = pool.map(partial(_count_topics, run, ritual), run.seeds_or_first(5))
        yield Figure(f"{ritual}: topics", sum(topics), NONE)


def _count_topics(run: Run, ritual: str, seed: int) -> int:
    return sum(len(result.topics) for result in replay(rituals.generate(ritual, seed), run.settings))

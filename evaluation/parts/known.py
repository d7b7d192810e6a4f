"""Real streams: has each known event a topic of its own, and is a long story one story?"""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from datetime import date
from functools import partial
from itertools import chain

from evaluation import continuity, known
from evaluation.figures import NONE, ONE, Figure
from evaluation.replaying import replay_days
from evaluation.run import Run
from evaluation.streams import Record, day_of


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    yield from chain.from_iterable(pool.map(partial(_check, run), known.CASES))


def _check(run: Run, case: known.Case) -> list[Figure]:
    posts: dict[date, list[Record]] = defaultdict(list)
    for post in run.data.posts(case.stream):
        if not case.only or case.only in post.items():
            posts[day_of(post)].append(post)
    days = replay_days(chain.from_iterable(posts.values()), run.settings)
    name = f"{case.stream} ({case.only[1]})" if case.only else case.stream
    figures = [
        Figure(f"{name} {day:%m-%d}: {verdict.event.name}", int(not verdict.faults), ONE, _note(verdict))
        for day, events in case.days.items()
        for verdict in known.judge(events, posts[day], days[day])
    ]
    if subject := case.one_story:
        score = continuity.score({day: subject.posts_among(each) for day, each in posts.items()}, days)
        gaps = " ".join(f"{day:%m-%d}" for day in score.gaps)
        figures.append(Figure(f"{name}: stories about {subject.name}", score.stories, ONE))
        figures.append(Figure(f"{name}: gaps in that story's curve", len(score.gaps), NONE, gaps))
    return figures


def _note(verdict: known.Verdict) -> str:
    return "; ".join(filter(None, [*verdict.faults, " ".join(verdict.words)]))

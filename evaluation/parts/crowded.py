"""Crowded days: is each story one topic, with its own posts?"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from statistics import mean
from typing import NamedTuple

from evaluation import crowded
from evaluation.figures import NONE, Figure, Target
from evaluation.replaying import replay_days
from evaluation.run import Run
from evaluation.streams import Stream
from streamd.settings import Settings

_PER_DAY = 10_000
_STORY_F1 = {"headlines": Target(least=0.92), "tweets": Target(least=0.84)}
_FOUND = {"headlines": Target(least=0.95), "tweets": Target(least=0.90)}
_PURE, _SPLIT = Target(least=0.97), Target(most=1.15)


class Trial(NamedTuple):
    by_source: dict[str, crowded.Score]
    topics_on_quiet_days: int


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    yield from figures(list(pool.map(partial(_try_seed, run), run.seeds_or_first(5))), run.half or "all")


def _try_seed(run: Run, seed: int) -> Trial:
    sources = crowded.half_of(run.data.stories(), run.half) if run.half else run.data.stories()
    days = crowded.generate(run.data.background(), sources, _PER_DAY, seed)
    stream = Stream.kept_in(run.folder / f"crowded-{run.half or 'all'}-{seed}", days)
    return trial(stream, sources, run.settings)


def trial(stream: Stream, sources: crowded.Sources, settings: Settings) -> Trial:
    days = replay_days(stream.file, settings)
    scores = {
        source: crowded.score(stream.truth[day], days[day].members)
        for source, day in crowded.crowded_days(sources).items()
    }
    return Trial(scores, sum(len(days[day].members) for day in stream.quiet_days))


def figures(trials: Sequence[Trial], which: str) -> Iterator[Figure]:
    for source in trials[0].by_source:
        scores = [each.by_source[source] for each in trials]
        name, f1s = f"{source}, {which} {scores[0].stories} stories", [score.story_f1 for score in scores]
        spread = f"{min(f1s):.3f} to {max(f1s):.3f} by seed" if len(scores) > 1 else ""
        yield Figure(f"{name}: story F1", float(mean(f1s)), _STORY_F1.get(source), spread)
        yield Figure(f"{name}: found", float(mean(score.found for score in scores)), _FOUND.get(source))
        yield Figure(f"{name}: pure", mean(score.pure for score in scores), _PURE)
        yield Figure(f"{name}: split", mean(score.split for score in scores), _SPLIT)
        yield Figure(f"{name}: fused", mean(score.fused for score in scores))
    yield Figure("topics on quiet days", sum(each.topics_on_quiet_days for each in trials), NONE)

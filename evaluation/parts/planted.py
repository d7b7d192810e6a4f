"""Calm days: do the topics describe the planted events, and nothing else?"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from evaluation import planted
from evaluation.figures import NONE, Figure, Target
from evaluation.replaying import top_words
from evaluation.run import Run
from evaluation.streams import Stream
from streamd import Settings, replay

_F1 = Target(least=0.98)
_SIZE_BANDS = (planted.EVENT_SIZES[0], 30, 60, 120, planted.EVENT_SIZES[1] + 1)


class Trial(NamedTuple):
    score: planted.Score
    novelty: float
    coherence: float


def measure(run: Run, pool: Executor) -> Iterator[Figure]:
    for per_day in (300, 3000, 30_000):
        yield from figures(_trials(run, pool, per_day), per_day)


def measure_large(run: Run, pool: Executor) -> Iterator[Figure]:
    trials = _trials(run, pool, 300_000, seeds=3)
    yield from figures(trials, 300_000)
    found = [size for each in trials for size in each.score.found.values()]
    missed = [size for each in trials for size in each.score.missed.values()]
    for least, beyond in pairwise(_SIZE_BANDS):
        hits, misses = (sum(least <= size < beyond for size in sizes) for sizes in (found, missed))
        yield Figure(f"events of {least} to {beyond - 1} posts found", hits, note=f"of {hits + misses}")


def compare_methods(run: Run, pool: Executor) -> Iterator[Figure]:
    for per_day in (3000, 30_000):
        for method in ("paper", "bbtm-s", "btm"):
            trials = _trials(run.with_flags({"model.method": method}), pool, per_day)
            yield _comparison(f"{method}, {per_day:,} a day", trials)


def compare_sweeps(run: Run, pool: Executor) -> Iterator[Figure]:
    for method, counts in (("tested", (0, 1, 20, 200)), ("btm", (20, 200, 1000))):
        for sweeps in counts:
            trials = _trials(
                run.with_flags({"model.method": method, "model.sweeps": str(sweeps)}), pool, 3000
            )
            yield _comparison(f"{method}, {sweeps} sweeps", trials)


def stream_of(run: Run, per_day: int, seed: int) -> Stream:
    days = planted.generate(run.data.background(), run.data.events(), per_day, seed)
    return Stream.kept_in(run.folder / f"planted-{per_day}-{seed}", days)


def _trials(run: Run, pool: Executor, per_day: int, seeds: int = 5) -> list[Trial]:
    return list(pool.map(partial(_try_seed, run, per_day), run.seeds_or_first(seeds)))


def _try_seed(run: Run, per_day: int, seed: int) -> Trial:
    return trial(stream_of(run, per_day, seed), run.settings)


def trial(stream: Stream, settings: Settings) -> Trial:
    results = [
        result for result in replay(stream.file, settings) if result.slice.start.date() in stream.truth
    ]
    words = {result.slice.start.date(): list(map(top_words, result.topics)) for result in results}
    return Trial(
        planted.score(stream, words),
        novelty=fmean([result.novelty for result in results if result.novelty is not None] or [0]),
        coherence=fmean([topic.coherence for result in results for topic in result.topics] or [0]),
    )


def figures(trials: Sequence[Trial], per_day: int) -> Iterator[Figure]:
    yield Figure(f"{per_day:,} a day: F1", _f1(trials), _F1, _details(trials))
    yield Figure(f"{per_day:,} a day: topics on quiet days", _on_quiet_days(trials), NONE)


def _comparison(name: str, trials: Sequence[Trial]) -> Figure:
    return Figure(
        f"{name}: F1", _f1(trials), note=f"{_details(trials)}, on quiet days {_on_quiet_days(trials)}"
    )


def _f1(trials: Sequence[Trial]) -> float:
    return fmean(each.score.f1 for each in trials)


def _on_quiet_days(trials: Sequence[Trial]) -> int:
    return sum(each.score.topics_on_quiet_days for each in trials)


def _details(trials: Sequence[Trial]) -> str:
    columns = {
        "precision": [each.score.precision for each in trials],
        "recall": [each.score.recall for each in trials],
        "topics an event": [each.score.topics_per_found_event for each in trials],
        "novelty": [each.novelty for each in trials],
        "coherence": [each.coherence for each in trials],
    }
    return ", ".join(f"{name} {fmean(values):.3f}" for name, values in columns.items())

"""The parts of the evaluation. Each replays its streams in the pool, and yields the lines to print."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor

from evaluation.figures import Figure
from evaluation.parts import crowded, early, flood, known, planted, reading, rituals
from evaluation.run import Run

Part = Callable[[Run, Executor], Iterator[Figure | str]]

DEFAULT_PARTS: dict[str, Part] = {
    "crowded": crowded.measure,
    "planted": planted.measure,
    "flood": flood.measure,
    "known": known.measure,
    "rituals": rituals.measure,
}
PARTS: dict[str, Part] = DEFAULT_PARTS | {
    "large": planted.measure_large,
    "methods": planted.compare_methods,
    "sweeps": planted.compare_sweeps,
    "early": early.measure,
    "reading": reading.draw,
}

"""The daemon: a loop for each role, and one that watches."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Self

from streamd.errors import UnavailableError
from streamd.message import SliceResult
from streamd.pipeline.members import TopicPosts
from streamd.service.close_worker import CloseWorker
from streamd.service.ingest_worker import IngestWorker
from streamd.service.kafka import talking
from streamd.service.loop import Loop, Worker
from streamd.service.metrics import Metrics
from streamd.service.monitor import Monitor
from streamd.service.observer import Observer
from streamd.service.status import Status
from streamd.settings import Settings

_STOP_WITHIN_S = 8


def check_servers(settings: Settings) -> None:
    """Raises unless Kafka and Redis answer and fit the settings. Creates the missing topics."""
    with talking(settings.kafka), ExitStack() as resources:
        Observer(settings, resources).cluster.create_missing_topics()


class Daemon:
    """Runs while entered. On leaving, raises the SettingsError that stopped it, if one did."""

    def __init__(self, settings: Settings, roles: Sequence[str], stop: threading.Event) -> None:
        self.metrics = Metrics((*roles, "monitor"))
        self._stop = stop
        self._monitor = Monitor(settings, self.metrics)
        workers: dict[str, Callable[[ExitStack], Worker]] = {
            "ingest": partial(IngestWorker, settings, self.metrics),
            "close": partial(CloseWorker, settings, self.metrics),
            "monitor": self._monitor.start,
        }
        self._loops = [
            Loop(role, workers[role], settings.kafka, self.metrics, stop) for role in (*roles, "monitor")
        ]

    def __enter__(self) -> Self:
        for loop in self._loops:
            loop.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        # A step that outlasts this is abandoned, which is as safe as a crash.
        deadline_s = time.monotonic() + _STOP_WITHIN_S
        for loop in self._loops:
            loop.join(max(0, deadline_s - time.monotonic()))
        for loop in self._loops:
            if loop.fatal:
                raise loop.fatal

    def stuck(self) -> list[str]:
        """The roles whose loops have stopped making steps."""
        return [loop.name for loop in self._loops if loop.is_stuck]

    def problems(self) -> dict[str, str]:
        """For each role that cannot work now, the reason. It holds no secret."""
        return {loop.name: problem for loop in self._loops if (problem := loop.problem)}

    def status(self) -> Status | None:
        """The latest that is known, without blocking."""
        return self._monitor.status

    def results(self) -> list[SliceResult]:
        """See `Observer.results`. Raises UnavailableError while Redis is away."""
        return self._observer().results()

    def posts(self, start_ms: int, place: int) -> tuple[SliceResult, TopicPosts] | None:
        """See `Observer.posts`. Raises UnavailableError while Redis is away."""
        return self._observer().posts(start_ms, place)

    def _observer(self) -> Observer:
        if not (observer := self._monitor.observer):
            raise UnavailableError(self.problems().get("monitor", "starting"))
        return observer

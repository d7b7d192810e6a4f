"""A read-only view of Kafka and Redis."""

from contextlib import ExitStack, closing

from streamd.message import SliceResult
from streamd.pipeline.calendar import Calendar
from streamd.pipeline.meaning import open_store
from streamd.pipeline.members import TopicPosts
from streamd.pipeline.provisional import Provisional
from streamd.pipeline.results import Results
from streamd.service.kafka import Cluster
from streamd.service.status import Status, describe
from streamd.service.survey import survey
from streamd.service.wall import wall_ms
from streamd.settings import Settings
from streamd.store.redis import RedisBackend


class Observer:
    """Reads and never writes. Its methods block, and raise when a server is away."""

    def __init__(self, settings: Settings, resources: ExitStack) -> None:
        self._calendar = Calendar(settings.slice)
        self._backend = resources.enter_context(closing(RedisBackend(settings.redis)))
        self._store = open_store(self._backend, settings)
        self._store.ledger(create=False)
        self._results = Results(self._store)
        self.cluster = resources.enter_context(closing(Cluster(settings)))

    def status(self) -> Status:
        ledger = self._store.ledger(create=False)
        seen = survey(self.cluster, self._store.counts(ledger))
        return describe(ledger, seen, self._results, self._backend.memory(), self._calendar)

    def posts(self, start_ms: int, place: int) -> tuple[SliceResult, TopicPosts] | None:
        """See `Results.shown_posts`. Any thread may call it."""
        return self._results.shown_posts(start_ms, place)

    def results(self) -> list[SliceResult]:
        """Closed slices oldest first, then the open slice's provisional result if it has one.

        This needs only Redis, and any thread may call it. An unchanged result is the same object each time.
        """
        shown = self._results.shown()
        present = self._calendar.at(wall_ms())
        unclosed = (
            Provisional.load(self._store, span) for span in (self._calendar.back(present, 1), present)
        )
        return shown + [provisional.latest.message for provisional in unclosed if provisional]

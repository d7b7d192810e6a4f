"""The daemon's results, as requests read them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Protocol

from flask import abort

from streamd.errors import UnavailableError
from streamd.message import SliceResult, Topic
from streamd.pipeline.calendar import to_ms
from streamd.pipeline.members import TopicPosts
from streamd.service.metrics import Metrics
from streamd.service.status import Status
from streamd.settings import Settings
from streamd.web.archive import Archive, Story

MOST_READERS = 24


class Source(Protocol):
    """What the server needs of a daemon."""

    metrics: Metrics

    def results(self) -> Sequence[SliceResult]: ...
    def posts(self, start_ms: int, place: int) -> tuple[SliceResult, TopicPosts] | None: ...
    def status(self) -> Status | None: ...
    def problems(self) -> dict[str, str]: ...
    def stuck(self) -> list[str]: ...


class Reader:
    def __init__(self, settings: Settings, source: Source) -> None:
        self.settings, self.source = settings, source
        self._turns = threading.BoundedSemaphore(MOST_READERS)

    def archive(self) -> Archive:
        """Read anew for each request, so that a deleted post is gone at once."""
        with self._turn():
            return Archive(self.source.results())

    def posts(self, name: str) -> tuple[SliceResult, Topic, TopicPosts]:
        """A topic's result, the topic and its posts, all of one revision."""
        if not (found := self.archive().topic(name)):
            abort(404, "There is no such topic. It may have been revised away, or is no longer kept.")
        result, place = found
        if result.status == "provisional":
            abort(409, "This topic is provisional. Its posts are given once its slice has closed.")
        with self._turn():
            kept = self.source.posts(to_ms(result.slice.start), place)
        if not kept:
            abort(
                410,
                "The posts of this topic are not kept: an older streamd wrote its result, or Redis lost it "
                "and it came back from Kafka. `streamd replay --assignments` gives them from a file.",
            )
        result, posts = kept
        return result, result.topics[place], posts

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A Redis that hangs must not hold every thread, or health checks would go unanswered."""
        if not self._turns.acquire(blocking=False):
            raise UnavailableError("too many requests are waiting for Redis")
        try:
            yield
        finally:
            self._turns.release()

    def moment(self, text: str) -> datetime:
        """A date or a time. Without an offset, it is in the slices' time zone."""
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            abort(400, "Give a date or a time, such as 2020-10-27 or 2020-10-27T14:00:00Z.")
        return moment if moment.tzinfo else moment.replace(tzinfo=self.settings.slice.timezone)

    def position(self, archive: Archive, name: str) -> int:
        """Of the slice that holds a moment, or of the `latest`."""
        if name == "latest" and archive.results:
            return len(archive.results) - 1
        if name == "latest" or (position := archive.position_at(self.moment(name))) is None:
            abort(404, "There is no result for that time. Its slice may be open still, or no longer kept.")
        return position

    def story(self, archive: Archive, name: str) -> Story:
        if name not in archive.stories:
            abort(404, "There is no such story. It may have been provisional, or is no longer kept.")
        return archive.stories[name]

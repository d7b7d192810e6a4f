"""Early looks at the open slice. No final result depends on them."""

from streamd.message import SliceResult
from streamd.pipeline.analysis import Analyst
from streamd.pipeline.calendar import Calendar, to_datetime
from streamd.pipeline.loading import StoredSlice
from streamd.pipeline.provisional import LiveUpdate, Provisional
from streamd.pipeline.results import KeptResult
from streamd.pipeline.schedule import States
from streamd.settings import Settings
from streamd.store.state import Ledger
from streamd.store.store import Store


class Lookout:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._calendar = Calendar(settings.slice)
        self._analyst = Analyst(settings, store)
        self._looks = max(1, settings.slice.length // settings.live.interval)

    def look(self, ledger: Ledger, states: States, until_ms: int) -> Provisional | None:
        """The slice up to this event time, if its topics have changed. Writes nothing."""
        span = self._calendar.at(until_ms)
        before = Provisional.load(self._store, span)
        stored = StoredSlice(self._store.counts(ledger), states, span)
        so_far = [before.seen] if before else []
        summary = self._analyst.summary(
            ledger, stored, until_ms=until_ms + 1, looks=self._looks, so_far=so_far
        )
        found = stored.kept(summary.message)
        old, new = _sizes(before.latest.message) if before else {}, _sizes(found.message)
        if not (changed := [story for story in new | old if new.get(story) != old.get(story)]):
            return None
        revision = before.latest.message.revision + 1 if before else 1
        update = LiveUpdate.of(found.message, revision=revision, as_of=to_datetime(until_ms), changed=changed)
        bare = found.showing_only(set()).message
        stories = {topic.story: topic for result in (*so_far, bare) for topic in result.topics}
        seen = bare.model_copy(update={"topics": list(stories.values())})
        return Provisional(KeptResult(update, found.removed_by), seen)


def _sizes(result: SliceResult) -> dict[str, int]:
    return {topic.story: topic.posts for topic in result.topics}

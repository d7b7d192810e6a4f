"""A store written when the format was new. If this fails, running stores would break too: raise FORMAT."""

from contextlib import closing
from datetime import timedelta

import msgspec
import numpy as np
import pytest

from scripts.services import Redis
from streamd.counts.merge import settle
from streamd.counts.segment import SealedSlice
from streamd.keys import keys_of
from streamd.pipeline.calendar import to_ms
from streamd.pipeline.encode import encode, times_ms
from streamd.pipeline.loading import StoredSlice
from streamd.pipeline.meaning import open_store
from streamd.pipeline.provisional import Provisional
from streamd.pipeline.removals import Removals
from streamd.pipeline.results import Results
from streamd.settings import Settings
from streamd.store.redis import RedisBackend
from streamd.store.settings import RedisSettings
from streamd.text.tokenizer import Tokenizer
from tests.pipeline.rig import START, Rig
from tests.store.specimen import FLAGS, POSTS_A_DAY, day, restore


class Watched(RedisBackend):
    def __init__(self, url):
        super().__init__(RedisSettings(url=url))
        self.read = set()

    def get(self, key):
        self.read.add(key)
        return super().get(key)

    def items(self, key, start=0, stop=None):
        self.read.add(key)
        return super().items(key, start, stop)


@pytest.fixture
def backend(tmp_path):
    with Redis(tmp_path) as server, closing(Watched(server.url)) as empty:
        yield empty


def counted_today(number):
    """What today's code makes of a day's posts."""
    return settle(encode(day(number), times_ms(day(number)), Tokenizer(Settings().text)))


def contents(sealed):
    return [
        a.tolist() for a in (sealed.rows.vocabulary[sealed.rows.words], sealed.rows.starts, sealed.times_ms)
    ]


def test_every_key_opens_and_means_what_it_meant(backend):
    stored, calendar = restore(backend), Rig().calendar
    spans = {number: calendar.at(to_ms(START + timedelta(number - 1))) for number in range(1, 5)}
    store = open_store(backend, Settings())
    ledger = store.ledger(create=False)
    counts = store.counts(ledger)
    states = counts.states(counts.partitions())

    # A swap compares bytes, so a record that encoded differently could never change again.
    assert {msgspec.json.encode(record) for record in (ledger, *states.values())} == {
        value for key, value in stored.items() if key.endswith((":ledger", ":state"))
    }
    assert [(state.offset, len(state.gaps)) for state in states.values()] == [(2 * POSTS_A_DAY, 0), (1000, 1)]

    for number in (1, 2, 3):
        start_ms = spans[number].start_ms
        sealed = SealedSlice.from_bytes(counts.sealed(start_ms, ledger.closed[start_ms]))
        assert contents(sealed) == contents(counted_today(number).sealed)

    for number in (3, 4):
        recent, expected = StoredSlice(counts, states, spans[number]), counted_today(number)
        assert contents(recent.settled.sealed) == contents(expected.sealed)
        for column in ("ids", "texts", "authors", "originals", "original_authors"):
            assert set(getattr(recent.settled.arrivals, column)) == set(getattr(expected.arrivals, column))
        assert recent.read(np.arange(POSTS_A_DAY - 2)) == [(post.id, post.text) for post in day(number)[:-2]]

    results = Results(store)
    kept, shown = results.between(ledger)[-1].message, results.shown()
    assert [(r.posts.counted, r.posts.duplicate, r.posts.empty) for r in shown] == [
        (POSTS_A_DAY - 2, 1, 1)
    ] * 3
    assert "Volcano" in [word.word for word in kept.topics[0].words]
    assert shown[-1].topics[0].examples == kept.topics[0].examples[1:]
    assert (kept.volume, kept.quiet_stories, kept.topics[0].related) == (None, [], [])
    assert results.shown_posts(spans[3].start_ms, 0) is None
    assert set(Removals(store).all()) == {*keys_of([kept.topics[0].examples[0].id]), *~keys_of(["user0"])}
    assert "Whale" in [word.word for word in Provisional.load(store, spans[4]).latest.message.topics[0].words]

    assert backend.read >= stored.keys()


def test_counting_goes_on_from_it(backend):
    restore(backend)
    rig = Rig(partitions=2, backend=backend, **FLAGS)

    rig.send(day(5))
    rig.silence()

    finals = [result for result in rig.output if not hasattr(result, "as_of")]
    assert [(r.slice.start.day, r.posts.counted, r.history_slices) for r in finals] == [
        (4, 50, 3),
        (5, 50, 3),
    ]

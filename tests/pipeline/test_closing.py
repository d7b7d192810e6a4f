"""When slices close, and what late and stray posts do."""

import random
from datetime import timedelta

from streamd.demo import generate
from streamd.pipeline import schedule
from streamd.pipeline.calendar import to_ms
from streamd.pipeline.replay import Replay
from tests.pipeline.rig import START, Rig, days, post

IDLE = timedelta(minutes=5)


def test_a_slice_closes_when_every_partition_has_passed_its_end_and_the_grace():
    rig = Rig(partitions=2)
    rig.send([*days(1), post(2.5)], 0)
    rig.send([*days(1), post(2.005)], 1)
    assert rig.tick() == []

    rig.send([post(2.007)], 1)
    assert rig.tick() == [(1, 1)]


def test_a_partition_that_is_behind_is_waited_for_and_an_idle_one_is_not():
    rig = Rig(partitions=2)
    rig.send(days(1, 2))

    assert rig.tick() == []
    assert rig.tick(idle=[1]) == [(1, 1)]


def test_silence_closes_up_to_the_newest_slice_with_posts_and_expires_nothing():
    rig = Rig()
    rig.send(days(1, 2))

    assert rig.silence() == [(1, 1), (2, 1)]
    assert rig.tick(idle=[0], wait=timedelta(days=400)) == []
    assert rig.send([post(1.5)]).late == []


def test_silence_waits_for_the_wall_clock():
    rig = Rig()
    rig.wall_ms = to_ms(START + timedelta(days=1, minutes=9))
    rig.send(days(1))

    assert rig.silence() == []
    assert rig.tick(idle=[0], wait=timedelta(minutes=1)) == [(1, 1)]


def test_a_stream_of_a_few_posts_still_closes():
    rig = Rig(partitions=2)
    rig.send([post(1), post(4)])

    assert rig.silence() == [(1, 1), (2, 1), (3, 1), (4, 1)]


def test_a_stray_timestamp_closes_and_expires_nothing():
    rig = Rig()
    rig.send([post(1500), *days(1), post(6), *days(2), post(-9000), post(1000)])

    assert rig.tick() + rig.silence() == [(1, 1), (2, 1)]


def test_a_short_lull_is_published_as_empty_and_a_long_one_is_passed_over():
    rig = Rig()
    rig.send(days(1, 3, 40))

    assert rig.silence() == [(1, 1), (2, 1), (3, 1), (40, 1)]
    assert [result.history_slices for result in rig.output] == [0, 1, 1, 0]


def test_a_trickle_of_late_posts_makes_one_revision():
    rig = Rig()
    rig.send(days(1, 2))
    rig.tick()
    for _ in range(3):
        rig.send([post(1.5)])
        assert rig.tick(wait=IDLE / 3) == []

    assert rig.tick(wait=IDLE) == [(1, 2)]
    assert rig.output[-1].posts.counted == 43


def test_a_redelivery_makes_no_revision():
    rig, posts = Rig(), days(1, 2)
    rig.send(posts)
    rig.tick()
    rig.send(posts[:5])

    assert rig.tick() + rig.tick(wait=IDLE) == []


def test_a_late_post_is_published_before_its_slice_leaves_the_window():
    rig = Rig()
    rig.send(days(1, 2, 3))
    rig.tick()
    rig.send([post(1.5), *days(4)])

    assert rig.tick() == [(1, 2), (2, 2), (3, 1)]  # the second day's usual volume has changed
    assert rig.send([post(1.5)]).late == [0]


def test_order_partitions_and_late_posts_do_not_change_the_last_revisions():
    posts, rng = list(generate(days=7, per_day=300)), random.Random(1)
    rig, held_back = Rig(partitions=3), set(rng.sample(range(len(posts) - 900, len(posts) - 400), 60))
    on_time = [p for number, p in enumerate(posts) if number not in held_back]
    for start in range(0, len(on_time), 90):
        batch = rng.sample(on_time[start : start + 90], len(on_time[start : start + 90]))
        for partition in rig.partitions:
            rig.send(batch[partition::3], partition)
        rig.tick()
    rig.silence()
    assert rig.send([posts[number] for number in held_back], 1).late == []
    rig.silence()
    assert rig.tick(idle=rig.partitions, wait=IDLE)

    latest = {result.slice.start: result.model_copy(update={"revision": 1}) for result in rig.output}
    assert list(latest.values()) == list(Replay(rig.settings, rig.wall_ms).run([posts]))


def test_a_backfill_keeps_the_history_that_unclosed_slices_need():
    rig = Rig()
    rig.send(days(*range(1, 31)))
    assert schedule.is_too_far_ahead(rig.states[0], rig.closer.ledger, rig.calendar)

    rig.tick()

    assert [result.history_slices for result in rig.output] == [*range(10), *[10] * 19]
    assert not schedule.is_too_far_ahead(rig.states[0], rig.closer.ledger, rig.calendar)


def test_the_store_stops_growing_once_history_and_retention_are_full():
    rig, keys = Rig(output__retention="15d"), []
    for day in range(1, 41):
        rig.send(days(day))
        rig.tick()
        keys.append(len(rig.store.backend.keys("*")))

    assert len(set(keys[20:])) == 1


def test_a_trickle_is_merged_into_few_segments():
    rig = Rig()
    for one in days(1):
        rig.send([one])

    (tally,) = rig.states[0].slices.values()
    rig.silence()
    assert (tally.segments, rig.output[0].posts.counted) == (1, 40)

import pytest

from streamd.cli.results import ResultPrinter
from streamd.pipeline.analysis import Analyst
from streamd.pipeline.calendar import to_ms
from streamd.pipeline.loading import StoredSlice
from streamd.pipeline.settings import SliceSettings
from tests.pipeline.rig import Rig, days, post
from tests.web.samples import result, topic


def copies(day, count):
    return [post(day + index / count, "the same again") for index in range(count)]


def test_the_usual_is_the_median_total_with_copies_and_without_redeliveries():
    rig, first = Rig(), days(1)
    rig.send([*first, *first, *days(2), *copies(2, 20), *days(3, each=500), *days(4), *copies(4, 620)])

    rig.silence()

    assert [(r.usual_posts, r.volume) for r in rig.output] == [(None, None), (40, 1.5), (50, 10), (60, 11)]


@pytest.mark.parametrize("history_days", [1, 3])
def test_a_look_is_compared_with_the_same_time_of_day(history_days):
    rig, today = Rig(), history_days + 1
    for day in range(1, today):  # three quarters of a day's texts come before noon, and each has a copy
        texts = [post(day + (0.1 if index < 30 else 0.7)) for index in range(40)]
        rig.send([*texts, *(post(day + 0.8, each.text) for each in texts)])
    rig.send(morning := [post(today + 0.5) for _ in range(120)])
    rig.tick()
    noon_ms = to_ms(morning[-1].created_at)
    stored = StoredSlice(rig.closer.counts, rig.states, rig.calendar.at(noon_ms))

    def look(until_ms):
        found = Analyst(rig.settings, rig.store).summary(
            rig.closer.ledger, stored, until_ms=until_ms, looks=9
        )
        return found.message.usual_posts, found.message.volume

    assert look(noon_ms) == (60, 2)
    assert look(stored.span.start_ms) == (0, None)


@pytest.mark.parametrize(
    ("shown", "verdict"),
    [
        (result(0, volume=1.9), "nothing out of the ordinary"),
        (result(0, volume=2.0), "2 times the usual volume · no topic stands out"),
        (result(0, topic("Volcano"), volume=3.46), "3.5 times the usual volume · 1 topic"),
        (result(0, volume=1100.4, status="warming_up"), "1,100 times the usual volume · warming up"),
    ],
)
def test_the_terminal_names_a_loud_slice(capsys, shown, verdict):
    ResultPrinter(SliceSettings(), as_json=False).print(shown)

    assert capsys.readouterr().out.splitlines()[0].endswith(f"1,234 posts · {verdict}")

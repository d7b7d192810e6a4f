import pytest

from evaluation import planted
from evaluation.parts.planted import figures, trial
from evaluation.streams import Stream
from streamd import Settings
from tests.evaluation.language import Language
from tests.evaluation.scene import missed


@pytest.mark.parametrize(("per_day", "seeds"), [(300, 3), (3000, 1), (10_000, 1)])
def test_planted_events_are_found_and_quiet_days_and_spam_give_nothing(tmp_path, per_day, seeds):
    trials = []
    for seed in range(1, seeds + 1):
        language = Language(seed)
        events = {
            f"event {number}": language.story(language.vocabulary(language.names()), planted.EVENT_SIZES[1])
            for number in range(24)
        }
        days = planted.generate(language.background(18 * per_day), events, per_day, seed)
        trials.append(trial(Stream.kept_in(tmp_path / str(seed), days), Settings()))
    assert missed(figures(trials, per_day)) == []

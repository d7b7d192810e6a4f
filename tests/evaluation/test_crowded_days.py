import math

import pytest

from evaluation import crowded
from evaluation.parts.crowded import figures, trial
from evaluation.streams import HOUR_S, Stream, burst
from streamd import Settings
from tests.evaluation.language import Language
from tests.evaluation.scene import TODAY, Scene, missed


def made_up_stories(language, stories, asides):
    sizes = [round(10 * math.exp(math.log(30) * place / (stories - 1))) for place in range(stories)]
    return {
        f"story {number}": language.story(vocabulary, size, asides)
        for number, (vocabulary, size) in enumerate(zip(language.crowd(stories), sizes, strict=True))
    }


@pytest.fixture(scope="module")
def crowded_figures(tmp_path_factory):
    trials = []
    for seed in (1, 2):
        language = Language(seed)
        sources = {
            "headlines": made_up_stories(language, 72, asides=(0, 3)),
            "tweets": made_up_stories(language, 96, asides=(2, 6)),
        }
        days = crowded.generate(language.background(14 * 4000), sources, 4000, seed)
        trials.append(trial(Stream.kept_in(tmp_path_factory.mktemp("crowded"), days), sources, Settings()))
    return list(figures(trials, "all"))


@pytest.mark.parametrize("measure", ["story F1", "found", "pure", "split", "quiet days"])
def test_a_crowded_day_meets_the_target(crowded_figures, measure):
    measured = [figure for figure in crowded_figures if figure.name.endswith(measure)]
    assert measured
    assert missed(measured) == []


def test_stories_that_share_a_name_stay_apart_and_the_weaker_is_kept():
    scene = Scene()
    test = "nuclear Korvath test underground blast missile sanctions tremor condemned regime site warhead"
    deal = "nuclear Ilmara deal talks enrichment envoys sanctions agreement inspectors accord summit uranium"
    scene.breaks(TODAY, "deal", scene.vocabulary(deal), 250)
    scene.breaks(TODAY, "test", scene.vocabulary(test), 40)
    scene.replay()
    assert scene.topic_of(TODAY, "deal").id != scene.topic_of(TODAY, "test").id
    assert len(scene.summary()) == 2, scene.summary()


def test_two_events_minutes_apart_that_share_their_filler_are_two_topics():
    scene = Scene()
    filler = ["helicopters overhead", "police on the scene", "avoid the area", "sirens everywhere"]
    events = {
        "fire": ("Dunmore fire refinery smoke explosion flames tanks evacuated firefighters fuel", 14.0),
        "robbery": ("Kestrel robbery bank gunmen hostages vault masked getaway cashier siege", 14.1),
    }
    for name, (words, hour) in events.items():
        texts = [
            f"{'Breaking: ' * (scene.rng.random() < 0.6)}{text}, {scene.rng.choice(filler)}"
            for text in scene.language.story(scene.vocabulary(words), 70, asides=(0, 3))
        ]
        scene.add(TODAY, burst(texts, name, scene.rng, hour * HOUR_S))
    scene.replay()
    assert scene.topic_of(TODAY, "fire").id != scene.topic_of(TODAY, "robbery").id
    assert len(scene.summary()) == 2, scene.summary()

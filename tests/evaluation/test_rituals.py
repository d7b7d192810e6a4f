import pytest

from evaluation import rituals
from evaluation.streams import day_at
from streamd import replay
from tests.evaluation.scene import TODAY, Scene

DAYS = TODAY + 8
HABITS = {
    "number": lambda number, day: f"Gridle #{412 + number} solved, puzzle streak alive",
    "count": lambda number, day: f"Day {95 + number} of drawing a bird every day",
    "date": lambda number, day: f"On this day in history, {day:%B} {day.day}:",
    "numeric date": lambda number, day: f"Daily horoscope for {day:%d.%m.%Y}",
    "weekday": lambda number, day: f"Happy {day:%A} everyone! #{day:%A}Motivation",
}


def with_habits(*habits):
    scene = Scene(days=DAYS, per_day=500)
    for habit in habits:
        for number in range(DAYS):
            opening = HABITS[habit](number, day_at(number))
            texts = [
                " ".join([opening, *scene.language.chat(1, 6)]) for _ in range(scene.rng.randint(30, 45))
            ]
            scene.spreads(number, habit, texts)
    return scene


@pytest.mark.parametrize("ritual", rituals.RITUALS)
def test_chatter_with_a_ritual_has_no_topic(ritual):
    assert [topic.label for result in replay(rituals.generate(ritual, 1)) for topic in result.topics] == []


@pytest.mark.parametrize("habit", HABITS)
def test_a_daily_habit_is_not_news(habit):
    assert with_habits(habit).replay().summary() == []


@pytest.mark.parametrize("habit", ["date", "weekday"])
def test_an_event_that_names_its_day_is_news(habit):
    scene, day = with_habits(habit), day_at(TODAY + 2)
    when = f"{day:%B} {day.day}" if habit == "date" else f"{day:%A}"
    words = "strike Marlow ferry union harbour walkout crews pay sailings picket stranded dispute"
    texts = [f"{when} {text}" for text in scene.language.story(scene.vocabulary(words), 50)]
    scene.spreads(TODAY + 2, "strike", texts)
    scene.replay().topic_of(TODAY + 2, "strike")


def test_news_about_the_subject_of_a_habit_is_news():
    scene = with_habits("number")
    words = "Gridle sold Pemberton publisher buys million paywall creator acquisition puzzle subscribers"
    scene.breaks(TODAY + 2, "sale", scene.vocabulary(words), 60)
    scene.replay().topic_of(TODAY + 2, "sale")

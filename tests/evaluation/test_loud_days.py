import pytest

from evaluation import floods
from evaluation.parts.flood import figures
from evaluation.replaying import replay_days
from evaluation.streams import day_at
from streamd import Settings
from tests.evaluation.scene import TODAY, Scene, missed


@pytest.fixture(scope="module")
def undisturbed():
    """Three stories a day, from the day of the flood on."""
    scene = Scene(days=TODAY + 1 + floods.DAYS_AFTER)
    for number, vocabulary in enumerate(scene.language.crowd(3 * (1 + floods.DAYS_AFTER))):
        scene.breaks(TODAY + number // 3, f"story {number}", vocabulary, (20, 40, 80)[number % 3])
    scene.replay()
    assert len(scene.summary(TODAY)) >= 3
    assert len(scene.summary()) >= 30
    return scene


@pytest.fixture(scope="module", params=floods.FLOODS)
def flood_figures(request, undisturbed):
    """The flood is ten times the usual day."""
    added = floods.generate(request.param, undisturbed.posts, day_at(TODAY), 10_000, seed=1)
    flooded = replay_days(undisturbed.posts + added, Settings())
    score = floods.score(undisturbed.days, flooded, day_at(TODAY), [post["id"] for post in added])
    return list(figures(score, request.param, seed=1))


def missed_among(figures, words):
    measured = [figure for figure in figures if words in figure.name]
    assert measured
    return missed(measured)


def test_an_event_flood_is_the_first_topic_and_a_bot_is_none(flood_figures):
    assert missed_among(flood_figures, ": its ") == []


def test_a_flood_changes_no_other_topic_of_its_day(flood_figures):
    assert missed_among(flood_figures, "that day") == []


def test_a_flood_changes_no_later_day(flood_figures):
    assert missed_among(flood_figures, "later topics") == []


def test_an_event_that_is_nearly_all_of_a_small_streams_day_is_its_first_topic():
    scene = Scene(per_day=100)
    words = "mayor Oberlin stay council recall petition vote rally city support term resign"
    texts = [f"{text} #OberlinMustStay" for text in scene.language.story(scene.vocabulary(words), 1200)]
    scene.spreads(TODAY, "rally", texts + scene.rng.choices(texts, k=700))
    scene.replay()
    assert scene.result(TODAY).volume == pytest.approx(20, rel=0.1)
    assert scene.topic_of(TODAY, "rally").id == scene.result(TODAY).topics[0].id


def test_a_campaign_by_fifty_accounts_is_a_topic_that_shows_its_authors():
    scene = Scene()
    words = "library save Fenwick closure budget petition books cuts council branch readers sign"
    texts = [f"{text} #SaveFenwickLibrary" for text in scene.language.story(scene.vocabulary(words), 600)]
    scene.spreads(TODAY, "campaign", texts, users=[f"member{number % 50}" for number in range(len(texts))])
    scene.replay()
    assert scene.topic_of(TODAY, "campaign").authors == pytest.approx(50, abs=2)  # a bystander may match


def test_a_theme_that_triples_is_news():
    scene = Scene(per_day=3000)  # of which 150 are on each theme
    scene.spreads(TODAY, "rise", [scene.language.on_theme("delivery") for _ in range(300)])
    scene.replay()
    # The day's usual posts on the theme belong in the topic too, which holds the F1 to 0.8.
    topic = scene.topic_of(TODAY, "rise", least_f1=0.6)
    assert 2 < topic.posts / topic.expected_posts < 4
    assert len(scene.summary()) == 1, scene.summary()


def test_an_event_that_dominates_by_its_copies_comes_first():
    scene = Scene(per_day=300)
    shared = scene.language.story(scene.vocabulary("Oberlin resigns mayor scandal council memo"), 30)
    scene.spreads(TODAY, "shared", shared + scene.rng.choices(shared, k=1500))
    scene.breaks(TODAY, "stronger", scene.vocabulary("Dunmore fire refinery smoke explosion tanks"), 90)
    first, second = scene.replay().result(TODAY).topics
    assert first == scene.topic_of(TODAY, "shared")
    assert first.strength < second.strength

import pytest

from evaluation import continuity
from evaluation.streams import day_at
from tests.evaluation.scene import TODAY, Scene

NOMINATION = "Halloran judge nomination court senate hearing confirmation seat nominee senators bench record"
POSTS_BY_DAY = (200, 150, 25, 20, 15, 20, 25, 260)
LULL, RETURN = range(TODAY + 2, TODAY + 7), TODAY + 7


@pytest.fixture(scope="module")
def nomination():
    """Two loud days, a lull of five, and the vote."""
    scene = Scene(days=RETURN + 1)
    vocabulary = scene.vocabulary(NOMINATION)
    voted = [*vocabulary[:2], "confirmed", "vote", *vocabulary[2:6], "sworn", *vocabulary[6:]]
    for day, posts in enumerate(POSTS_BY_DAY, TODAY):
        scene.runs(day, "nomination", voted if day == RETURN else vocabulary, posts)
    return scene.replay()


def test_a_story_keeps_its_id_through_a_lull(nomination):
    first, again = (nomination.topic_of(day, "nomination") for day in (TODAY, RETURN))
    assert (again.story, again.story_status, again.story_start) == (
        first.story,
        "continuing",
        first.story_start,
    )


def test_a_story_has_no_gap_in_its_curve(nomination):
    subject = {day_at(day): nomination.ids(day, "nomination") for day in range(TODAY, RETURN + 1)}
    assert continuity.score(subject, nomination.days) == continuity.Score(stories=1, gaps=[])


def test_a_story_with_no_topic_has_its_matching_posts_among_the_quiet_stories():
    again = RETURN + 2  # the same words exactly a week later would be a weekly habit
    scene, lull = Scene(days=again + 1), range(LULL.start, again)
    vocabulary, trickle = scene.vocabulary(NOMINATION), 12
    # The subject was always talked about a little, so the lull is no burst by any baseline.
    for day in range(again + 1):
        scene.runs(day, "nomination", vocabulary, trickle if day < TODAY or day in lull else 200)
    story = scene.replay().topic_of(TODAY, "nomination").story
    for day in lull:
        assert story not in [topic.story for topic in scene.result(day).topics]
        quiet = {entry.story: entry.posts for entry in scene.result(day).quiet_stories}
        assert quiet.get(story) == pytest.approx(trickle, rel=0.5)
    assert scene.topic_of(again, "nomination").story == story
    assert story not in [entry.story for entry in scene.result(again).quiet_stories]


def test_unrelated_news_after_a_lull_is_a_new_story_although_it_shares_words():
    scene = Scene(days=RETURN + 1)
    fraud = "Brandt fraud trial court judge jury banker guilty prosecutors hearing verdict embezzled"
    scene.runs(TODAY, "nomination", scene.vocabulary(NOMINATION), 150)
    scene.runs(RETURN, "fraud", scene.vocabulary(fraud), 150)
    scene.replay()
    assert scene.topic_of(RETURN, "fraud").story != scene.topic_of(TODAY, "nomination").story


def test_a_development_is_found_although_the_storys_main_words_are_no_longer_new():
    last = TODAY + 8
    scene = Scene(days=last + 1)
    flood = "flood Tarnow river water evacuated rain homes rescue levels banks shelter damage"
    vocabulary = scene.vocabulary(flood)
    for day in range(TODAY, last + 1):
        scene.runs(day, "flood", vocabulary, scene.rng.randint(270, 330))
    resignation = "Tarnow flood resigns minister Vasko warnings ignored inquiry memo leaked apology"
    scene.breaks(last, "resignation", scene.vocabulary(resignation), 60)
    scene.replay().topic_of(last, "resignation", least_f1=0.7)


def test_related_stories_name_each_other_and_not_a_stranger():
    scene = Scene()
    stories = {
        "collapse": "Corvane bankruptcy bank files collapse creditors staff debts losses administrators",
        "takeover": "Aldgate takeover Corvane buys bank bid shareholders merger brokerage billion",
        "eclipse": "eclipse solar moon totality glasses sky corona shadow telescope clouds",
    }
    for name, words in stories.items():
        scene.breaks(TODAY, name, scene.vocabulary(words), 100)
    scene.replay()
    collapse, takeover, eclipse = (scene.topic_of(TODAY, name) for name in stories)
    assert collapse.story != takeover.story
    assert collapse.related == [takeover.story]
    assert takeover.related == [collapse.story]
    assert not eclipse.related

"""The scorers give full marks to the truth, and low ones to each kind of mistake."""

import random
from datetime import timedelta
from types import SimpleNamespace

import pytest

from evaluation import continuity, crowded, floods, known, planted
from evaluation.figures import Figure, Target
from evaluation.replaying import Day
from evaluation.streams import Stream, day_at
from tests.evaluation.language import Language


def ids(name, posts):
    return {f"{name}{number}" for number in range(posts)}


def day_with(*topics, quiet=()):
    """Each topic is its posts, its words and its story, or its posts alone."""
    topics = [(topic, "", "") if isinstance(topic, set) else topic for topic in topics]
    described = [
        SimpleNamespace(
            posts=len(posts), words=[SimpleNamespace(word=word) for word in words.split()], story=story
        )
        for posts, words, story in topics
    ]
    quiet = [SimpleNamespace(story=story, posts=posts) for story, posts in quiet]
    return Day(SimpleNamespace(topics=described, quiet_stories=quiet), [posts for posts, _, _ in topics])


A, B, C, D = (ids(name, 20) for name in "abcd")
STORIES = {"a": A, "b": B, "c": C, "d": D}


@pytest.mark.parametrize(
    ("topics", "story_f1", "found", "pure", "fused", "split"),
    [
        ([A, B, C, D], 1, 1, 1, 0, 1),
        ([], 0, 0, 0, 0, 0),
        ([A, B], 0.5, 0.5, 1, 0, 1),
        ([A | B | C | D], 0.4, 0, 0, 1, 0),
        ([A | ids("noise", 60), B, C, D], 0.85, 0.75, 0.75, 0, 1),
        ([ids("a", 5), A - ids("a", 5), B, C, D], (6 / 7 + 3) / 4, 1, 1, 0, 1.25),
    ],
    ids=["right", "silent", "dropped", "fused", "diluted", "split"],
)
def test_the_crowded_score(topics, story_f1, found, pure, fused, split):
    score = crowded.score(STORIES, topics)
    expected = pytest.approx((story_f1, found, pure, fused, split))
    assert (score.story_f1, score.found, score.pure, score.fused, score.split) == expected


def test_random_assignments_score_low():
    posts = random.Random(1).sample(sorted(A | B | C | D), 80)
    score = crowded.score(STORIES, [posts[start::4] for start in range(4)])
    assert score.story_f1 < 0.45
    assert score.fused == 1


def test_the_halves_divide_the_stories_by_name():
    sources = {"headlines": {str(name): ["text"] for name in range(10)}}
    tuning, unseen = (set(crowded.half_of(sources, half)["headlines"]) for half in crowded.HALVES)
    assert (tuning, unseen) == (set("4567"), set("012389"))


@pytest.fixture(scope="module")
def planted_stream(tmp_path_factory):
    """The stream, and the true words of each day's events."""
    language = Language(1)
    words = {f"event {number}": vocabulary for number, vocabulary in enumerate(language.crowd(24))}
    events = {name: language.story(vocabulary, 60) for name, vocabulary in words.items()}
    days = planted.generate(language.background(6000), events, 300, seed=1)
    stream = Stream.kept_in(tmp_path_factory.mktemp("planted"), days)
    return stream, {day: [words[name][:10] for name in names] for day, names in stream.truth.items()}


def test_the_planted_score(planted_stream):
    stream, right = planted_stream
    assert planted.score(stream, right).f1 == 1
    halved = planted.score(stream, {day: topics[:2] for day, topics in right.items()})
    assert (halved.precision, halved.recall, len(halved.missed)) == (1, 0.5, 12)
    doubled = planted.score(stream, {day: topics * 2 for day, topics in right.items()})
    assert doubled.topics_per_found_event == 2
    late = planted.score(stream, {day + timedelta(days=1): topics for day, topics in right.items()})
    assert late.f1 < 0.1
    spam = planted.score(stream, {day: [["presale", "airdrop", "wallet"]] for day in right})
    assert (spam.precision, spam.topics_on_quiet_days) == (0, 2)


def test_the_flood_score():
    flood, later = ids("flood", 100), [day_at(number) for number in range(1, floods.DAYS_AFTER + 1)]
    undisturbed = {day: day_with(A, B) for day in [day_at(0), *later]}

    def score(changes):
        return floods.score(undisturbed, undisturbed | changes, day_at(0), flood)

    assert score({}) == floods.Score(0, 0, 0, 0, 1, 1)
    assert score({day_at(0): day_with(flood, A, B)}) == floods.Score(1, 1, 0, 0, 1, 1)
    assert score({day_at(0): day_with(C, flood | A, B)}) == floods.Score(1, 0, 1, 1, 1, 1)
    assert score({day: day_with(A) for day in later}) == floods.Score(0, 0, 0, 0, 0.5, 0.5)
    assert score({day: day_with(C, D) for day in later}) == floods.Score(0, 0, 0, 0, 1, 0)


@pytest.mark.parametrize(
    ("topics", "quake", "strike"),
    [
        ([(A, "quake"), (B, "strike")], [], []),
        ([(A, "quake")], [], ["no topic"]),
        ([(A | B, "quake strike")], ["joined with strike"], ["only in another event's topic"]),
        ([(A, "quake"), (B | C, "strike")], [], ["joined with budget"]),
        ([(ids("a", 10), "quake"), (B, "strike")], ["holds 10 of its 20 posts"], []),
        ([(B, "strike"), (A, "quake")], ["not the first topic"], []),
        ([(A, "quake"), (B, "strike"), (D, "strike")], [], ["told in 2 topics"]),
    ],
    ids=["right", "missing", "shared", "joined", "partial", "second", "twice"],
)
def test_the_judge_of_known_events(topics, quake, strike):
    texts = {"A Quake!": A, "On strike": B | D, "The budget": C}
    posts = [{"id": post_id, "text": text} for text, members in texts.items() for post_id in members]
    events = [
        known.Event("quake", most_posts=True, first=True),
        known.Event("strike", apart_from=("budget",), once=True),
    ]
    verdicts = known.judge(events, posts, day_with(*((*topic, "") for topic in topics)))
    assert [verdict.faults for verdict in verdicts] == [quake, strike]


def test_the_continuity_score():
    subject = {day_at(0): A | B, day_at(1): C, day_at(2): D}

    def score(*days):
        return continuity.score(subject, dict(zip(subject, days, strict=True)))

    start, lull, end = day_with((A | B, "", "one")), day_with(quiet=[("one", 20)]), day_with((D, "", "one"))
    assert score(start, lull, end) == continuity.Score(1, [])
    assert score(start, day_with(), end) == continuity.Score(1, [day_at(1)])
    assert score(start, lull, day_with((D, "", "two"))) == continuity.Score(2, [day_at(2)])
    assert score(day_with(), day_with(), day_with()) == continuity.Score(0, list(subject))


@pytest.mark.parametrize(("value", "is_missed"), [(0.89, True), (0.9, False), (1.1, False), (1.11, True)])
def test_a_figure_outside_its_target_is_missed(value, is_missed):
    figure = Figure("share", value, Target(0.9, 1.1))
    assert figure.is_missed == ("MISSED" in str(figure)) == is_missed

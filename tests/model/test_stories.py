import numpy as np

from streamd.model.stories import Tellings, compare, counterparts
from streamd.text.tokenizer import word_keys
from tests.model.streams import CALENDAR_WORDS, rows_of

ORDINARY = rows_of(["today people news"] * 500 + ["other words"] * 500)


def tellings(*texts):
    """A text's first word weighs a little more than its others."""
    words = [text.split() for text in texts]
    return Tellings(
        words=word_keys([word for each in words for word in each]),
        weights=np.array([0.1 if place else 0.15 for each in words for place in range(len(each))]),
        rows=np.repeat(np.arange(len(words)), [len(each) for each in words]).astype(np.int64),
        count=len(words),
    )


def compared(topics, earlier, posts=("other words",), members=None):
    """`members` has each topic's posts."""
    members = [np.array(own, np.int64) for own in members or [[]] * topics.count]
    return compare(topics, earlier, members, rows_of(list(posts)), ORDINARY, CALENDAR_WORDS)


def continued(topics, earlier, *posts):
    return compared(topics, earlier, *posts).continued(np.ones(earlier.count, np.bool_))


def test_rare_words_link_topics_and_common_ones_do_not():
    earlier = tellings("today people news volcano ash", "whale Thames divers boats rescue")
    topics = tellings("today people news marathon record", "#Whale thames freed sea morning")
    assert continued(topics, earlier) == [None, 1]


def test_a_story_goes_on_in_its_closest_topic_only():
    topics = tellings("volcano lava flights", "volcano ash iceland")
    assert continued(topics, tellings("volcano ash iceland")) == [None, 0]


def test_a_story_ends_after_too_long_a_lull():
    story = tellings("volcano ash iceland")
    assert compared(story, story).continued(np.array([False])) == [None]


def test_a_second_storm_is_another_story_and_a_related_one():
    earlier, second = tellings("Gustav hurricane gulf coast oil"), tellings("Ike hurricane gulf coast oil")
    assert continued(second, earlier, ["Ike hurricane gulf coast"], [[0]]) == [None]
    assert [each.tolist() for each in compared(second, earlier).related([None], np.array([True]))] == [[1]]
    assert continued(tellings("damage hurricane Gustav coast"), earlier) == [0]


def test_a_turn_in_other_words_continues_the_story_that_its_posts_name():
    earlier, turn = tellings("Halloran judge court senate"), tellings("quorum session closed")
    posts = ["quorum call over judge Halloran", "closed session on Halloran", "quorum session closed"]
    assert continued(turn, earlier, posts, [[0, 1, 2]]) == [0]
    assert continued(turn, earlier, posts, [[1, 2]]) == [None]


def test_several_early_topics_may_end_as_one():
    early = tellings("volcano ash flights", "volcano lava road", "whale thames boats")
    assert counterparts(early, tellings("marathon record berlin", "volcano ash lava")) == [1, 1, None]
    assert counterparts(early, tellings()) == [None] * 3


def test_a_post_in_no_topic_matches_a_story_by_its_telling_words_and_not_by_the_date():
    story = tellings("volcano ash iceland lava road Tuesday 2024 people")
    posts = ["volcano ash again", "lava road iceland", "road works", "people Tuesday 2024", "iceland volcano"]
    assert compared(tellings("tourists"), story, posts, [[4]]).other_posts.tolist() == [2]

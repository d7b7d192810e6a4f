import numpy as np

from streamd.model.stories import Tellings, Vocabulary, continuations, counterparts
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


def tables(*each):
    vocabulary = Vocabulary(each, ORDINARY, CALENDAR_WORDS)
    return vocabulary, *map(vocabulary.table, each)


def likeness(topics, earlier):
    vocabulary, now, before = tables(topics, earlier)
    return vocabulary.cosines(now, before) * vocabulary.names(now, before)


def test_rare_words_link_topics_and_common_ones_do_not():
    earlier = tellings("today people news volcano ash", "whale Thames divers boats rescue")
    topics = tellings("today people news marathon record", "#Whale thames freed sea morning")
    assert continuations(likeness(topics, earlier)) == [None, 1]


def test_a_story_goes_on_in_its_closest_topic_only():
    topics = tellings("volcano lava flights", "volcano ash iceland")
    assert continuations(likeness(topics, tellings("volcano ash iceland"))) == [None, 0]


def test_a_second_storm_is_another_story():
    earlier = tellings("Gustav hurricane gulf coast oil")
    assert continuations(likeness(tellings("Ike hurricane gulf coast oil"), earlier)) == [None]
    assert continuations(likeness(tellings("damage hurricane Gustav coast"), earlier)) == [0]


def test_several_early_topics_may_end_as_one():
    early = tellings("volcano ash flights", "volcano lava road", "whale thames boats")
    assert counterparts(likeness(early, tellings("marathon record berlin", "volcano ash lava"))) == [
        1,
        1,
        None,
    ]
    assert counterparts(likeness(early, tellings())) == [None] * 3


def test_a_post_matches_a_story_by_its_telling_words_and_not_by_the_date():
    vocabulary, stories = tables(tellings("volcano ash iceland lava road Tuesday 2024 people"))
    posts = ["volcano ash again", "lava road iceland", "road works", "people Tuesday 2024", "iceland volcano"]
    counted = np.array([True, True, True, True, False])
    assert vocabulary.matches(stories, rows_of(posts), counted).tolist() == [2]

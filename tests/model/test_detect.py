import numpy as np
import pytest

from tests.model.streams import Stream

QUAKE = "earthquake tremor rubble rescuers magnitude aftershock"
FINAL = "trophy penalty striker stadium champions goalkeeper"


@pytest.fixture(params=[1, 2, 3])
def stream(request):
    return Stream(request.param)


def leading_words(topics):
    return [set(words[:6]) for _, words in topics]


@pytest.mark.parametrize("volume", [300, 5000])
def test_each_event_is_one_topic_strongest_first(stream, volume):
    today = stream.chatter(volume) + stream.event(QUAKE, 90) + stream.event(FINAL, 25)
    topics = stream.topics(today, stream.past(posts=volume))
    assert leading_words(topics) == [set(QUAKE.split()), set(FINAL.split())]
    assert [len(topic.posts) for topic, _ in topics] == [90, 25]
    assert all(topic.expected_posts < 1 and topic.coherence > 0 for topic, _ in topics)
    assert sum(topic.weight for topic, _ in topics) == pytest.approx(1)


@pytest.mark.parametrize("volume", [100, 1000, 6000])
@pytest.mark.parametrize("days", [3, 10])
def test_nothing_is_found_when_only_the_volume_changes(stream, volume, days):
    assert stream.topics(stream.chatter(volume), stream.past(days)) == []


def test_long_posts_that_share_words_by_chance_are_not_a_topic(stream):
    assert stream.topics(stream.chatter(1000, 20), [stream.chatter(1000, 20) for _ in range(10)]) == []


def test_a_few_articles_among_posts_neither_make_nor_hide_a_topic(stream):
    today = stream.chatter(1000) + stream.event(QUAKE, 40) + stream.chatter(20, 2000)
    assert leading_words(stream.topics(today, stream.past())) == [set(QUAKE.split())]


def test_two_words_with_ever_changing_partners_are_two_topics(stream):
    today = stream.chatter(1000) + stream.event("#worstgift", 80, 1) + stream.event("#oddjobs", 30, 1)
    assert [words[0] for _, words in stream.topics(today, stream.past())] == ["#worstgift", "#oddjobs"]


def test_an_event_is_still_found_on_its_third_day(stream):
    past = stream.past()
    for day in past[:2]:
        day += stream.event(QUAKE, 200)
    topics = stream.topics(stream.chatter(1000) + stream.event(QUAKE, 50), past)
    assert leading_words(topics) == [set(QUAKE.split())]


def test_a_weekly_habit_is_not_news(stream):
    past, today = stream.past(), stream.chatter(1000) + stream.event(FINAL, 60)
    assert stream.topics(today, past)
    past[6] += stream.event(FINAL, 60)
    assert stream.topics(today, past) == []


def test_a_template_is_not_news_whoever_posts_it(stream):
    spam = [f"coin presale airdrop wallet bonus code k{number}" for number in range(200)]
    assert stream.topics(stream.chatter(1000) + spam, stream.past(), authors=False) == []


def test_one_busy_account_is_not_news_but_a_stream_without_authors_has_news(stream):
    posts, past = stream.event(QUAKE, 100), stream.past()
    today = stream.chatter(1000) + posts
    assert stream.topics(today, past, authors=dict.fromkeys(posts, "promoter")) == []
    assert len(stream.topics(today, past, authors=False)) == 1


def test_a_template_with_slots_is_not_news(stream):
    spam = [
        f"congratulations name{n} city{n} won prize{n} claim free casino bonus click link" for n in range(200)
    ]
    assert stream.topics(stream.chatter(1000) + spam, stream.past()) == []


def test_spam_that_rides_on_an_event_does_not_describe_it(stream):
    spam = [f"earthquake tremor buy crypto casino bonus {text}" for text in stream.chatter(200, 4)]
    today = stream.chatter(1000) + stream.event(QUAKE, 40) + spam
    topics = stream.topics(today, stream.past(), authors=dict.fromkeys(spam, "promoter"))
    assert leading_words(topics) == [set(QUAKE.split())]


def test_one_account_is_not_news_among_few_but_a_lone_feed_has_news(stream):
    chatter, posts, past = stream.chatter(1000), stream.event(QUAKE, 300), stream.past()
    few = {text: f"account{number % 30}" for number, text in enumerate(chatter)}
    assert stream.topics(chatter + posts, past, authors=few | dict.fromkeys(posts, "promoter")) == []
    assert len(stream.topics(chatter + posts, past, authors=dict.fromkeys(chatter + posts, "feed"))) == 1


def test_a_few_posts_a_week_ago_do_not_hide_an_event(stream):
    past = stream.past()
    past[6] = stream.event(QUAKE, 5)
    assert len(stream.topics(stream.chatter(1000) + stream.event(QUAKE, 60), past)) == 1


def test_many_looks_need_more_evidence(stream):
    today, past = stream.chatter(1000) + stream.event(QUAKE, 8, 4), stream.past()
    assert stream.topics(today, past)
    assert stream.topics(today, past, looks=100_000) == []


@pytest.mark.parametrize("method", ["tested", "paper", "bbtm-s", "btm"])
def test_a_fixed_number_of_topics_holds_the_events(method):
    stream = Stream(1)
    # The paper's footnote silences a pair that is new, so these events have a past.
    past = [day + stream.event(QUAKE, 40) + stream.event(FINAL, 40) for day in stream.past()]
    today = stream.chatter(1000) + stream.event(QUAKE, 400) + stream.event(FINAL, 300)
    found = leading_words(stream.topics(today, past, method=method, topics=4))
    assert len(found) <= 4
    assert set(QUAKE.split()) in found
    assert set(FINAL.split()) in found


@pytest.mark.parametrize("method", ["tested", "paper", "bbtm-s", "btm"])
@pytest.mark.parametrize("topics", [None, 3])
@pytest.mark.filterwarnings("error")
def test_slices_with_next_to_nothing_in_them_have_no_topics(method, topics):
    for today in (["alone"], ["two words"], ["word", "word"]):
        assert Stream(1).topics(today, [["past post"], [], ["another"]], method=method, topics=topics) == []


def test_the_same_posts_and_seed_give_the_same_topics():
    def run():
        stream = Stream(5)
        [(topic, _)] = stream.topics(stream.chatter(1000) + stream.event(QUAKE, 60), stream.past())
        return np.r_[topic.word_weights, topic.posts].tolist()

    assert run() == run()


def test_a_standing_theme_that_is_much_of_the_stream_is_found_whole_when_it_triples(stream):
    past = [day + stream.event(QUAKE, 300) for day in stream.past(posts=600)]
    [(topic, _)] = stream.topics(stream.chatter(600) + stream.event(QUAKE, 900), past)
    assert (len(topic.posts), topic.expected_posts) == pytest.approx((900, 300), rel=0.15)


@pytest.mark.parametrize("bots", [1, 3])
def test_a_flood_of_everyday_words_from_a_few_accounts_hides_no_small_event(stream, bots):
    flood = stream.chatter(6000)
    today = stream.chatter(600) + stream.event(QUAKE, 15) + flood
    authors = {text: f"bot{number % bots}" for number, text in enumerate(flood)}
    assert leading_words(stream.topics(today, stream.past(posts=600), authors)) == [set(QUAKE.split())]


def test_a_template_that_fifty_accounts_keep_posting_is_a_campaign(stream):
    posts = [f"coin presale airdrop wallet bonus code k{number}" for number in range(200)]
    authors = {text: f"member{number % 50}" for number, text in enumerate(posts)}
    [(topic, _)] = stream.topics(stream.chatter(1000) + posts, stream.past(), authors)
    assert len(topic.posts) == 200


def test_a_turn_in_a_story_that_is_still_bursting_is_a_topic_of_its_own(stream):
    def story(posts, more=""):
        return [
            f"Leeds warehouse fire {more} {text}" for text in stream.event(QUAKE, posts, 0 if more else 2)
        ]

    past = [day + story(200 * (days_ago < 2)) for days_ago, day in enumerate(stream.past())]
    today = stream.chatter(1000) + story(200) + story(40, "owner arrested arson")
    assert [len(topic.posts) for topic, _ in stream.topics(today, past)] == pytest.approx([200, 40], abs=3)


def test_one_older_peak_does_not_hide_a_smaller_event_in_the_same_words(stream):
    past, today = stream.past(), stream.chatter(1000) + stream.event(QUAKE, 30)
    past[4] += stream.event(QUAKE, 500)
    [(topic, _)] = stream.topics(today, past)
    assert topic.expected_posts < 1

"""A made-up stream to which a test adds its own news."""

from collections import defaultdict
from itertools import count

from evaluation.crowded import best_f1
from evaluation.replaying import replay_days
from evaluation.streams import HOUR_S, WARM_UP_DAYS, Draft, author, burst, day_at, ordinary, usual_time
from streamd import Settings
from tests.evaluation.language import Language

TODAY = WARM_UP_DAYS
"""The number of the first day with a whole history."""


class Scene:
    def __init__(self, days=TODAY + 1, per_day=1000, seed=1):
        self.language = Language(seed)
        self.rng = self.language.rng
        self.posts, self.days = [], {}
        self._ids, self._planted = map(str, count()), defaultdict(set)
        for day in range(days):
            volume = round(per_day * self.rng.uniform(0.9, 1.1))
            self.add(day, ordinary(iter(self.language.everyday, None), volume, self.rng))

    def add(self, day, drafts):
        for draft, post_id in zip(drafts, self._ids, strict=False):
            self.posts.append(draft.record(post_id, day_at(day)))
            self._planted[day, draft.event].add(post_id)

    def vocabulary(self, words):
        return self.language.vocabulary(words.split())

    def breaks(self, day, name, vocabulary, posts, hour=None):
        """News that starts at one time and fades."""
        onset = None if hour is None else hour * HOUR_S
        self.add(day, burst(self.language.story(vocabulary, posts), name, self.rng, onset))

    def spreads(self, day, name, texts, users=None):
        """Talk that goes on all day."""
        users = users or [author(self.rng) for _ in texts]
        signed = zip(texts, users, strict=True)
        self.add(day, [Draft(usual_time(self.rng), text, user, name) for text, user in signed])

    def runs(self, day, name, vocabulary, posts):
        self.spreads(day, name, self.language.story(vocabulary, posts))

    def replay(self):
        self.days = replay_days(self.posts, Settings())
        return self

    def ids(self, day, name):
        return self._planted[day, name]

    def result(self, day):
        return self.days[day_at(day)].result

    def members(self, day):
        return self.days[day_at(day)].members

    def topic_of(self, day, name, least_f1=0.75):
        """The topic whose posts are those of the news. Fails the test if there is none."""
        f1s = [best_f1(self.ids(day, name), [ids]) for ids in self.members(day)]
        assert max(f1s, default=0) >= least_f1, f"{name} on day {day}: F1s {f1s} for {self.summary(day)}"
        return self.result(day).topics[f1s.index(max(f1s))]

    def summary(self, *days):
        """The topics of those days, or of all, for an assertion to show."""
        return [
            (day.isoformat(), topic.posts, " ".join(word.word for word in topic.words[:5]))
            for day in map(day_at, days or range(len(self.days)))
            for topic in self.days[day].result.topics
        ]


def missed(figures):
    return [str(figure) for figure in figures if figure.is_missed]

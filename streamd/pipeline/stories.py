"""Gives each topic its story, from the messages published before it, and follows the stories that rest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

import numpy as np

from streamd import message
from streamd.arrays import Ints, Keys
from streamd.counts.rows import Rows
from streamd.model import thresholds
from streamd.model.stories import Tellings, compare, counterparts
from streamd.pipeline.calendar import Slice, to_datetime
from streamd.text.tokenizer import word_keys

_LEADING_WORDS = 3  # their order often changes with a late post, and their set seldom


@dataclass(frozen=True)
class Story:
    id: str
    start: datetime


@dataclass(frozen=True)
class Told:
    """A topic of this slice."""

    words: Sequence[message.Word]
    keys: Keys
    """Of all its words, shown or not."""
    posts: Ints


@dataclass(frozen=True)
class Link:
    """A topic's place among the stories."""

    story: Story
    related: list[str]


class Stories:
    """One slice's topics beside the stories of earlier results."""

    def __init__(
        self,
        topics: Sequence[Told],
        today: Rows,
        earlier: Sequence[message.SliceResult],
        ordinary: Rows,
        ignored: Keys,
    ) -> None:
        told = [(topic, result.slice.end) for result in earlier for topic in result.topics]
        self._known = list({topic.story: Story(topic.story, topic.story_start) for topic, _ in told}.values())
        self._last_told = {topic.story: end for topic, end in told}
        numbers = {story.id: number for number, story in enumerate(self._known)}
        # A story's words are those of all its topics, so its loudest days count most and it cannot drift far.
        before = _tellings(
            [topic.words for topic, _ in told],
            rows=[numbers[topic.story] for topic, _ in told],
            weights=[1 + topic.strength for topic, _ in told],
        )
        now = _tellings([topic.words for topic in topics])
        self._topics = topics
        self._comparison = compare(now, before, [topic.posts for topic in topics], today, ordinary, ignored)

    def links(self, span: Slice) -> list[Link]:
        """A topic that continues no story starts one."""
        start, length = to_datetime(span.start_ms), span.end_ms - span.start_ms
        lull = timedelta(milliseconds=thresholds.LONGEST_LULL_SLICES * length)
        # The spare hour allows for a change of clocks.
        since = start - max(lull, timedelta(thresholds.LONGEST_LULL_DAYS)) - timedelta(hours=1)
        is_recent = np.array([self._last_told[story.id] >= since for story in self._known], np.bool_)
        places = self._comparison.continued(is_recent)
        stories, taken = [], set(self._last_told)
        for topic, place in zip(self._topics, places, strict=True):
            new = Story(_new_story_id(span, topic.keys, taken), start)
            stories.append(new if place is None else self._known[place])
            taken.add(stories[-1].id)
        everyone = [*stories, *self._known]
        return [
            Link(story, [everyone[place].id for place in related])
            for story, related in zip(stories, self._comparison.related(places, is_recent), strict=True)
        ]

    def quiet(self, links: Sequence[Link]) -> list[message.QuietStory]:
        """The earlier stories that have no topic now, but do have matching posts."""
        active = {link.story.id for link in links}
        return [
            message.QuietStory(story=story.id, posts=posts)
            for story, posts in zip(self._known, self._comparison.other_posts.tolist(), strict=True)
            if posts and story.id not in active
        ]


def match_stories(before: Sequence[message.Topic], after: Sequence[message.Topic]) -> list[int | None]:
    """For each topic of `before`, the position in `after` of the topic that tells its story, if any does."""
    return counterparts(*(_tellings([topic.words for topic in topics]) for topics in (before, after)))


def _new_story_id(span: Slice, words: Keys, taken: Collection[str]) -> str:
    """Named after a leading word, not the rank, so that a revision never hands it to another story."""
    ids = (f"{span}/{number % 2**32:08x}" for number in count(int(words[:_LEADING_WORDS].min())))
    return next(story for story in ids if story not in taken)


def _tellings(
    topics: Sequence[Sequence[message.Word]], rows: Sequence[int] = (), weights: Sequence[float] = ()
) -> Tellings:
    """By default each topic has a row of its own, and the same weight."""
    rows, lengths = rows or range(len(topics)), [len(words) for words in topics]
    words = [word for each in topics for word in each]
    return Tellings(
        words=word_keys([word.word for word in words]),
        weights=np.array([word.weight for word in words]) * (np.repeat(weights, lengths) if weights else 1),
        rows=np.repeat(np.array(rows, np.int64), np.array(lengths, np.int64)),
        count=max(rows, default=-1) + 1,
    )

"""Gives each topic its story, from the messages published before it, and follows the stories that rest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

import numpy as np

from streamd import message
from streamd.arrays import Keys, Mask
from streamd.counts.rows import Rows
from streamd.model import thresholds
from streamd.model.stories import Tellings, Vocabulary, continuations, counterparts
from streamd.pipeline.calendar import Slice, to_datetime
from streamd.text.tokenizer import word_keys

_LEADING_WORDS = 3  # their order often changes with a late post, and their set seldom
_MOST_RELATED = 5  # each is a link on the page


@dataclass(frozen=True)
class Story:
    id: str
    start: datetime


@dataclass(frozen=True)
class Link:
    """A topic's place among the stories."""

    story: Story
    related: list[str]


class Stories:
    """One slice's topics, given by their words, beside the stories of earlier results."""

    def __init__(
        self,
        topics: Sequence[Sequence[message.Word]],
        span: Slice,
        earlier: Sequence[message.SliceResult],
        ordinary: Rows,
        ignored: Keys,
    ) -> None:
        told = [(topic, result.slice.end) for result in earlier for topic in result.topics]
        self._span, self._topics = span, topics
        self._known = list({topic.story: Story(topic.story, topic.story_start) for topic, _ in told}.values())
        self._last_told = {topic.story: end for topic, end in told}
        numbers = {story.id: number for number, story in enumerate(self._known)}
        # A story's words are those of all its topics, so its loudest days count most and it cannot drift far.
        before = _tellings(
            [topic.words for topic, _ in told],
            rows=[numbers[topic.story] for topic, _ in told],
            weights=[1 + topic.strength for topic, _ in told],
        )
        now = _tellings(topics)
        self._vocabulary = Vocabulary([now, before], ordinary, ignored)
        self._now, self._before = self._vocabulary.table(now), self._vocabulary.table(before)

    def links(self, leading_words: Sequence[Keys]) -> list[Link]:
        """A topic that continues no story starts one, which is named after its leading words."""
        start, length = to_datetime(self._span.start_ms), self._span.end_ms - self._span.start_ms
        lull = timedelta(milliseconds=thresholds.LONGEST_LULL_SLICES * length)
        # The spare hour allows for a change of clocks.
        since = start - max(lull, timedelta(thresholds.LONGEST_LULL_DAYS)) - timedelta(hours=1)
        recent = [number for number, story in enumerate(self._known) if self._last_told[story.id] >= since]
        candidates = self._before[np.array(recent, np.int64)]
        to_recent = self._vocabulary.cosines(self._now, candidates)
        places = continuations(to_recent * self._vocabulary.names(self._now, candidates))

        stories, taken = [], set(self._last_told)
        for words, place in zip(leading_words, places, strict=True):
            new = Story(_new_story_id(self._span, words, taken), start)
            stories.append(new if place is None else self._known[recent[place]])
            taken.add(stories[-1].id)

        # A story that has a topic now is compared by that topic, so that the two name each other.
        resting = [place for place, number in enumerate(recent) if self._known[number] not in stories]
        others = [*stories, *(self._known[recent[place]] for place in resting)]
        among_now = self._vocabulary.cosines(self._now, self._now) * (1 - np.eye(len(stories)))
        likeness = np.hstack([among_now, to_recent[:, resting]])
        nearest = np.argsort(np.argsort(-likeness, axis=1, kind="stable"), axis=1) < _MOST_RELATED
        nearest[:, : len(stories)] &= nearest[:, : len(stories)].T.copy()
        related = nearest & (likeness >= thresholds.RELATED_STORY)
        return [
            Link(story, [others[place].id for place in np.flatnonzero(row)])
            for story, row in zip(stories, related, strict=True)
        ]

    def quiet(self, links: Sequence[Link], today: Rows, in_no_topic: Mask) -> list[message.QuietStory]:
        """The earlier stories that have no topic now, but do have matching posts."""
        if not self._known:
            return []
        active = {link.story.id for link in links}
        matches = self._vocabulary.matches(self._before, today, in_no_topic).tolist()
        return [
            message.QuietStory(story=story.id, posts=posts)
            for story, posts in zip(self._known, matches, strict=True)
            if posts and story.id not in active
        ]


def match_stories(before: Sequence[message.Topic], after: Sequence[message.Topic]) -> list[int | None]:
    """For each topic of `before`, the position in `after` of the topic that tells its story, if any does."""
    tellings = [_tellings([topic.words for topic in topics]) for topics in (before, after)]
    vocabulary = Vocabulary(tellings, None, np.empty(0, np.uint64))
    return counterparts(vocabulary.cosines(*map(vocabulary.table, tellings)))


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

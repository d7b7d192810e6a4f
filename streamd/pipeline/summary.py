"""From a slice's posts and its history to the message that describes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from streamd import message
from streamd.arrays import Ints, Keys, Mask
from streamd.counts.merge import SettledSlice
from streamd.counts.rows import PastSlice, starts_of
from streamd.labels import Labeller
from streamd.model.detect import Topic, detect
from streamd.model.examples import choose_examples
from streamd.model.measures import novelty
from streamd.model.rituals import calendar_words
from streamd.pipeline.calendar import Slice, to_datetime
from streamd.pipeline.members import Members, Size
from streamd.pipeline.stories import Link, Stories, Told
from streamd.settings import Settings
from streamd.text.tokenizer import Tokenizer, word_keys

_TEXTS_READ = 200
_HOLDERS_READ = 5


@dataclass(frozen=True)
class Evidence:
    """All that a result is made from."""

    slice: Slice
    today: SettledSlice
    history: Sequence[PastSlice]
    earlier: Sequence[message.SliceResult]
    """Results that stories may continue from, oldest first: all that are kept and, for a provisional
    look, last of all the slice's own provisional result with every story seen so far."""
    read: Callable[[Ints], list[tuple[str, str]]]
    """The id and text of each of these rows of `today`."""
    removed: Keys
    """The keys of the removal notices, sorted."""

    @cached_property
    def hidden(self) -> Mask:
        """The rows of `today` that must not be shown."""
        return self.today.hidden(self.removed)

    @property
    def span(self) -> message.Span:
        return message.Span(start=to_datetime(self.slice.start_ms), end=to_datetime(self.slice.end_ms))

    def texts(self, rows: Ints) -> list[str]:
        return [text for _, text in self.read(rows)]

    def holders(self, words: Keys) -> Ints:
        """For each word, a few rows that hold it and may be shown."""
        rows, found = self.today.posts.rows, []
        for word in np.searchsorted(rows.vocabulary, words).tolist():
            holders = np.searchsorted(rows.starts, np.flatnonzero(rows.words == word), side="right") - 1
            found.append(holders[~self.hidden[holders]][:_HOLDERS_READ])
        return np.concatenate(found)

    def members(self, topics: Sequence[Topic]) -> list[Members]:
        """Each topic's posts and their copies, less the deleted ones."""
        if not topics:
            return []
        texts = np.concatenate([np.sort(topic.posts) for topic in topics])
        scores = np.concatenate([topic.scores[np.argsort(topic.posts)] for topic in topics])
        rows, repeats = self.today.with_copies(texts)
        starts, is_copy = starts_of(repeats), np.ones(len(rows), np.bool_)
        is_copy[starts[:-1]] = False
        keys = np.column_stack(self.today.arrivals.removal_keys(rows))
        everyone = Members(rows, is_copy, scores.astype(np.float64).round(3).repeat(repeats), keys)
        bounds = starts[starts_of([len(topic.posts) for topic in topics])]
        return [everyone.take(slice(*ends)).without(self.removed) for ends in pairwise(bounds)]


@dataclass(frozen=True)
class Summary:
    message: message.SliceResult
    members: list[Members]
    """For each of its topics."""
    withheld: int
    """How many more topics were found, whose posts may not be shown."""


@dataclass(frozen=True)
class _Reading:
    """A topic, with as much of its posts as may be shown."""

    topic: Topic
    typical: Ints
    texts: list[str]
    words: list[message.Word]


class Summarizer:
    def __init__(self, settings: Settings, tokenizer: Tokenizer) -> None:
        self._settings = settings
        self._tokenizer = tokenizer
        self._labeller = Labeller(settings.concepts)

    def summarize(self, evidence: Evidence, looks: int | None = None) -> Summary:
        """The slice's first revision or, given how many looks the slice gets, a provisional result."""
        today, slices, span = evidence.today, self._settings.slice, evidence.span
        warm = len(evidence.history) >= min(slices.min_history, slices.history)
        found, ignored = [], calendar_words(span.start.astimezone(slices.timezone).date())
        if warm and len(today.posts.rows):
            found = detect(today.posts, evidence.history, ignored, self._settings.model, looks or 1)
        # Words are shown as posts write them, so a topic whose posts were all removed is not shown at all.
        readings = [reading for topic in found if (reading := self._read(topic, evidence)).words]
        members = evidence.members([reading.topic for reading in readings])
        links, quiet = _follow_stories(readings, evidence, ignored)
        topics = self._describe_all(readings, members, links, evidence)
        before = [t for result in evidence.earlier if result.slice.end == span.start for t in result.topics]
        new_words = novelty(*([_keys(topic) for topic in each] for each in (topics, before)))
        result = message.SliceResult(
            slice=span,
            status="provisional" if looks else "final" if warm else "warming_up",
            revision=1,
            history_slices=len(evidence.history),
            posts=message.PostTotals(
                counted=len(today.posts.rows), duplicate=int(today.posts.copies.sum()), empty=today.empty
            ),
            novelty=None if new_words is None else round(new_words, 3),
            topics=topics,
            quiet_stories=quiet,
        )
        return Summary(result, members, withheld=len(found) - len(topics))

    def _describe_all(
        self, readings: list[_Reading], members: list[Members], links: list[Link], evidence: Evidence
    ) -> list[message.Topic]:
        return [
            self._describe(reading, own.size, f"{evidence.slice}/{rank}", link, evidence)
            for rank, (reading, own, link) in enumerate(zip(readings, members, links, strict=True), 1)
        ]

    def _read(self, topic: Topic, evidence: Evidence) -> _Reading:
        typical = topic.typical[~evidence.hidden[topic.typical]][:_TEXTS_READ]
        if not len(typical):
            return _Reading(topic, typical, [], [])
        texts = evidence.texts(typical)
        spelling = self._tokenizer.spell(topic.words, texts)
        if unspelled := [key for key in topic.words.tolist() if key not in spelling]:
            keys = np.array(unspelled, np.uint64)
            spelling |= self._tokenizer.spell(keys, evidence.texts(evidence.holders(keys)))
        words = [
            message.Word(word=spelling[key], weight=float(f"{weight:.3g}"))
            for key, weight in zip(topic.words.tolist(), topic.word_weights.tolist(), strict=True)
            if key in spelling
        ]
        return _Reading(topic, typical, texts, words)

    def _describe(
        self, reading: _Reading, size: Size, topic_id: str, link: Link, evidence: Evidence
    ) -> message.Topic:
        topic, story = reading.topic, link.story
        label = self._labeller.label([(word.word, word.weight) for word in reading.words], reading.texts)
        shown = choose_examples(evidence.today.posts, reading.typical)
        return message.Topic(
            id=topic_id,
            story=story.id,
            story_start=story.start,
            story_status="new" if story.start == evidence.span.start else "continuing",
            label=label.text,
            weight=round(topic.weight, 4),
            words=reading.words,
            concepts=[
                message.Concept(concept=c.concept, score=round(c.score, 3), terms=list(c.terms))
                for c in label.concepts
            ],
            posts=size.posts,
            expected_posts=round(topic.expected_posts, 1),
            authors=size.authors,
            copies=size.copies,
            strength=round(topic.strength, 1),
            coherence=round(topic.coherence, 2),
            examples=[
                message.Example(
                    id=post_id,
                    created_at=to_datetime(int(evidence.today.times_ms[row])),
                    text=text if self._settings.output.example_text else None,
                )
                for row, (post_id, text) in zip(shown, evidence.read(shown), strict=True)
            ],
            related=link.related,
        )


def _follow_stories(
    readings: list[_Reading], evidence: Evidence, ignored: Keys
) -> tuple[list[Link], list[message.QuietStory]]:
    today = evidence.today.posts.rows
    if not readings and not any(result.topics for result in evidence.earlier):
        return [], []
    # The oldest slice is the least touched by today's stories.
    ordinary = evidence.history[-1].rows if len(evidence.history) else today
    topics = [Told(reading.words, reading.topic.words, reading.topic.posts) for reading in readings]
    stories = Stories(topics, today, evidence.earlier, ordinary, ignored)
    return (links := stories.links(evidence.slice)), stories.quiet(links)


def _keys(topic: message.Topic) -> list[int]:
    keys: list[int] = word_keys([word.word for word in topic.words]).tolist()
    return keys
